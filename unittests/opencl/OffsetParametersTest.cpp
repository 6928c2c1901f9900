// The rewriting of NVIDIA's PTX, which needs no driver. OffsetsOnNvidia runs the result.
#include "opencl/runtime/OffsetParameters.h"

#include <gtest/gtest.h>

namespace streamexecutor::opencl {
namespace {

constexpr std::string_view twoKernels = R"(
	// .globl	k
.entry k(
	.param .u8 k_param_0,
	.param .u64 .ptr .global .align 4 k_param_1,
	.param .u64 .ptr .shared .align 4 k_param_2,
	.param .u64 .ptr .const .align 1 k_param_3,
	.param .align 4 .b8 k_param_4[12]
)
.reqntid 64, 1, 1
{
	ld.param.u64 	%rd1, [k_param_1];
	ld.param.u64 	%rd2, [k_param_2];
	ld.param.s16 	%r1, [k_param_3+2];
	ret;
}
.visible .entry other(
	.param .u64 .ptr .global .align 4 other_param_0
)
{
	ld.param.u64 	%rd1, [other_param_0];
	mov.b64 	%rd2, other_param_0;
	ret;
}
)";

bool has(const PtxWithOffsets &ptx, std::string_view text) {
  return ptx.text.find(text) != std::string::npos;
}

TEST(OffsetParameters, FollowTheKernelsOwnForGlobalAndConstantPointers) {
  const PtxWithOffsets ptx = addOffsetParameters(twoKernels, 4096);
  EXPECT_EQ(ptx.byKernel.at("k"), (OffsetPointers{1, 3}));
  EXPECT_TRUE(
      has(ptx, "[12],\n\t.param .u64 k_param_1_offset,\n\t.param .u64 k_param_3_offset\n)"));
  EXPECT_TRUE(has(ptx, "[k_param_1_offset]; add.u64 %rd1, %se_pointer, %se_offset;"));
  EXPECT_TRUE(has(ptx, "%rd2, [k_param_2];"));
}

TEST(OffsetParameters, AreAddedBeforeAPartOfThePointerIsTaken) {
  EXPECT_TRUE(
      has(addOffsetParameters(twoKernels, 4096),
          "%se_offset; shr.u64 %se_pointer, %se_pointer, 16; cvt.s16.u64 %r1, %se_pointer;"));
}

TEST(OffsetParameters, AreLeftOutForAPointerThatIsReadInAnotherWay) {
  const PtxWithOffsets ptx = addOffsetParameters(twoKernels, 4096);
  EXPECT_FALSE(ptx.byKernel.contains("other"));
  EXPECT_FALSE(has(ptx, "other_param_0_offset"));
}

TEST(OffsetParameters, StayWithinTheLimitOnParameters) {
  EXPECT_TRUE(addOffsetParameters(twoKernels, 55).byKernel.empty());
  EXPECT_EQ(addOffsetParameters(twoKernels, 56).byKernel.at("k"), OffsetPointers{1});
  EXPECT_EQ(addOffsetParameters(twoKernels, 64).byKernel.at("k"), (OffsetPointers{1, 3}));
}

TEST(OffsetParameters, AreNotAddedToWhatIsNotPtx) {
  for (const char *text : {"", "\177ELF", ".entry", ".entry k(\n.param .align 0", ".entry k()\n{"})
    EXPECT_TRUE(addOffsetParameters(text, 4096).byKernel.empty()) << text;
}

} // namespace
} // namespace streamexecutor::opencl
