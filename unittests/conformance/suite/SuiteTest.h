/// \file
/// Fixtures that add the suite's kernels, and the two ways to hold a stream, to DeviceTest.
#pragma once

#include "conformance/suite/Kernels.h"
#include "support/DeviceTest.h"

#include <streamexecutor/MultiKernelLoaderSpec.h>

#include <functional>
#include <span>

namespace streamexecutor::test {

using Words = std::vector<Word>;
using WordSlice = GlobalDeviceMemorySlice<Word>;

inline constexpr std::size_t kibibyte = 1024;
inline constexpr std::size_t mebibyte = 1024 * kibibyte;

/// Different words for each position and seed.
Words makeWords(std::size_t count, Word seed = 1);
/// What the kernel `affine` makes of `words`.
Words applyAffine(Words words, Word factor, Word addend);
/// Compares long arrays quickly, and names the first difference.
testing::AssertionResult sameWords(std::span<const Word> actual, std::span<const Word> expected);
/// Allocated host memory that holds `words`.
RegisteredHostMemory<Word> pinWords(const Device &device, const Words &words);
Words toWords(const RegisteredHostMemory<Word> &memory);
Reference refer(const GlobalDeviceMemory<Word> &memory);
/// False under SE_POOL=0.
bool isPooling();
bool isSanitized();

/// Queues `affine` over all of `out`.
Stream &thenAffine(Stream &stream, const Affine &affine, const WordSlice &out, const WordSlice &in,
                   Word factor, Word addend);

/// Runs a call that must wait for `gate`, and opens the gate once the call has had time to return
/// wrongly. A call that does wait passes, however slow the machine.
void expectWaitsFor(Gate &gate, const std::function<void()> &call);

class SuiteTest : public DeviceTest {
protected:
  template <typename KernelT> KernelT load(const std::string &name) const {
    return take(device.createKernel<KernelT>(getSuiteSpec(device, name)));
  }
  /// A kernel that all tests on this device share.
  const Affine &getAffine() const;
  /// Queues memory = memory * factor + addend.
  Stream &thenUpdate(Stream &on, const GlobalDeviceMemory<Word> &memory, Word factor,
                     Word addend) const;
  RegisteredHostMemory<Word> pin(const Words &words) const { return pinWords(device, words); }
  /// Allocates in both ways, and overwrites whatever blocks of `count` words the pool hands out.
  void trample(std::size_t count) const;
  /// `full`, or `small` on a simulator.
  std::size_t scaled(std::size_t full, std::size_t small) const {
    return isSimulator() ? small : full;
  }
};

/// For tests that hold a stream at a Gate. Work behind a gate normally waits in the core, where the
/// plugin never sees it. So each test runs a second time, with that work waiting in the plugin.
///
/// A driver may wait for a held stream when it loads code or pins memory: do those before the gate.
class HeldTest : public SuiteTest {
protected:
  void SetUp() override;
  static bool isHeldInPlugin();
  /// A stream that is held in the same way as `stream`.
  Stream createStream() const;
  /// Does some work on another stream, so that work which wrongly ignores a gate has time to run.
  void letOtherWorkRun() const;

private:
  Stream bystander_;
  GlobalDeviceMemory<Word> scratch_;
};

} // namespace streamexecutor::test

/// Runs the tests of a class derived from HeldTest on each selected device, held in both ways.
#define SE_INSTANTIATE_HELD(Suite)                                                                 \
  INSTANTIATE_TEST_SUITE_P(HeldInCore, Suite, testing::ValuesIn(se::test::getSelectedDevices()),   \
                           se::test::nameAfterDevice);                                             \
  INSTANTIATE_TEST_SUITE_P(HeldInPlugin, Suite, testing::ValuesIn(se::test::getSelectedDevices()), \
                           se::test::nameAfterDevice)

#define SE_EXPECT_WORDS(actual, ...) EXPECT_TRUE(se::test::sameWords(actual, __VA_ARGS__))
