// The device code of the CUDA toolkit's own libraries, from its installed headers.
#include "SelfChecking.h"

#include <streamexecutor/kit/detail/CudaToolkit.h>

namespace streamexecutor::test {
namespace {

class WithToolkit : public SelfChecking {
protected:
  virtual const char *getHeader() const = 0;

  void SetUp() override {
    SelfChecking::SetUp();
    const std::filesystem::path folder = kit::findCudaHeaders();
    if (folder.empty() || !(exists(folder / getHeader()) || exists(folder / "cccl" / getHeader())))
      GTEST_SKIP() << "no CUDA toolkit with " << getHeader() << " is installed";
  }
};

class Cub : public WithToolkit {
  const char *getHeader() const override { return "cub/cub.cuh"; }
  Source getSource() const override {
    return addChecks(
#include "Cub.cu.inc"
        , "Cub.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Cub);

TEST_P(Cub, WarpsReduceAndScan) { expectChecksHold("warpPrimitives", {{64, 1}}); }
TEST_P(Cub, BlocksReduceAndScan) { expectChecksHold("reduceAndScan", {{64, 1}}); }
TEST_P(Cub, RadixSortOrdersKeysWithTheirValues) { expectChecksHold("radixSort", {{64, 1}}); }
TEST_P(Cub, MergeSortOrdersKeys) { expectChecksHold("mergeSort", {{64, 1}}); }
TEST_P(Cub, BlocksLoadExchangeAndStore) { expectChecksHold("movement", {{64, 1}}); }
TEST_P(Cub, BlocksFindEdgesAndCount) { expectChecksHold("counting", {{64, 1}}); }

class Libcudacxx : public WithToolkit {
  const char *getHeader() const override { return "cuda/atomic"; }
  Source getSource() const override {
    return addChecks(
#include "Libcudacxx.cu.inc"
        , "Libcudacxx.cu");
  }
};
SE_INSTANTIATE_ON_DEVICES(Libcudacxx);

TEST_P(Libcudacxx, AtomicsAreAtomic) { expectChecksHold("atomics"); }
TEST_P(Libcudacxx, ContainersBitsAndMathGiveTheirValues) { expectChecksHold("values"); }

class Curand : public WithToolkit {
  const char *getHeader() const override { return "curand_kernel.h"; }
  Source getSource() const override {
    Source source = Source::cuda(
#include "Curand.cu.inc"
        , "Curand.cu");
    return info().has(Capability::DoublePrecision) ? source : source.addOption("-DNO_DOUBLES");
  }

protected:
  /// The numbers are those of the last of 8 threads, and a run on CUDA confirms them.
  void expectDraws(const char *kernel, const std::vector<unsigned> &integers,
                   const std::vector<double> &reals) {
    const auto integersOut = allocate<unsigned>(24);
    const auto realsOut = allocate<float>(16);
    launch(kernel, 8, 1, integersOut, realsOut);
    EXPECT_EQ(download(integersOut.asSlice().slice(21, 3)), integers);
    EXPECT_TRUE(areClose(download(realsOut.asSlice().slice(14, 2)), reals, 1e-4));
  }
};
SE_INSTANTIATE_ON_DEVICES(Curand);

TEST_P(Curand, XorwowGivesAGpusNumbers) {
  expectDraws("xorwow", {3483194489, 623935475, 3319029047}, {0.784460, -0.326090});
}
TEST_P(Curand, PhiloxGivesAGpusNumbers) {
  expectDraws("philox", {4220119679, 3531410076, 4190672815}, {0.617117, 0.621674});
}
TEST_P(Curand, Mrg32k3aGivesAGpusNumbers) {
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  expectDraws("mrg32k3a", {2698407351, 3951209619, 600390068}, {0.931094, -1.902667});
}

} // namespace
} // namespace streamexecutor::test
