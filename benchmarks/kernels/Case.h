/// \file
/// The kernels that se-bench-kernels times. Each family has its device code in a .cu and a .cl
/// file, and its data and plain C++ references in the .cpp file of the same name.
#pragma once

#include <span>
#include <string_view>

namespace streamexecutor::bench {

class Launch;

struct Case {
  const char *kernel; ///< Its name in both texts.
  /// Gives the launch its shape, its arguments and the result to expect.
  void (*setUp)(Launch &);
};

struct Family {
  std::string_view cudaText;
  std::string_view openCLText; ///< Empty if the kernels have no twins in OpenCL C.
  std::span<const Case> cases;
};

extern const Family tiles, reductions, integers, loops;

} // namespace streamexecutor::bench
