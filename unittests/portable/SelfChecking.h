/// \file
/// A fixture for kernels that check themselves with the macros of kernels/Check.cuh.
#pragma once

#include "PortableTest.h"

#include <numeric>

namespace streamexecutor::test {

class SelfChecking : public PortableTest {
protected:
  static Source addChecks(const std::string &text, const char *name) {
    const std::string macros =
#include "Check.cuh.inc"
        ;
    return Source::cuda(macros + "#line 1\n" + text, name);
  }

  /// Drivers for CPUs treat a width that is not a multiple of their vector's differently.
  void expectChecksHold(const char *kernel,
                        std::initializer_list<std::pair<int, int>> shapes = {{33, 1}, {16, 4}}) {
    std::vector<int> numbers(128);
    std::iota(numbers.begin(), numbers.end(), 1);
    const auto in = upload(numbers);
    for (const auto &[width, height] : shapes) {
      const std::size_t count = 2UL * width * height;
      const auto out = upload(std::vector(count, 0));
      launch(kernel, {width, height}, 2, out, in);
      EXPECT_EQ(download(out), std::vector(count, 1)) << "in blocks of " << width << 'x' << height;
    }
  }
};

} // namespace streamexecutor::test
