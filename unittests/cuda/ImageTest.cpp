// What the plugin reads from PTX and fatbins before the driver sees them.
#include "Kernels.cu.h"
#include "cuda/compiler/Binary.h"
#include "cuda/compiler/Ptx.h"
#include "support/Assertions.h"

namespace streamexecutor::test {
namespace {

constexpr std::string_view ptx = R"ptx(
.version 7.0
.target sm_80, texmode_unified // .target sm_20
.file 1 "/* .entry quoted()"
/* .entry commented(.param .u32 a) */
.visible .entry none() { ret; }
.visible .entry all(.param .u64 .ptr .global .align 4 a, .param .f32 b, .param .s16 c,
                    .param .align 8 .b8 d[24], .param .b32 e) { ret; }
.entry opaque(.param .texref t) { ret; }
)ptx";

TEST(Ptx, RevealsSizesAndSometimesClasses) {
  const cuda::PtxOutline outline = cuda::outlinePtx(ptx);
  EXPECT_EQ(outline.target, 80u);
  ASSERT_EQ(outline.kernels.size(), 3u);
  EXPECT_TRUE(outline.kernels.at("none").value().empty());
  EXPECT_FALSE(outline.kernels.at("opaque"));
  std::vector<std::pair<int, std::uint64_t>> found;
  for (const plugin::Parameter &parameter : outline.kernels.at("all").value())
    found.emplace_back(parameter.typeClass, parameter.typeBytes);
  const decltype(found) expected{{SE_TYPE_UNKNOWN, 8},
                                 {SE_TYPE_FLOAT, 4},
                                 {SE_TYPE_INTEGER, 2},
                                 {SE_TYPE_UNKNOWN, 24},
                                 {SE_TYPE_UNKNOWN, 4}};
  EXPECT_EQ(found, expected);
}

TEST(Ptx, ATruncatedListIsNeverTakenForAShorterOne) {
  for (std::size_t size = 0; size < ptx.size(); ++size) {
    auto parameters = cuda::outlinePtx(ptx.substr(0, size)).kernels["all"];
    EXPECT_TRUE(!parameters || parameters->size() == 5) << size;
  }
}

TEST(Ptx, TargetDecidesWhereItRuns) {
  EXPECT_TRUE(cuda::outlinePtx(".target sm_20").runsOn(90));
  EXPECT_FALSE(cuda::outlinePtx(".target sm_100").runsOn(90));
  EXPECT_TRUE(cuda::outlinePtx(".target sm_90a").runsOn(90));
  EXPECT_FALSE(cuda::outlinePtx(".target sm_90a").runsOn(100));
  EXPECT_TRUE(cuda::outlinePtx(".target sm_100f").runsOn(103));
  EXPECT_FALSE(cuda::outlinePtx(".target sm_100f").runsOn(120));
}

TEST(Fatbin, EveryTruncationIsRefused) {
  const std::string fatbin(reinterpret_cast<const char *>(kernels::Kernels_cu.data()),
                           kernels::Kernels_cu.size());
  if (fatbin.empty())
    GTEST_SKIP() << "nvcc is not installed";
  SE_EXPECT_OK(cuda::validateBinary(fatbin));
  for (std::size_t size = 0; size < fatbin.size(); ++size)
    SE_EXPECT_ERROR(cuda::validateBinary(fatbin.substr(0, size)), InvalidArgument);
  std::string overlong = fatbin;
  overlong[16 + 8 + 4] = 1; // The first image's size grows by 2^32.
  SE_EXPECT_ERROR(cuda::validateBinary(overlong), InvalidArgument, "image", "42949");
}

TEST(Binary, IsToldFromText) {
  SE_EXPECT_ERROR(cuda::validateBinary(ptx), InvalidArgument, "neither");
  EXPECT_FALSE(cuda::looksBinary(ptx));
  EXPECT_FALSE(cuda::looksBinary("// \xc3\xa9"));
  EXPECT_TRUE(cuda::looksBinary("\177ELF"));
  EXPECT_TRUE(cuda::looksBinary("\x50\xed\x55\xba"));
}

} // namespace
} // namespace streamexecutor::test
