# An outsider's program with built-in kernels. The Makefile and meson.build build it too.
cmake_minimum_required(VERSION 3.22)
project(Shipped LANGUAGES CXX)
find_package(StreamExecutor REQUIRED)

add_executable(shipped Shipped.cpp)
se_add_kernels(shipped grow.cu KERNELS "growFloats=grow<float>")
