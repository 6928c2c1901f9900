// PTX, cubins, fatbins and compiled modules on a GPU.
#include "GpuTest.h"
#include "Kernels.cu.h"
#include "cuda/compiler/Nvrtc.h"

#include <fstream>
#include <locale>

namespace streamexecutor::test {
namespace {

using Store = Kernel<Ints, int>;

/// A kernel `store` that writes its argument plus `addend`.
std::string makePtx(int addend, const char *version = "4.3", const char *target = "sm_20") {
  return fmt::format(R"(
    .version {}
    .target {}
    .address_size 64
    .visible .entry store(.param .u64 target, .param .u32 value) {{
      .reg .b64 %address;
      .reg .b32 %value;
      ld.param.u64 %address, [target];
      ld.param.u32 %value, [value];
      add.s32 %value, %value, {};
      st.u32 [%address], %value;
      ret;
    }})",
                     version, target, addend);
}

class CudaLoading : public GpuTest {
protected:
  int run(const MultiKernelLoaderSpec &spec) {
    const Ints result = zeros(1);
    stream.thenLaunch(1, 1, take(device.createKernel<Store>(spec)), result, 100);
    return read(result)[0];
  }
  Expected<Store> load(const char *format, const std::string &code) const {
    return device.createKernel<Store>(MultiKernelLoaderSpec().addImage("store", format, code));
  }
  static std::string makeCubin(unsigned architecture) {
    cuda::NvrtcInput input;
    input.name = "store.cu";
    input.text = "__global__ void store(int *target, int value) { *target = value + 7; }";
    input.architecture = architecture;
    return take(cuda::runNvrtc(cuda::Toolkit::find(SE_CUDA_MAJOR), input)).cubin;
  }
};

TEST_F(CudaLoading, TheHighestPtxNotAboveTheDeviceIsUsed) {
  const int major = static_cast<int>(device.getInfo().architectureMajor);
  EXPECT_EQ(
      run(MultiKernelLoaderSpec().addCUDAPTXInMemory(
          "store", {{{2, 0}, makePtx(1)}, {{major + 1, 0}, makePtx(3)}, {{major, 0}, makePtx(2)}})),
      102);
}

TEST_F(CudaLoading, PtxThatIsTooNewGivesWayToOlderPtx) {
  for (const std::string &tooNew : {makePtx(1, "99.0"), makePtx(1, "8.0", "sm_990")}) {
    SE_EXPECT_ERROR(load("ptx", tooNew), Unsupported);
    EXPECT_EQ(run(MultiKernelLoaderSpec().addCUDAPTXInMemory(
                  "store", {{{5, 0}, tooNew}, {{2, 0}, makePtx(2)}})),
              102);
  }
}

TEST_F(CudaLoading, PtxRunsWithoutNvrtc) {
  const auto runAlone = [&] {
    const int result = run(MultiKernelLoaderSpec().addImage("store", "ptx", makePtx(1)));
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
      if (line.find("libnvrtc") != line.npos || line.find("libnvJitLink") != line.npos)
        return 1;
    return result;
  };
  EXPECT_EXIT(std::exit(runAlone()), testing::ExitedWithCode(101), "");
}

TEST_F(CudaLoading, BadPtxGivesTheLog) {
  SE_EXPECT_ERROR(load("ptx", makePtx(1) + "\nnonsense"), CompileFailed, "nonsense");
  SE_EXPECT_ERROR(load("ptx", makeCubin(getArchitecture())), InvalidArgument, "binary");
}

TEST_F(CudaLoading, PtxShowsAFloatPassedForAnInteger) {
  const auto spec = MultiKernelLoaderSpec().addImage("store", "ptx", makePtx(1));
  using Wrong = Kernel<Ints, float>;
  SE_EXPECT_ERROR(device.createKernel<Wrong>(spec), SignatureMismatch, "parameter 2", "float");
}

TEST_F(CudaLoading, ACubinRunsOnlyOnItsOwnArchitecture) {
  const std::string own = makeCubin(getArchitecture());
  const std::string other = makeCubin(getArchitecture() / 10 == 8 ? 90 : 80);
  EXPECT_EQ(run(MultiKernelLoaderSpec().addImage("store", "cubin", own)), 107);
  SE_EXPECT_ERROR(load("cubin", other), Unsupported, "sm_");
  EXPECT_EQ(run(MultiKernelLoaderSpec()
                    .addImage("store", "cubin", other)
                    .addImage("store", "ptx", makePtx(1))),
            101);
  SE_EXPECT_ERROR(load("cubin", own.substr(0, own.size() / 2)), InvalidArgument, "truncated");
}

TEST_F(CudaLoading, AFatbinsKernelsHaveTheirSourceNamesAndSizes) {
  if (kernels::Kernels_cu.empty())
    GTEST_SKIP() << "nvcc is not installed";
  const auto spec = [](const char *name) {
    return MultiKernelLoaderSpec().addCUDAFatbinInMemory(name, kernels::Kernels_cu);
  };
  const Ints values = zeros(2);
  for (const char *name : {"addOne", "_Z6addOnePi"})
    stream.thenLaunch(2, 1, take(device.createKernel<Kernel<Ints>>(spec(name))), values);
  EXPECT_EQ(read(values), (std::vector{2, 2}));

  using Right = Kernel<GlobalDeviceMemory<double>, double>;
  SE_EXPECT_OK(device.createKernel<Right>(spec("physics::store<double>")));
  SE_EXPECT_ERROR(device.createKernel<Store>(spec("store<double>")), SignatureMismatch, "8 bytes");
  SE_EXPECT_ERROR(device.createKernel<Store>(spec("addOne")), SignatureMismatch, "takes 1");
  SE_EXPECT_ERROR(device.createKernel<Store>(spec("addTwo")), NotFound, "addTwo", "addOne");
}

TEST_F(CudaLoading, ADefinedNumberIgnoresTheLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
  SE_EXPECT_OK(device.compile(
      Source::cuda("static_assert((A) == 1.5); __global__ void k() {}").define("A", 1.5)));
  std::locale::global(before);
}

TEST_F(CudaLoading, ALinkedModuleHasTheFunctionsAndVariablesOfItsObjects) {
  const Object kernel = take(device.compileObject(Source::cuda(R"(
    typedef int (*Step)(int);
    __global__ void apply(Step f, int *x) { *x = f(*x); })")));
  const Object step = take(device.compileObject(Source::cuda(R"(
    namespace a { static __constant__ int addend; }
    __device__ int add(int x) { return x + a::addend; })")
                                                    .exportFunction<int(int)>("add")));
  const Module module = take(device.link({kernel, step}));
  const Ints x = zeros(1);
  stream.thenCopyH2D(std::vector{5}, take(module.getGlobal<int>("a::addend")))
      .thenLaunch(1, 1, take(module.getKernel<Kernel<DeviceFunction<int(int)>, Ints>>("apply")),
                  take(module.getFunction<int(int)>("add")), x);
  EXPECT_EQ(read(x)[0], 5);
}

} // namespace
} // namespace streamexecutor::test
