# A C++ project, by itself or as a folder of the C project above. The package raises its standard.
cmake_minimum_required(VERSION 3.16)
project(lambda CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(parallel 0.2 REQUIRED)
add_executable(lambda lambda.cpp)
target_link_libraries(lambda PRIVATE parallel::parallel)
add_test(NAME lambda COMMAND lambda)
