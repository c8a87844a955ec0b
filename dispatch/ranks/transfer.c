#include "dispatch/ranks/transfer.h"

#include "core/tuning.h"
#include "dispatch/primitive.h"

/* ---- To all ranks ---- */

static int64_t *new_starts(par_frame *f) {
    int64_t *starts = par_new(f, ((size_t)f->ranks->network.size + 1) * sizeof *starts, alignof(int64_t));
    starts[0] = 0;
    return starts;
}

const int64_t *par_shares_of_at_most(par_frame *f, int64_t most) {
    int64_t *starts = new_starts(f);
    for (int k = 0; k < f->ranks->network.size; k++)
        starts[k + 1] = starts[k] + par_min64(par_part_of_rank(f->ranks, k).count, most);
    return starts;
}

const int64_t *par_shares_of(par_frame *f, int64_t own) {
    const par_network *net = &f->ranks->network;
    int64_t *starts = new_starts(f);
    starts[net->rank + 1] = own;
    par_largest_of_ranks(f, PAR_TOPIC("the arguments", 2), 0);
    par_try(f, par_network_status(&f->call, f->ranks, net->gather(net->context, starts + 1, NULL, sizeof *starts)));
    for (int k = 0; k < net->size; k++) starts[k + 1] += starts[k];
    return starts;
}

typedef struct {
    par_step step;
    par_ranks *ranks;
    const par_expr *all;
    const int64_t *starts;
} gathering;

static par_status run_gathering(par_call *call, par_step *step) {
    const gathering *g = (gathering *)step;
    const par_network *net = &g->ranks->network;
    uint64_t shares = 0;
    for (int k = 1; k <= net->size; k++) shares = par_hash_in(shares, (uint64_t)g->starts[k]);
    par_topic topic = PAR_TOPIC("the type or the length of a result", par_type_term(g->all->type), (int64_t)shares);
    PAR_OR_RETURN(par_wait(call));
    PAR_OR_RETURN(par_meet(call, g->ranks, topic, NULL));
    return par_network_status(call, g->ranks,
                              net->gather(net->context, g->all->layout.base, g->starts, g->all->type.size));
}

par_expr *par_all_gathered(par_frame *f, par_expr *own, const int64_t *starts) {
    const par_network *net = &f->ranks->network;
    par_backend_of(f);
    void *memory = par_take(f, PAR_HOST, starts[net->size], own->type.size);
    par_expr *all = par_array(f, own->type, par_dense_layout(memory, own->type), PAR_HOST);
    all->writable = all->temporary = true;
    par_assign(f, par_slice(f, all, starts[net->rank]), own, starts[net->rank + 1] - starts[net->rank]);
    par_add_step(f, &PAR_NEW(f, (gathering){{run_gathering}, f->ranks, all, starts})->step, false);
    return all;
}

void par_sum_over_ranks(par_frame *f, int64_t *words, int64_t count) {
    const par_network *net = &f->ranks->network;
    par_largest_of_ranks(f, PAR_TOPIC("the arguments", 3, count), 0);
    par_try(f, par_network_status(&f->call, f->ranks, net->combine(net->context, PAR_SUM, words, count)));
}

/* ---- From one rank to another ----
 * An exchange goes in rounds, each of which moves the next piece of every parcel. Pieces are the same on all ranks, and
 * small enough both for MPI's counts and for the pinned memory that stands in for the device's. */

typedef struct parcel {
    struct parcel *next;
    char *data;
    int64_t bytes;
    int peer;
    bool outgoing, staged;
    size_t place; /* in the pinned memory */
} parcel;

struct par_exchange {
    par_step step;
    par_frame *f; /* for preparing alone */
    par_ranks *ranks;
    par_topic topic;
    int64_t piece;
    parcel *parcels, **end;
    size_t count, pinned_bytes;
    char *pinned;
    par_message *messages;
};

#define EACH_PARCEL(p, x, done)                          \
    for (const parcel *p = (x)->parcels; p; p = p->next) \
        if (p->bytes > (done))

static size_t piece_of(const par_exchange *x, const parcel *p, int64_t done) {
    return (size_t)par_min64(p->bytes - done, x->piece);
}

/* Copies a round's staged pieces, those that go out or those that have come in. */
static par_status stage(par_call *call, const par_exchange *x, int64_t done, bool outgoing) {
    EACH_PARCEL(p, x, done) {
        if (!p->staged || p->outgoing != outgoing) continue;
        char *own = p->data + done, *pinned = x->pinned + p->place;
        PAR_OR_RETURN(call->device->copy(call, PAR_COMPUTE, outgoing ? pinned : own, outgoing ? own : pinned,
                                         piece_of(x, p, done)));
    }
    return par_wait(call);
}

static int list_round(const par_exchange *x, int64_t done) {
    int count = 0;
    EACH_PARCEL(p, x, done) {
        char *data = p->staged ? x->pinned + p->place : p->data + done;
        x->messages[count++] = (par_message){data, (int)piece_of(x, p, done), p->peer, p->outgoing, 0};
    }
    return count;
}

/* A rank whose device fails goes on to the last round, since its peers do. */
static par_status run_exchange(par_call *call, par_step *step) {
    const par_exchange *x = (par_exchange *)step;
    const par_network *net = &x->ranks->network;
    PAR_OR_RETURN(par_meet(call, x->ranks, x->topic, NULL));
    par_status status = PAR_OK;
    int count;
    for (int64_t done = 0; (count = list_round(x, done)) != 0; done += x->piece) {
        if (status == PAR_OK) status = stage(call, x, done, true);
        PAR_OR_RETURN(par_network_status(call, x->ranks, net->exchange(net->context, x->messages, count)));
        if (status == PAR_OK) status = stage(call, x, done, false);
    }
    return status;
}

par_exchange *par_begin_exchange(par_frame *f, par_topic topic) {
    int64_t piece = par_max64(PAR_ROUND_BYTES / f->ranks->network.size, PAR_LEAST_MESSAGE_BYTES);
    par_exchange *x = PAR_NEW(f, (par_exchange){{run_exchange}, f, f->ranks, topic, .piece = piece});
    x->end = &x->parcels;
    return x;
}

static void list(par_exchange *x, int peer, bool outgoing, const par_expr *array, par_range elements) {
    if (!elements.count) return;
    bool staged = array->place == PAR_DEVICE && !x->ranks->network.reaches_device;
    parcel *p = *x->end =
        PAR_NEW(x->f, (parcel){NULL, par_address_of(&array->layout, elements.first), elements.count * array->type.size,
                               peer, outgoing, staged, x->pinned_bytes});
    x->end = &p->next;
    x->count++;
    if (staged) x->pinned_bytes += piece_of(x, p, 0);
}

void par_send(par_exchange *x, int to, const par_expr *array, par_range elements) {
    list(x, to, true, array, elements);
}

void par_receive(par_exchange *x, int from, const par_expr *array, par_range elements) {
    list(x, from, false, array, elements);
}

void par_add_exchange(par_exchange *x) {
    par_frame *f = x->f;
    par_checkpoint start = par_here(f);
    x->messages = par_new(f, x->count * sizeof *x->messages, alignof(par_message));
    if (x->pinned_bytes) x->pinned = par_take(f, PAR_PINNED, 1, x->pinned_bytes);
    par_add_step(f, &x->step, false);
    par_release_since(f, start);
}
