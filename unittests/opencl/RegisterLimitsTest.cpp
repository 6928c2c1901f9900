#include "opencl/compiler/RegisterLimits.h"

#include <gtest/gtest.h>

namespace streamexecutor::opencl {
namespace {

std::string writeKernel(const std::string &limit, const std::string &bound) {
  return ".entry k(\n\t.param .u64 k_param_0\n)\n" + limit + "{\n\t{ ret; }\n\t" + bound + "\n}\n";
}

TEST(RegisterLimits, EachBoundedKernelGetsWhatItsLargestBlockHasRoomFor) {
  const std::string free = writeKernel("", "");
  const std::string large = "// se_launch_bound 1024", odd = "// se_launch_bound 650";
  EXPECT_EQ(limitRegisters(writeKernel("", large) + free + writeKernel("", odd)),
            writeKernel(".maxnreg 64\n", large) + free + writeKernel(".maxnreg 80\n", odd));
}

} // namespace
} // namespace streamexecutor::opencl
