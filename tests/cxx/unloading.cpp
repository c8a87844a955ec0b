/* Plug-ins with function objects can be unloaded, and leave nothing behind that the next one would meet. */
#include "common.hpp"

#include <dlfcn.h>
#include <filesystem>

TEST(plugins_come_and_go) {
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (int step : {1, 2, 1}) {
        const std::string path = folder / ("plugin-cxx-" + std::to_string(step) + ".so");
        void *plugin = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
        if (!plugin) FAIL("%s", dlerror());
        EQUAL(reinterpret_cast<int (*)(par_backend)>(dlsym(plugin, "plugin_result"))(target.backend), 11 * step);
        EQUAL(dlclose(plugin), 0);
        CHECK(!dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD));
    }
}
