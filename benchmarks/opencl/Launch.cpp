// Launches and graph replay. Set SE_OPENCL_MEMORY=buffers to measure buffers in place of SVM.
#include "RawDevice.h"

#include <array>

namespace streamexecutor::bench {
namespace {

constexpr int count = 32;
constexpr int launches = 500;
constexpr const char *text = R"(
kernel void axpy(int a, global const int *x, global int *y, int n) {
  if (get_global_id(0) < n)
    y[get_global_id(0)] += a * x[get_global_id(0)];
})";
/// Launch i has a = i, and every x is 1.
constexpr int sumOfRound = launches * (launches - 1) / 2;

using Values = std::array<int, count>;

Values filledWith(int value) {
  Values values;
  values.fill(value);
  return values;
}

class OurSide {
public:
  explicit OurSide(const Device &device)
      : stream(getOrDie(device.createStream())),
        kernel_(getOrDie(getOrDie(device.compile(Source::openCL(text))).getKernel<Axpy>("axpy"))),
        x_(getOrDie(device.allocateDeviceMemory<int>(count))),
        y_(getOrDie(device.allocateDeviceMemory<int>(count))) {
    stream.thenFill(x_, 1).thenFill(y_, 0);
  }

  void queueRound(Stream &on) const {
    for (int i = 0; i < launches; ++i)
      on.thenLaunch(count, 1, kernel_, i, x_, y_, count);
  }
  void finishRound() {
    dieIfError(stream.blockHostUntilDone());
    ++rounds_;
  }
  bool isRight() {
    Values y{};
    dieIfError(stream.thenCopyD2H(y_, y).blockHostUntilDone());
    return y == filledWith(rounds_ * sumOfRound);
  }

  Stream stream;

private:
  using Axpy = Kernel<int, GlobalDeviceMemory<const int>, GlobalDeviceMemory<int>, int>;
  Axpy kernel_;
  GlobalDeviceMemory<int> x_;
  GlobalDeviceMemory<int> y_;
  int rounds_ = 0;
};

/// With the same kind of memory as the library uses.
class RawSide {
public:
  explicit RawSide(const RawDevice &raw)
      : raw_(raw), svm_(raw.device.getInfo().has(Capability::DevicePointers)),
        kernel_(clCreateKernel(raw.build(text), "axpy", nullptr)), x_(upload(1)), y_(upload(0)) {}

  void queueRound() const {
    const std::size_t size = count;
    for (int i = 0; i < launches; ++i) {
      cl_int status = clSetKernelArg(kernel_, 0, sizeof i, &i);
      status |= setMemory(1, x_);
      status |= setMemory(2, y_);
      status |= clSetKernelArg(kernel_, 3, sizeof count, &count);
      status |= clEnqueueNDRangeKernel(raw_.queue, kernel_, 1, nullptr, &size, &size, 0, nullptr,
                                       nullptr);
      if (status != CL_SUCCESS)
        require(status);
    }
  }
  void finishRound() {
    require(clFinish(raw_.queue));
    ++rounds_;
  }
  bool isRight() const {
    Values y{};
    require(svm_ ? clEnqueueSVMMemcpy(raw_.queue, CL_TRUE, &y, y_, sizeof y, 0, nullptr, nullptr)
                 : clEnqueueReadBuffer(raw_.queue, static_cast<cl_mem>(y_), CL_TRUE, 0, sizeof y,
                                       &y, 0, nullptr, nullptr));
    return y == filledWith(rounds_ * sumOfRound);
  }

private:
  void *upload(int value) const {
    Values values = filledWith(value);
    if (!svm_)
      return clCreateBuffer(raw_.context, CL_MEM_COPY_HOST_PTR, sizeof values, &values, nullptr);
    void *memory = clSVMAlloc(raw_.context, CL_MEM_READ_WRITE, sizeof values, 0);
    require(clEnqueueSVMMemcpy(raw_.queue, CL_TRUE, memory, &values, sizeof values, 0, nullptr,
                               nullptr));
    return memory;
  }
  cl_int setMemory(cl_uint index, void *memory) const {
    return svm_ ? clSetKernelArgSVMPointer(kernel_, index, memory)
                : clSetKernelArg(kernel_, index, sizeof memory, &memory);
  }

  const RawDevice &raw_;
  bool svm_;
  cl_kernel kernel_;
  void *x_;
  void *y_;
  int rounds_ = 0;
};

// A round's time includes the wait for it.
SE_COMPARISON("opencl/launch", comparison) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  OurSide ours(raw->device);
  RawSide theirs(*raw);
  comparison.setOperations(launches);
  comparison.ours([&] {
    ours.queueRound(ours.stream);
    ours.finishRound();
  });
  comparison.baseline(
      "clSetKernelArg and enqueue",
      [&] {
        theirs.queueRound();
        theirs.finishRound();
      },
      timeAtMost(1.03));
  comparison.check([&] { return ours.isRight() && theirs.isRight(); });
  comparison.run();
}

SE_COMPARISON("opencl/graph", comparison) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  OurSide ours(raw->device);
  const Graph graph = getOrDie(raw->device.createGraph([&](Stream &s) { ours.queueRound(s); }));
  comparison.setOperations(launches);
  comparison.ours([&] {
    ours.stream.thenLaunchGraph(graph);
    ours.finishRound();
  });
  comparison.baseline(
      "eager",
      [&] {
        ours.queueRound(ours.stream);
        ours.finishRound();
      },
      timeAtMost(1.0));
  comparison.check([&] { return ours.isRight(); });
  comparison.run();
}

} // namespace
} // namespace streamexecutor::bench
