// Our kernel makes a matrix, and CLBlast multiplies a column of it by it, on the same queue.
#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/interop/OpenCL.h>

#include <clblast_c.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
namespace opencl = se::interop::opencl;
using Rows = se::Kernel<se::GlobalDeviceMemory<float>, int>;

constexpr const char *source = R"(
kernel void rows(global float *a, int n) {
  int i = get_global_id(0);
  if (i < n * n)
    a[i] = i % n + 1;
})";

int main() {
  constexpr int n = 32;
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = getOrDie(device.createStream());
  const se::Module module = getOrDie(device.compile(se::Source::openCL(source)));
  const auto a = getOrDie(device.allocateDeviceMemory<float>(n * n));
  const auto product = getOrDie(device.allocateDeviceMemory<float>(n));

  cl_command_queue queue = getOrDie(opencl::getQueue(stream));
  const opencl::Buffer in = getOrDie(opencl::getBuffer(a));
  const opencl::Buffer out = getOrDie(opencl::getBuffer(product));
  const std::size_t inAt = in.byteOffset / sizeof(float);

  stream.thenLaunchFor(n * n, getOrDie(module.getKernel<Rows>("rows")), a, n).thenFill(product, 0);
  const CLBlastStatusCode status = CLBlastSgemv(
      CLBlastLayoutColMajor, CLBlastTransposeNo, n, n, 1, in.memory, inAt, n, in.memory, inAt, 1, 0,
      out.memory, out.byteOffset / sizeof(float), 1, &queue, nullptr);
  std::vector<float> result(n);
  dieIfError(stream.thenCopyD2H(product, result).blockHostUntilDone());

  constexpr int columnSum = n * (n + 1) / 2;
  bool right = status == CLBlastSuccess;
  for (int i = 0; i < n; ++i)
    right = right && result[i] == static_cast<float>((i + 1) * columnSum);
  std::puts(right ? "the product is right" : "WRONG PRODUCT");
  return right ? 0 : 1;
}
