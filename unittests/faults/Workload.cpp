#include "Workload.h"

#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/detail/Testing.h>

#include <algorithm>
#include <thread>

struct Step {
  std::uint32_t amount;
};
SE_STRUCT(Step, amount);

#define TRY(...)                                                                                   \
  if (Error error = (__VA_ARGS__))                                                                 \
  return error
#define TAKE(name, ...)                                                                            \
  auto name##Result = (__VA_ARGS__);                                                               \
  TRY(name##Result.takeError());                                                                   \
  auto &name = *name##Result

namespace streamexecutor::test {
namespace {

/// Waits for a stream however the scope is left, since its work uses the workload's memory.
struct Drain {
  ~Drain() { consumeError(stream.blockHostUntilDone()); }
  const Stream &stream;
};

constexpr std::size_t few = 64;

} // namespace

Workload::Workload(const Device &device)
    : device_(device), other_(take(PlatformManager::getDevice("host"))),
      spec_(getSuiteSpec(device, "affine")) {
  kernels_ = Source::cuda(R"(
    struct Step { unsigned amount; };
    __device__ unsigned bias;
    __device__ unsigned twice(unsigned);
    __device__ unsigned next(unsigned x) { return x + 1; }
    extern "C" __global__ void apply(unsigned *out, unsigned (*f)(unsigned), Step step) {
      *out = f(twice(bias)) + step.amount;
    })");
  kernels_.exportFunction<Word(Word)>("next");
  library_ = Source::cuda("__device__ unsigned twice(unsigned x) { return 2 * x; }");
}

void Workload::changeSource() {
  static int changes = 0;
  kernels_.define("CHANGE_" + std::to_string(++changes));
}

Error Workload::runCopies(Stream &stream) {
  TAKE(memory, stream.allocate<Word>(input_.size()));
  TAKE(copy, device_.allocateDeviceMemory<Word>(input_.size()));
  TAKE(abroad, other_.allocateDeviceMemory<Word>(few));
  TAKE(odd, device_.allocateDeviceMemory<Odd>(20'000));
  TRY(memory.getDevicePointer().takeError());
  const Drain drain{stream};
  std::ranges::fill(output_, 0);
  stream.thenCopyH2D(input_, memory).thenCopyD2D(memory, copy).thenCopyD2H(copy, output_);
  TRY(stream.blockHostUntilDone());
  if (output_ != input_)
    return wrong_;

  stream.thenFill(copy, 7).thenFill(odd, Odd{{1, 2, 3}}).thenCopyH2D(input_, copy, 2);
  stream.thenCopyD2D(memory, copy.asSlice().slice(2),
                     CopyRegion{.width = 1, .height = 2, .source = {8}});
  TRY(stream.thenCopyD2D(copy, abroad, few).thenCopyD2H(copy, output_, 5).blockHostUntilDone());
  TRY(other_.synchronousCopyD2H(abroad, output_.data() + 5, 5));
  const std::array<Word, 5> expected{input_[0], input_[1], input_[0], input_[8], 7};
  Odd last{};
  TRY(device_.synchronousCopyD2H(odd.asSlice().slice(19'999), &last, 1));
  const bool right = std::equal(expected.begin(), expected.end(), output_.begin()) &&
                     std::equal(expected.begin(), expected.end(), output_.begin() + 5);
  return right && last.bytes[2] == 3 ? Error::success() : wrong_;
}

Error Workload::runOrdering(Stream &stream, const Affine &affine) {
  TAKE(second, device_.createStream());
  TAKE(start, device_.createEvent());
  TAKE(end, device_.createEvent());
  TAKE(memory, device_.allocateDeviceMemory<Word>(few));
  TAKE(host, device_.registerHostMemory(registered_));
  detail::holdInPlugin(second);
  const Drain drain{stream};
  const Drain drainSecond{second};
  stream.thenFill(memory, 1).thenRecordEvent(start);
  second.thenWaitEvent(start).thenCallback([] {});
  second.thenLaunchFor(few, affine, memory, memory, 2, 1, few).thenRecordEvent(end);
  stream.thenCallback([] {}).thenWaitEvent(end);
  stream.thenLaunchFor(few, affine, memory, memory, 3, 0, few).thenCopyD2H(memory, host);
  TRY(second.getStatus());
  TRY(end.elapsedSince(start).takeError());
  for (bool done = false; !done; std::this_thread::yield()) {
    TAKE(now, stream.query());
    done = now;
  }
  TRY(second.blockHostUntilDone());
  return registered_.back() == 9 ? Error::success() : wrong_;
}

Error Workload::runGraph(Stream &stream, const Affine &affine) {
  TAKE(memory, device_.allocateDeviceMemory<Word>(few));
  TAKE(host, device_.allocateHostMemory<Word>(few));
  Word seed = 1;
  const auto steps = [&](Stream &s) {
    Stream branch = s.thenFill(memory, seed).fork();
    branch.thenLaunchFor(few, affine, memory, memory, 5, 0, few);
    s.thenJoin(branch).thenCallback([] {}).thenCopyD2H(memory, host);
  };
  TAKE(graph, device_.createGraph(std::ref(steps)));
  stream.thenLaunchGraph(graph);
  seed = 2;
  TRY(graph.update(std::ref(steps)));
  TRY(graph.toGraphviz().takeError());
  TRY(stream.thenLaunchGraph(graph).blockHostUntilDone());
  return host.getPointer()[few - 1] == 10 ? Error::success() : wrong_;
}

Error Workload::runRecovery() {
  TAKE(stream, device_.createStream());
  const Error cleared = stream.thenCallback([this] { return planned_; }).reset();
  if (cleared.getCode() != ErrorCode::NotFound)
    return cleared ? cleared : wrong_;
  return stream.blockHostUntilDone();
}

Error Workload::runStreams() {
  TAKE(stream, device_.createStream());
  TAKE(affine, device_.createKernel<Affine>(spec_));
  TRY(runCopies(stream));
  TRY(runOrdering(stream, affine));
  TRY(runGraph(stream, affine));
  TRY(runRecovery());
  return device_.trimMemory();
}

Error Workload::runSource() {
  TAKE(main, device_.compileObject(kernels_));
  TAKE(library, device_.compileObject(library_));
  TAKE(module, device_.link({main, library}));
  using Apply = Kernel<GlobalDeviceMemory<Word>, FunctionPointer<Word(Word)>, Step>;
  TAKE(apply, module.getKernel<Apply>("apply"));
  TAKE(bias, module.getGlobal<Word>("bias"));
  TAKE(next, module.getFunction<Word(Word)>("next"));
  TAKE(stream, device_.createStream());
  TAKE(memory, stream.allocate<Word>(1));
  stream.thenFill(bias, 10).thenLaunch(1, 1, apply, memory, next, Step{100});
  TRY(stream.thenCopyD2H(memory, output_, 1).blockHostUntilDone());
  return output_[0] == 121 ? Error::success() : wrong_;
}

} // namespace streamexecutor::test
