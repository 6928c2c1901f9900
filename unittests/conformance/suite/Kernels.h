/// \file
/// The suite's few kernels. docs/conformance.md says how a plugin supplies them in its own format.
#pragma once

#include <streamexecutor/Device.h>

#include <cstdint>
#include <string>

namespace streamexecutor::test {

using Word = std::uint32_t;

struct Odd {
  std::uint8_t bytes[3];
};

struct alignas(16) Padded {
  std::uint8_t tag;
  std::uint64_t wide;
  std::uint16_t narrow;
};

/// Device memory that a kernel reaches without the library's knowledge.
struct Reference {
  std::uint64_t address;
  std::uint64_t count;
};

/// With one memory parameter before it, this makes a parameter list of `total` bytes.
template <std::size_t total> struct WordBlock { Word words[(total - 8) / 4]; };

/// out[i] = in[i] * factor + addend, for i below count. Two of these do not commute.
using Affine =
    Kernel<GlobalDeviceMemory<Word>, GlobalDeviceMemory<const Word>, Word, Word, std::uint64_t>;
/// Each thread writes its threadIdx, blockIdx, blockDim and gridDim.
using Locate = Kernel<GlobalDeviceMemory<Word>>;
/// The last thread writes its index in the grid.
using LastThread = Kernel<GlobalDeviceMemory<std::uint64_t>>;
/// Writes its eight numbers as integers, the float times four.
using EchoValues = Kernel<std::int8_t, GlobalDeviceMemory<std::int64_t>, std::int64_t, std::int16_t,
                          Odd, Padded, float>;
/// Writes the block's words.
template <std::size_t total> using Echo = Kernel<GlobalDeviceMemory<Word>, WordBlock<total>>;
/// The one thread of block b stores b, b + 1, ... in shared memory, and writes their sum to out[b].
using SumShared = Kernel<GlobalDeviceMemory<Word>, SharedDeviceMemory<Word>, Word>;
/// Reverses each block's elements, through shared memory and a barrier.
using ReverseBlocks = Kernel<SharedDeviceMemory<Word>, GlobalDeviceMemory<Word>>;
/// Copies the words that a Reference points to.
using Gather = Kernel<GlobalDeviceMemory<Word>, Reference>;

/// The code of one kernel in every format that the suite has, or that the device's plugin supplies.
MultiKernelLoaderSpec getSuiteSpec(const Device &device, const std::string &name);

} // namespace streamexecutor::test
