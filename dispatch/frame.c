#include "dispatch/frame.h"

#include "core/error.h"
#include "core/pool.h"
#include "dispatch/arguments/overlap.h"
#include "dispatch/choice.h"
#include "dispatch/queue.h"

#include <stdlib.h>

enum { PAGE_BYTES = 16 << 10 };

typedef struct par_page {
    struct par_page *next;
    size_t size;
} par_page;

void par_rethrow(par_frame *f, par_status status) {
    f->status = status;
    _longjmp(f->exit, 1);
}

void par_throw(par_frame *f, par_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    par_record_error(&f->call, format, args);
    va_end(args);
    par_rethrow(f, status);
}

void par_add_page(par_frame *f, size_t bytes) {
    par_page *page = f->spare_pages;
    if (page && page->size >= bytes) {
        f->spare_pages = page->next;
    } else {
        page = malloc(sizeof *page + bytes + PAGE_BYTES);
        if (!page) par_throw(f, PAR_ERROR_MEMORY, "there is no host memory left to describe the call; free some");
        page->size = bytes + PAGE_BYTES;
    }
    page->next = f->pages;
    f->pages = page;
    f->free = (char *)(page + 1);
    f->free_end = f->free + page->size;
}

void *par_take(par_frame *f, par_place place, int64_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) bytes = PTRDIFF_MAX;
    void *memory = par_scratch(&f->call, place, bytes);
    if (!memory) par_rethrow(f, PAR_ERROR_MEMORY);
    return memory;
}

void par_go_back(par_frame *f, par_checkpoint point) {
    par_release_scratch(&f->call, point.held);
    while (f->pages != point.pages) {
        par_page *page = f->pages;
        f->pages = page->next;
        page->next = f->spare_pages;
        f->spare_pages = page;
    }
    f->free = point.free;
    f->free_end = point.free_end;
}

void par_reach_gpu(par_frame *f) {
    if (!f->call.lane) {
        par_gpu_queue *queue = NULL;
        if (f->queue) par_try(f, par_queue_on_gpu(&f->call, f->queue, f->facts.home, &queue));
        par_try(f, par_gpu_open(&f->call, queue, f->facts.home));
    }
    int device = par_gpu_device(&f->call);
    if (f->facts.home.device >= 0 && f->facts.home.device != device)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the data is on GPU %d, but the call runs on GPU %d; use a queue with .device = %d",
                  f->facts.home.device, device, f->facts.home.device);
}

void par_start(par_frame *f) {
    if (f->call.backend) return;
    par_check_overlaps(f);
    f->call.backend = par_choose_backend(f);
    if (f->call.backend->id == USING_CUDA) {
        par_reach_gpu(f);
    } else if (f->facts.device_data || (f->facts.cuda_memory && !par_cuda_backend.absence()) ||
               (f->queue && par_queue_has_stream(f->queue) && !par_cuda_backend.absence())) {
        par_reach_gpu(f);
        par_wait(f);
    }
}

bool par_may_detach(const par_frame *f) {
    return f->queue && f->queue->options.async && !f->cuda_failed &&
           (f->wanted == USING_AUTO || f->wanted == USING_CUDA);
}

static void begin(par_frame *f) {
    f->call.backend = NULL;
    f->call.rehearsal = f->call.spread = false;
    f->facts = (par_facts){.home.device = -1};
    f->staged = false;
    f->pages = f->spare_pages = NULL;
    f->free = f->first_page;
    f->free_end = f->first_page + sizeof f->first_page;
}

static par_status attempt(par_frame *f, par_body *body) {
    if (_setjmp(f->exit)) return f->status;
    if (f->call.site.version > PAR_ABI_VERSION_)
        par_throw(f, PAR_ERROR_ARGUMENT, "the program was built with a newer parallel.h; upgrade libparallel from %s",
                  PAR_VERSION_STRING);
    par_read_backend(f, &f->args[f->count]);
    body(f);
    if (!f->answer) par_start(f); /* an empty range has run no primitive */
    return PAR_OK;
}

static par_status end(par_frame *f, par_status status) {
    par_go_back(f, (par_checkpoint){0});
    while (f->spare_pages) {
        par_page *page = f->spare_pages;
        f->spare_pages = page->next;
        free(page);
    }
    if (f->call.lane) {
        bool detach = status == PAR_OK && par_may_detach(f) && !f->facts.host_data && !f->staged;
        par_status closed = par_gpu_close(&f->call, detach);
        if (closed != PAR_OK) status = closed;
    }
    par_pool_return(f->call.spare);
    f->call.spare = NULL;
    return status;
}

par_status par_run(par_site site, const char *name, par_body *body, const par_arg *args, size_t count, void *answer) {
    par_frame f;
    f.call = (par_call){.site = site, .algorithm = name};
    f.args = args;
    f.count = count - 1;
    f.wanted = USING_AUTO;
    f.queue = NULL;
    f.cuda_failed = f.reclaimed = false;
    f.ask_the_gpu = par_gpu_memory_exists();
    f.answer = answer;

    par_status status;
    do {
        begin(&f);
        status = end(&f, attempt(&f, body));
    } while (status != PAR_OK && par_should_try_again(&f, status));
    if (f.call.backend && !answer) par_note_backend(&f);
    return par_report(status);
}
