/* A part of a program that uses OpenMP by itself, without the library. */

/* Returns how many threads took part. */
int start_own_team(void) {
    int members = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(4) reduction(+ : members)
#endif
    members++;
    return members;
}
