cmake_minimum_required(VERSION 3.16)
project(app C)

find_package(parallel 0.1 REQUIRED)
add_executable(app app.c)
target_link_libraries(app PRIVATE parallel::parallel)

enable_testing()
add_test(NAME app COMMAND app ${parallel_VERSION})
add_subdirectory(cxx)
