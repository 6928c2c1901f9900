#pragma once

#include "support/DeviceTest.h"

#include <streamexecutor/StreamExecutor.h>

#include <map>

namespace streamexecutor::test {

/// For tests of a device's compiler, which are skipped where it has none for these languages.
class CompilingDeviceTest : public DeviceTest {
protected:
  template <typename T> using Memory = GlobalDeviceMemory<T>;

  void SetUp() override {
    DeviceTest::SetUp();
    SE_REQUIRE_CAPABILITY(Compile);
    if (const bool cuda = compilesCuda(), openCL = isOpenCL(); !cuda && !openCL)
      GTEST_SKIP() << info().id << " compiles neither CUDA C++ nor OpenCL C";
  }

  /// Whether the plugin itself compiles and links OpenCL C, which is then the device's own
  /// language.
  bool isOpenCL() const {
    static std::map<std::string, bool> known;
    const auto [entry, isNew] = known.try_emplace(info().id);
    if (isNew && takes("opencl-c"))
      entry->second = device.compileObject(Source::openCL("int f(int x) { return x; }"))
                          .takeError()
                          .getCode() != ErrorCode::Unsupported;
    return entry->second;
  }

  /// Gives KERNEL and DEVICE their meaning in the source's language.
  static Source withKeywords(Source source, bool openCL) {
    source.define("KERNEL", openCL ? "kernel void" : "__global__ void");
    source.define("DEVICE", openCL ? "" : "__device__");
    return source;
  }
  /// C in the device's own language.
  Source makeSource(const std::string &text) const {
    return withKeywords(isOpenCL() ? Source::openCL(text) : Source::cuda(text), isOpenCL());
  }
  /// C in each language that the device takes.
  std::vector<Source> makeSources(const std::string &text) const {
    std::vector<Source> sources{makeSource(text)};
    if (isOpenCL() && compilesCuda())
      sources.push_back(withKeywords(Source::cuda(text), false));
    return sources;
  }

  /// Runs one thread of a kernel whose first parameter is its output.
  template <typename T, typename... P, typename... A>
  std::vector<T> run(const Kernel<Memory<T>, P...> &kernel, std::size_t count,
                     const A &...arguments) {
    const Memory<T> output = allocate<T>(count);
    stream.thenLaunch(1, 1, kernel, output, arguments...);
    return download(output);
  }
};

} // namespace streamexecutor::test

#define SE_REQUIRE_CUDA_CXX()                                                                      \
  if (!compilesCuda())                                                                             \
  GTEST_SKIP() << info().id << " does not compile CUDA C++"
