#include "backend_omp/sort/sort_blocks.h"

#include "backend_omp/cost.h"
#include "backend_omp/tuning.h"

/* A label counts up by bucket, then by stripe, then by the block's rank among those of both. These two are no label. */
#define VACANT SIZE_MAX
#define LOCKED (SIZE_MAX - 1)

static par_item_sizes sizes_of(const par_blocks *b) { return b->team->sorter->comparer.sizes; }
static size_t stripe_count(const par_blocks *b) { return (size_t)b->team->threads; }

static size_t block_length(par_item_sizes sizes) {
    return (size_t)par_floor_power(PAR_OMP_BLOCK_BYTES / (int64_t)(sizes.key + sizes.value));
}

/* A room has the buffers, two blocks for a thread to carry, and a chunk's groups. */
enum { CARRIED = PAR_SAMPLE_BUCKETS, GROUPED = CARRIED + 2 };
static size_t room_length(size_t block) { return GROUPED * block + 2 * PAR_SAMPLE_CHUNK; }

static par_items in_room(const par_blocks *b, size_t room, size_t place) {
    return par_items_at(sizes_of(b), b->rooms, room * room_length(b->block) + place * b->block);
}

static par_items nth_block(const par_blocks *b, par_items items, size_t n) {
    return par_items_at(sizes_of(b), items, n * b->block);
}

static size_t buffered_items(const par_sort_team *team, size_t block) {
    return (size_t)team->threads * room_length(block) + PAR_SAMPLE_BUCKETS * block;
}

size_t par_blocks_bytes(const par_sort_team *team, size_t count) {
    size_t block = block_length(team->sorter->comparer.sizes);
    if (count < PAR_OMP_BLOCKS_GAIN * buffered_items(team, block)) return 0;
    return (size_t)team->threads * sizeof(par_stripe) + count / block * sizeof(atomic_size_t);
}

bool par_plan_blocks(par_blocks *b, const par_sort_team *team, par_sample_range range, size_t reserved) {
    *b = (par_blocks){team, range, block_length(team->sorter->comparer.sizes), .stripes = team->memory};
    size_t buffered = buffered_items(team, b->block);
    if (!par_blocks_bytes(team, range.count) || reserved + buffered > range.count) return false;
    b->firsts = par_items_at(sizes_of(b), range.spare, range.count - buffered);
    b->rooms = nth_block(b, b->firsts, PAR_SAMPLE_BUCKETS);
    b->labels = (atomic_size_t *)(b->stripes + team->threads);
    return true;
}

/* Adds a group to its bucket's buffer. What fills up goes to `*slot`, which moves on. */
static void buffer_group(const par_blocks *b, size_t stripe, size_t bucket, par_stretch group, size_t *slot) {
    const par_item_sizes sizes = sizes_of(b);
    const par_items buffer = in_room(b, stripe, bucket);
    size_t *size = &b->stripes[stripe].size[bucket], held = *size & (b->block - 1);
    for (; held + group.count >= b->block; held = 0, ++*slot) {
        const size_t lacking = b->block - held, rank = *size / b->block;
        const par_items to = nth_block(b, b->range.home, *slot);
        par_copy_items(sizes, buffer, held, to);
        par_copy_items(sizes, group.items, lacking, par_items_at(sizes, to, held));
        atomic_init(&b->labels[*slot], (rank * stripe_count(b) + stripe) * PAR_SAMPLE_BUCKETS + bucket);
        group = (par_stretch){par_items_at(sizes, group.items, lacking), group.count - lacking};
        *size += lacking;
    }
    par_copy_items(sizes, group.items, group.count, par_items_at(sizes, buffer, held));
    *size += group.count;
}

static size_t stripe_start(const par_blocks *b, size_t stripe) {
    if (stripe == stripe_count(b)) return b->range.count;
    return par_part_start(par_chunk_count(&b->range), stripe_count(b), stripe) * PAR_SAMPLE_CHUNK;
}

static void fill_blocks(void *context, int64_t index, int member) {
    (void)member;
    const par_blocks *b = context;
    const size_t stripe = (size_t)index, end = stripe_start(b, stripe + 1);
    const par_items groups = in_room(b, stripe, GROUPED);
    size_t slot = stripe_start(b, stripe) / b->block;
    b->stripes[stripe] = (par_stripe){0};
    for (size_t at = slot * b->block, count; at < end; at += count) {
        par_chunk_counts counts;
        count = end - at < 2 * PAR_SAMPLE_CHUNK ? end - at : PAR_SAMPLE_CHUNK;
        par_group_chunk(&b->team->sorter->comparer, b->splitters, par_items_at(sizes_of(b), b->range.home, at), count,
                        groups, &counts);
        for (size_t bucket = 0, first = 0; bucket < b->splitters->buckets; first += counts.of[bucket++])
            buffer_group(b, stripe, bucket, (par_stretch){par_items_at(sizes_of(b), groups, first), counts.of[bucket]},
                         &slot);
    }
    while (slot < end / b->block) atomic_init(&b->labels[slot++], VACANT);
}

/* Takes out the block that a slot had at first, and gives its label, or VACANT if it has gone. */
static size_t lift(const par_blocks *b, size_t slot, par_items to) {
    size_t label;
    while ((label = atomic_exchange_explicit(&b->labels[slot], LOCKED, memory_order_acquire)) == LOCKED) par_pause();
    if (label != VACANT) par_copy_items(sizes_of(b), nth_block(b, b->range.home, slot), b->block, to);
    atomic_store_explicit(&b->labels[slot], VACANT, memory_order_release);
    return label;
}

/* Carries a block to its slot, and the one that was there to its own, and so on. */
static void carry_from(const par_blocks *b, size_t slot, size_t room) {
    size_t hand = 0, label = lift(b, slot, in_room(b, room, CARRIED));
    for (; label != VACANT; hand ^= 1) {
        const size_t bucket = label % PAR_SAMPLE_BUCKETS, rest = label / PAR_SAMPLE_BUCKETS;
        const size_t rank = b->stripes[rest % stripe_count(b)].blocks_before[bucket] + rest / stripe_count(b);
        slot = b->starts[bucket] / b->block + rank;
        label = rank ? lift(b, slot, in_room(b, room, CARRIED + !hand)) : VACANT;
        par_copy_items(sizes_of(b), in_room(b, room, CARRIED + hand), b->block,
                       rank ? nth_block(b, b->range.home, slot) : nth_block(b, b->firsts, bucket));
    }
}

static void carry_blocks(void *context, int64_t stripe, int member) {
    const par_blocks *b = context;
    const size_t end = stripe_start(b, (size_t)stripe + 1) / b->block;
    for (size_t slot = stripe_start(b, (size_t)stripe) / b->block; slot < end; slot++)
        carry_from(b, slot, (size_t)member);
}

void par_divide_into_blocks(par_blocks *b, const par_splitters *splitters, size_t *starts) {
    b->splitters = splitters, b->starts = starts;
    par_omp_for(b->team->call, b->team->threads, b->team->threads, fill_blocks, b);
    b->splitters = NULL;
    starts[0] = 0;
    for (size_t bucket = 0; bucket < splitters->buckets; bucket++) {
        size_t size = 0, blocks = 0;
        for (par_stripe *s = b->stripes; s < b->stripes + stripe_count(b); s++)
            s->blocks_before[bucket] = blocks, blocks += s->size[bucket] / b->block, size += s->size[bucket];
        starts[bucket + 1] = starts[bucket] + size;
    }
    par_omp_for(b->team->call, b->team->threads, b->team->threads, carry_blocks, b);
}

/* Blocks only move up, so the last stripe's go first. */
void par_settle_bucket(const par_blocks *b, size_t bucket) {
    const par_item_sizes sizes = sizes_of(b);
    const par_items slots = nth_block(b, b->range.home, b->starts[bucket] / b->block);
    for (size_t stripe = stripe_count(b), end = b->starts[bucket + 1]; stripe--;) {
        const size_t size = b->stripes[stripe].size[bucket], before = b->stripes[stripe].blocks_before[bucket];
        const size_t blocks = size / b->block, apart = blocks && !before;
        const par_items to = par_items_at(sizes, b->range.home, end -= size);
        par_copy_items(sizes, in_room(b, stripe, bucket), size % b->block, nth_block(b, to, blocks));
        par_copy_items(sizes, nth_block(b, slots, before + apart), (blocks - apart) * b->block,
                       nth_block(b, to, apart));
        par_copy_items(sizes, nth_block(b, b->firsts, bucket), apart * b->block, to);
    }
}
