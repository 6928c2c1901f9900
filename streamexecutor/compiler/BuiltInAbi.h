/// \file
/// Kernels that are built into a program, as `se-compile --embed` writes them and the core reads
/// them. Every later release loads what any release wrote.
///
/// The bytes are `builtInMagic`, the version, and then parts to the end. A part is its name and its
/// content, each after its size. Numbers have 8 bytes, with the lowest first. A reader passes over
/// parts that it does not know.
///
/// | Name                       | Content                                                        |
/// |----------------------------|----------------------------------------------------------------|
/// | source                     | the file's name, for messages                                  |
/// | cpu LEVEL                  | a kit::CodeBundle for any block shape, with no bitcode         |
/// | cpu LEVEL X,Y,Z            | a shared object with some of that bundle's kernels, for blocks |
/// |                            | that fit this shape                                            |
/// | opencl                     | a bundle of OpenCL C                                           |
/// | opencl without doubles     | the same, for a device that has none, or else                  |
/// | opencl needs doubles       | se-compile's refusal                                           |
/// | opencl options             | a line for each of the driver's options                        |
/// | opencl divides exactly     | nothing; it is there or not                                    |
/// | cuda                       | a bundle of PTX or a fatbin                                    |
///
/// So the version also covers kit::CodeBundle's bytes, CpuAbi.h and OpenClAbi.h. To change what any
/// of them means, raise it, keep reading the old one, and add a sample to unittests/builtin.
#pragma once

#include <cstdint>
#include <string_view>

namespace streamexecutor::compiler {

inline constexpr std::string_view builtInMagic = "SEKERNEL";
inline constexpr std::uint64_t builtInVersion = 1;

/// As LLVM names them: the baseline, AVX2 and AVX-512.
inline constexpr std::string_view cpuLevels[] = {"x86-64", "x86-64-v3", "x86-64-v4"};

/// What code for the CPU needs if it calls math functions. It does not say where that is.
inline constexpr const char *mathLibrary = "libsleef.so.3";

namespace part {
inline constexpr std::string_view source = "source";
inline constexpr std::string_view cpu = "cpu";
inline constexpr std::string_view openCl = "opencl";
inline constexpr std::string_view openClWithoutDoubles = "opencl without doubles";
inline constexpr std::string_view openClNeedsDoubles = "opencl needs doubles";
inline constexpr std::string_view openClOptions = "opencl options";
inline constexpr std::string_view openClDividesExactly = "opencl divides exactly";
inline constexpr std::string_view cuda = "cuda";
} // namespace part

} // namespace streamexecutor::compiler
