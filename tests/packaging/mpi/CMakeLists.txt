# A user's project that runs on MPI ranks.
cmake_minimum_required(VERSION 3.16)
project(ranks C)

find_package(parallel-mpi 0.2 REQUIRED)
add_executable(ranks ranks.c)
target_link_libraries(ranks PRIVATE parallel::mpi)
