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

/// How many sets of x, y and n the launches take in turn. With two, no argument stays the same.
enum Sets { OnlyOneArgumentChanges = 1, EveryArgumentChanges = 2 };

using Values = std::array<int, count>;

Values filledWith(int value) {
  Values values;
  values.fill(value);
  return values;
}

bool addUpTo(const std::array<Values, 2> &ys, int rounds) {
  for (int i = 0; i < count; ++i)
    if (ys[0][i] + ys[1][i] != rounds * sumOfRound)
      return false;
  return true;
}

class OurSide {
public:
  OurSide(const Device &device, Sets sets)
      : stream(getOrDie(device.createStream())), mask_(sets - 1),
        kernel_(getOrDie(getOrDie(device.compile(Source::openCL(text))).getKernel<Axpy>("axpy"))) {
    for (int set = 0; set < 2; ++set) {
      x_[set] = getOrDie(device.allocateDeviceMemory<int>(count));
      y_[set] = getOrDie(device.allocateDeviceMemory<int>(count));
      stream.thenFill(x_[set], 1).thenFill(y_[set], 0);
    }
  }

  void queueRound(Stream &on) const {
    for (int i = 0; i < launches; ++i)
      on.thenLaunch(count, 1, kernel_, i, x_[i & mask_], y_[i & mask_], count + (i & mask_));
  }
  void finishRound() {
    dieIfError(stream.blockHostUntilDone());
    ++rounds_;
  }
  bool isRight() {
    std::array<Values, 2> ys{};
    dieIfError(stream.thenCopyD2H(y_[0], ys[0]).thenCopyD2H(y_[1], ys[1]).blockHostUntilDone());
    return addUpTo(ys, rounds_);
  }

  Stream stream;

private:
  using Axpy = Kernel<int, GlobalDeviceMemory<const int>, GlobalDeviceMemory<int>, int>;
  int mask_;
  Axpy kernel_;
  std::array<GlobalDeviceMemory<int>, 2> x_;
  std::array<GlobalDeviceMemory<int>, 2> y_;
  int rounds_ = 0;
};

/// With the same kind of memory as the library uses.
class RawSide {
public:
  RawSide(const RawDevice &raw, Sets sets)
      : raw_(raw), svm_(raw.device.getInfo().has(Capability::DevicePointers)), mask_(sets - 1),
        kernel_(clCreateKernel(raw.build(text), "axpy", nullptr)), x_{upload(1), upload(1)},
        y_{upload(0), upload(0)} {}

  void queueRound() const {
    const std::size_t size = count;
    for (int i = 0; i < launches; ++i) {
      const int n = count + (i & mask_);
      cl_int status = clSetKernelArg(kernel_, 0, sizeof i, &i);
      status |= setMemory(1, x_[i & mask_]);
      status |= setMemory(2, y_[i & mask_]);
      status |= clSetKernelArg(kernel_, 3, sizeof n, &n);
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
  bool isRight() const { return addUpTo({download(y_[0]), download(y_[1])}, rounds_); }

private:
  Values download(void *memory) const {
    Values y{};
    require(svm_
                ? clEnqueueSVMMemcpy(raw_.queue, CL_TRUE, &y, memory, sizeof y, 0, nullptr, nullptr)
                : clEnqueueReadBuffer(raw_.queue, static_cast<cl_mem>(memory), CL_TRUE, 0, sizeof y,
                                      &y, 0, nullptr, nullptr));
    return y;
  }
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
  int mask_;
  cl_kernel kernel_;
  std::array<void *, 2> x_;
  std::array<void *, 2> y_;
  int rounds_ = 0;
};

// A round's time includes the wait for it.
void compareLaunches(Comparison &comparison, Sets sets) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  OurSide ours(raw->device, sets);
  RawSide theirs(*raw, sets);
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

SE_COMPARISON("opencl/launch-one-new", comparison) {
  compareLaunches(comparison, OnlyOneArgumentChanges);
}
SE_COMPARISON("opencl/launch-all-new", comparison) {
  compareLaunches(comparison, EveryArgumentChanges);
}

SE_COMPARISON("opencl/graph", comparison) {
  const RawDevice *raw = RawDevice::get(comparison);
  if (!raw)
    return;
  OurSide ours(raw->device, EveryArgumentChanges);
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
