#include "host.hpp"

#include <parallel.h>

#include <fstream>
#include <malloc.h>
#include <omp.h>
#include <stdexcept>

namespace {

/* What follows the colon on the first line of a /proc file that starts with `key`. */
std::string proc_field(const char *path, const std::string &key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        if (line.rfind(key, 0) == 0) return line.substr(line.find(':') + 2);
    return "";
}

double status_bytes(const char *key) {
    std::string kibibytes = proc_field("/proc/self/status", key);
    if (kibibytes.empty()) throw std::runtime_error(std::string("/proc/self/status has no ") + key);
    return 1024 * std::stod(kibibytes);
}

} // namespace

void *Host::buffer(int slot, size_t bytes) {
    static struct {
        void *memory;
        size_t bytes;
    } buffers[8];
    auto &b = buffers[slot];
    if (bytes <= b.bytes) return b.memory;
    free(b.memory);
    b = {};
    void *larger = malloc(bytes);
    if (!larger) throw std::bad_alloc();
    b = {larger, bytes};
    return larger;
}

std::string describe_host() {
    return proc_field("/proc/cpuinfo", "model name") + ", " + std::to_string(omp_get_max_threads()) + " threads";
}

double extra_host_memory(const std::function<void()> &work) {
    par_trim();
    malloc_trim(0);
    /* This sets the high-water mark back to the present size. */
    if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush))
        throw std::runtime_error("this kernel cannot reset the peak of resident memory");
    double before = status_bytes("VmRSS");
    work();
    return std::max(0.0, status_bytes("VmHWM") - before);
}
