// Inline PTX. The checksums of kernels/Instructions.txt are a GPU's, and a run on CUDA confirms
// them.
#include "PtxCases.h"
#include "SelfChecking.h"

namespace streamexecutor::test {
namespace {

class Ptx : public SelfChecking {
protected:
  Source getSource() const override {
    return addChecks(
#include "Ptx.cu.inc"
        , "Ptx.cu");
  }

  void SetUp() override {
    SelfChecking::SetUp();
    if (GetParam().starts_with("example"))
      GTEST_SKIP() << "this needs se-compile";
  }

  void expectResultsOfAGpu(const std::string &section) {
    constexpr int samples = 256, block = 64;
    const std::vector<PtxCase> cases = readPtxCases(
#include "Instructions.txt.inc"
        , section);
    const Expected<Module> module =
        device.compile(Source::cuda(writePtxKernel(cases, section == "Doubles")));
    const std::string message = module.takeError().getMessage();
    if (takes("ptx") && message.find("requires .target") != message.npos)
      GTEST_SKIP() << info().id << " lacks some of these instructions";
    ASSERT_TRUE(module) << message;

    std::size_t formCount = 0;
    for (const PtxCase &one : cases)
      formCount += one.forms.size();
    const auto out = allocate<std::uint64_t>(formCount * samples);
    using Bits = GlobalDeviceMemory<std::uint64_t>;
    stream.thenLaunch(block, samples / block,
                      take(module->getKernel<Kernel<Bits, Bits, int>>("run")), out,
                      upload(PtxInputs().make(samples)), samples);
    const std::vector<std::uint64_t> results = download(out);
    std::span rest(results);
    for (const PtxCase &one : cases) {
      const std::uint32_t checksum = getChecksum(rest.first(one.forms.size() * samples));
      EXPECT_EQ(checksum, one.checksum) << fmt::format("here: {:08x} {}", checksum, one.pattern);
      rest = rest.subspan(one.forms.size() * samples);
    }
  }

  Error compileKernel(const std::string &body) {
    return device.compile(Source::cuda("__global__ void k(int *x) {\n" + body + "}", "k.cu"))
        .takeError();
  }
};
SE_INSTANTIATE_ON_DEVICES(Ptx);

TEST_P(Ptx, IntegerArithmeticGivesAGpusBits) { expectResultsOfAGpu("Integers"); }
TEST_P(Ptx, BitOperationsGiveAGpusBits) { expectResultsOfAGpu("Bits"); }
TEST_P(Ptx, FloatsGiveAGpusBits) {
  const auto subnormal = upload(std::vector{0x1p-140F, 1.0F});
  launch("multiplyAdd", 1, 1, subnormal);
  if (download(subnormal)[0] == 0)
    GTEST_SKIP() << info().id << " takes subnormal floats as zero";
  expectResultsOfAGpu("Floats");
}
TEST_P(Ptx, HalvesGiveAGpusBits) { expectResultsOfAGpu("Halves"); }
TEST_P(Ptx, DoublesGiveAGpusBits) {
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  expectResultsOfAGpu("Doubles");
}
TEST_P(Ptx, WarpOperationsGiveAGpusBits) { expectResultsOfAGpu("Warps"); }

TEST_P(Ptx, AStatementMayHaveScopesLoopsAndConstants) { expectChecksHold("syntax"); }
TEST_P(Ptx, RegistersAndTheCarryOutliveAStatement) { expectChecksHold("stateBetweenStatements"); }
TEST_P(Ptx, LoadsAndStoresTakeHintsVectorsAndGuards) { expectChecksHold("loadsAndStores"); }
TEST_P(Ptx, SharedAddressesFitIn32Bits) { expectChecksHold("sharedAddresses"); }
TEST_P(Ptx, AtomicsAreAtomic) { expectChecksHold("atomics"); }
TEST_P(Ptx, AThreadMayWaitForAFlag) { expectChecksHold("waitForAFlag"); }
TEST_P(Ptx, ExitEndsTheThreadFromAFunction) { expectChecksHold("exitFromAFunction"); }
TEST_P(Ptx, SpecialRegistersDescribeTheThread) { expectChecksHold("specialRegisters"); }
TEST_P(Ptx, ApproximationsAreClose) { expectChecksHold("approximations"); }

TEST_P(Ptx, TheSizeOfDynamicSharedMemoryIsTheLaunchs) {
  const auto size = allocate<unsigned>(1);
  for (const unsigned bytes : {0, 100}) {
    launch("measureShared", 1, 1, size, SharedDeviceMemory<char>::makeFromElementCount(bytes));
    EXPECT_EQ(download(size), std::vector{bytes});
  }
}

TEST_P(Ptx, ATrapFailsTheLaunch) {
  if (takes("ptx"))
    GTEST_SKIP() << "it would end CUDA for this process";
  const Module module =
      take(device.compile(Source::cuda("\n__global__ void k() { asm(\"trap;\"); }", "k.cu")));
  Stream own = take(device.createStream());
  own.thenLaunch(1, 1, take(module.getKernel<Kernel<>>("k")));
  SE_EXPECT_ERROR(own.blockHostUntilDone(), DeviceFault, "k.cu:2", "trap");
}

TEST_P(Ptx, OneErrorNamesEachStatementThatCannotRun) {
  if (takes("ptx"))
    GTEST_SKIP() << info().id << " has NVIDIA's own assembler";
  SE_EXPECT_ERROR(compileKernel("asm(\"wgmma.fence.sync.aligned;\");\n"
                                "asm(\"add.s32 %0, 1 2;\" : \"=r\"(*x));"),
                  Unsupported, "k.cu:2", "wgmma.fence.sync.aligned", "k.cu:3", "add.s32");
}

TEST_P(Ptx, AnotherErrorIsNotBlamedOnIt) {
  SE_EXPECT_ERROR(compileKernel("asm(\"mov.s32 %0, 1;\" : \"=r\"(*x)); *x = typo;"), CompileFailed,
                  "typo");
}

} // namespace
} // namespace streamexecutor::test
