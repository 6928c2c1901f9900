// CUDA files that have host code beside their kernels.
#include "PortableTest.h"
#include "support/ScopedVariable.h"

namespace streamexecutor::test {

struct Cell {
  float weight;
  void *stream;
  int count;
};

} // namespace streamexecutor::test

SE_STRUCT(streamexecutor::test::Cell, weight, stream, count)

namespace streamexecutor::test {
namespace {

using Floats = GlobalDeviceMemory<float>;
using OnInt = Kernel<GlobalDeviceMemory<int>>;

class WholeProgram : public PortableTest {
protected:
  Source getSource() const override {
    return Source::cuda(
#include "Program.cu.inc"
               , "Program.cu")
        .exportKernel("grid::scale<3>")
        .exportGlobal("grid::launches")
        .exportFunction<float(float)>("root");
  }

  int run(const Module &module, const char *kernel) {
    const auto x = upload(std::vector{0});
    stream.thenLaunch(1, 1, take(module.getKernel<OnInt>(kernel)), x);
    return download(x)[0];
  }

  static std::string withHostCode(const std::string &text) {
    return text + "\n__global__ void idle() {}\nint main() { idle<<<1, 1>>>(); }\n";
  }
};
SE_INSTANTIATE_ON_DEVICES(WholeProgram);

TEST_P(WholeProgram, ItsKernelsRunWithItsStructsAndVariables) {
  if (!info().has(Capability::Globals))
    GTEST_SKIP() << info().id << " has no variables";
  const auto x = upload(std::vector{1.0F, 2.0F});
  stream.thenCopyH2D(std::vector{10, 20}, take(getModule().getGlobal<int>("grid::offsets")));
  launch("grid::scale<3>", 2, 1, x, Cell{0.5F, nullptr, 4});
  EXPECT_EQ(download(x), (std::vector{15.0F, 28.0F}));
  EXPECT_EQ(download(take(getModule().getGlobal<int>("grid::launches")))[0], 1);
}

TEST_P(WholeProgram, ItsFunctionsAreValues) {
  using Apply = Kernel<Floats, DeviceFunction<float(float)>, SharedDeviceMemory<float>>;
  const auto apply = take(getModule().getKernel<Apply>("apply"));
  if (!GetParam().starts_with("opencl")) { // There a launch may go past its bounds.
    EXPECT_EQ(apply.getAttributes().maxThreadsPerBlock, 64U);
  }
  const auto x = upload(std::vector{4.0F, 9.0F});
  stream.thenLaunch(2, 1, apply, x, take(getModule().getFunction<float(float)>("root")),
                    SharedDeviceMemory<float>::makeFromElementCount(2));
  EXPECT_EQ(download(x), (std::vector{3.0F, 2.0F}));
}

TEST_P(WholeProgram, ItsSignaturesAreChecked) {
  SE_EXPECT_ERROR(getModule().getKernel<Kernel<Floats>>("askVersions"), SignatureMismatch, "int");
}

TEST_P(WholeProgram, ItSeesNvccsMacros) {
  EXPECT_EQ(run(getModule(), "askVersions"), 1);
  const char *const bare = "#include <cuda.h>\n__global__ void k(int *x) {\n"
                           "#if CUDA_VERSION >= 9000 && defined(__NVCC__)\n*x = 1;\n#endif\n}";
  EXPECT_EQ(run(take(device.compile(Source::cuda(bare))), "k"), 1);
  const ScopedVariable chosen("SE_HOST_CXX", "c++");
  EXPECT_EQ(run(take(device.compile(Source::cuda(bare))), "k"), 1);
}

TEST_P(WholeProgram, AnOverloadIsExportedWithItsParameters) {
  Source source = Source::cuda("__global__ void set(int *p) { *p = 1; }\n"
                               "__global__ void set(unsigned *p) { *p = 2; }");
  const Module overloads = take(device.compile(source.exportKernel("set(unsigned *)")));
  const auto out = allocate<unsigned>(1);
  stream.thenLaunch(
      1, 1, take(overloads.getKernel<Kernel<GlobalDeviceMemory<unsigned>>>("set(unsigned *)")),
      out);
  EXPECT_EQ(download(out)[0], 2);
}

TEST_P(WholeProgram, ItNeedsNoToolkitOffCuda) {
  if (takes("ptx"))
    GTEST_SKIP() << info().id << " needs one";
  const ScopedVariable none("CUDA_HOME", "/nonexistent");
  EXPECT_EQ(run(take(device.compile(getSource())), "askVersions"), 1);
}

TEST_P(WholeProgram, AnErrorInAKernelIsReportedWithoutThoseOfHostCode) {
  const Error error =
      device
          .compile(Source::cuda(
              withHostCode("Unknown state;\n__global__ void k(int *x) { *x = misspelt; }"), "k.cu"))
          .takeError();
  SE_EXPECT_ERROR(error, CompileFailed, "k.cu:2", "misspelt");
  EXPECT_EQ(error.getMessage().find("Unknown"), std::string::npos) << error;
  EXPECT_EQ(error.getMessage().find("<<<"), std::string::npos) << error;
}

TEST_P(WholeProgram, KernelsThatAreNotKeptCannotRefuseIt) {
  Source source = Source::cuda("__global__ void wanted(int *x) { *x = 5; }\n"
                               "__global__ void other(int *x) { *x = 6; }\n"
                               "#if BROKEN\n__global__ void bad(int *x) { *x = typo; }\n#endif");
  source.exportKernel("wanted").keepOnlyExports();
  for (const bool isBroken : {false, true}) {
    const Module module = take(device.compile(source.define("BROKEN", isBroken)));
    EXPECT_EQ(run(module, "wanted"), 5);
    SE_EXPECT_ERROR(module.getKernel<OnInt>("other"), NotFound, "other", "keepOnlyExports");
  }
}

TEST_P(WholeProgram, ItLinksWithOtherObjects) {
  const Object program = take(device.compileObject(Source::cuda(withHostCode(
      "__device__ int twice(int);\n__global__ void k(int *x) { *x = twice(*x + 21); }"))));
  const Object library =
      take(device.compileObject(Source::cuda("__device__ int twice(int x) { return 2 * x; }")));
  EXPECT_EQ(run(take(device.link({program, library})), "k"), 42);
  const Object again = take(device.compileObject(
      Source::cuda(withHostCode("__device__ int twice(int x) { return x + x; }"))));
  SE_EXPECT_ERROR(device.link({library, again}), CompileFailed, "twice");
}

} // namespace
} // namespace streamexecutor::test
