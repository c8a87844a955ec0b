#include "dispatch/ranks/meeting.h"

#include "core/error.h"
#include "dispatch/choice.h"

#include <string.h>

uint64_t par_hash_text(uint64_t hash, const char *text) {
    while (*text) hash = par_hash_in(hash, (unsigned char)*text++);
    return hash;
}

par_topic par_make_topic(const char *subject, size_t count, const int64_t *terms) {
    par_topic topic = {subject, par_hash_text(0, subject)};
    for (size_t k = 0; k < count; k++) topic.terms = par_hash_in(topic.terms, (uint64_t)terms[k]);
    return topic;
}

par_status par_network_status(const par_call *call, par_ranks *r, const char *problem) {
    if (!problem) return PAR_OK;
    r->standing = PAR_CUT_OFF;
    return par_fail(call, PAR_ERROR_DEVICE,
                    "the other ranks are out of reach (%s); destroy the queue before MPI_Finalize, and if the network "
                    "has failed, end the program with MPI_Abort",
                    problem);
}

static par_status combine(const par_call *call, par_ranks *r, par_combination how, int64_t *words, size_t bytes) {
    const par_network *net = &r->network;
    return par_network_status(call, r, net->combine(net->context, how, words, (int64_t)(bytes / sizeof *words)));
}

/* Ranks have the same word if its largest value is the complement of its complement's largest. */
static par_status attend(const par_call *call, par_ranks *r, par_topic topic, par_status own, int64_t *largest) {
    enum { FAILED, NAME, NOT_NAME, TERMS, NOT_TERMS, WORD, WORDS };
    int64_t name = (int64_t)par_hash_text(0, call->algorithm), terms = (int64_t)topic.terms;
    int64_t words[WORDS] = {own != PAR_OK, name, ~name, terms, ~terms, largest ? *largest : 0};
    PAR_OR_RETURN(combine(call, r, PAR_LARGEST, words, sizeof words));
    if (words[FAILED]) {
        r->standing = own == PAR_OK ? PAR_BLAMELESS : PAR_AT_FAULT;
        return own == PAR_OK ? PAR_ERROR_DEVICE : own; /* until par_conclude knows better */
    }
    bool same_call = words[NAME] == ~words[NOT_NAME];
    if (!same_call || words[TERMS] != ~words[NOT_TERMS]) {
        r->standing = PAR_AT_FAULT;
        return par_fail(call, PAR_ERROR_ARGUMENT,
                        "the ranks disagree on %s; make the same calls on every rank, with only its part changed",
                        same_call ? topic.subject : "which call this is");
    }
    if (largest) *largest = words[WORD];
    return PAR_OK;
}

par_status par_meet(const par_call *call, par_ranks *r, par_topic topic, int64_t *largest) {
    return attend(call, r, topic, PAR_OK, largest);
}

int64_t par_largest_of_ranks(par_frame *f, par_topic topic, int64_t own) {
    par_backend_of(f);
    par_catch_up(f);
    par_try(f, par_meet(&f->call, f->ranks, topic, &own));
    return own;
}

void par_agree_to_run(par_frame *f) { par_try(f, par_meet(&f->call, f->ranks, PAR_TOPIC("the arguments", 0), NULL)); }

/* ---- The end of a call ---- */

/* All but the culprit add zeros, so a sum spreads its words. */
static par_status share_error(const par_call *call, par_ranks *r, int culprit, par_status own) {
    enum { CAUSE_WORDS = 240 };
    int64_t words[1 + CAUSE_WORDS] = {0};
    char *cause = (char *)&words[1];
    if (r->network.rank == culprit) {
        words[0] = own;
        memcpy(cause, par_last_cause(), strnlen(par_last_cause(), CAUSE_WORDS * sizeof *words - 1));
    }
    PAR_OR_RETURN(combine(call, r, PAR_SUM, words, sizeof words));
    return par_fail(call, (par_status)words[0], "%s (on rank %d)", cause, culprit);
}

/* Once every rank has left a call that failed. `f` may be NULL. */
static par_status settle_failure(const par_call *call, par_ranks *r, par_frame *f, par_status own, bool *again) {
    enum { CULPRIT, WROTE, GIVES_UP, WORDS };
    bool at_fault = r->standing == PAR_AT_FAULT;
    int64_t words[WORDS] = {at_fault ? -r->network.rank : INT64_MIN, f && f->wrote,
                            !f || (at_fault && !par_should_try_again(f, own))};
    PAR_OR_RETURN(combine(call, r, PAR_LARGEST, words, sizeof words));
    *again = !words[WROTE] && !words[GIVES_UP];
    if (*again) return own;
    par_status status = share_error(call, r, (int)-words[CULPRIT], own);
    /* The other errors promise that the outputs are untouched. */
    return words[WROTE] && status != PAR_ERROR_RANGE ? PAR_ERROR_DEVICE : status;
}

static par_status conclude(const par_call *call, par_ranks *r, par_frame *f, par_status status, bool *again) {
    if (r->standing == PAR_TOGETHER) status = attend(call, r, PAR_TOPIC("the arguments", 1), status, NULL);
    if (r->standing == PAR_AT_FAULT || r->standing == PAR_BLAMELESS) status = settle_failure(call, r, f, status, again);
    return status;
}

par_status par_conclude(const par_call *call, par_ranks *r, par_status status) {
    r->standing = PAR_TOGETHER;
    return conclude(call, r, NULL, status, &(bool){false});
}

bool par_conclude_attempt(par_frame *f, par_status *status) {
    bool again = false;
    *status = conclude(&f->call, f->ranks, f, *status, &again);
    f->ranks->standing = PAR_TOGETHER;
    return again;
}
