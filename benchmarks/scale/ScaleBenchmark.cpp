// Whether time and memory grow linearly with the number of objects, on the host platform. Each line
// compares one run at ten times the usual number with ten runs at the usual number.
#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#include <malloc.h>

#include <algorithm>

namespace {
namespace se = streamexecutor;
using namespace se::bench;
using se::dieIfError;
using se::getOrDie;

using Memory = se::GlobalDeviceMemory<unsigned>;
using Add = se::Kernel<Memory, se::GlobalDeviceMemory<const unsigned>>;

/// The objects of one run, which adds one to each of `count` totals.
class Run {
public:
  explicit Run(std::size_t count) : count_(count), totals_(allocate(count)) {
    spec_.addHostKernel("add", [](const se::HostThread &, unsigned *total, const unsigned *addend) {
      *total += *addend;
    });
    add_ = getOrDie(device_.createKernel<Add>(spec_));
    dieIfError(stream_.thenFill(totals_, 0).thenFill(one_, 1).blockHostUntilDone());
  }

  /// All the streams read one buffer and write another.
  void useStreams() {
    for (std::size_t i = 0; i < count_; ++i)
      streams_.emplace_back(getOrDie(device_.createStream()))
          .thenLaunch(1, 1, add_, total(i), one_);
    for (const se::Stream &stream : streams_)
      dieIfError(stream.blockHostUntilDone());
  }

  void useBuffers() {
    for (std::size_t i = 0; i < count_; ++i) {
      const Memory &addend = buffers_.emplace_back(allocate(1 + i % 50 * 16));
      stream_.thenFill(addend, 1).thenLaunch(1, 1, add_, total(i), addend);
    }
  }

  void useEvents() {
    se::Stream &producer = streams_.emplace_back(getOrDie(device_.createStream()));
    for (std::size_t i = 0; i < count_; ++i) {
      const se::Event &event = events_.emplace_back(getOrDie(device_.createEvent()));
      producer.thenLaunch(1, 1, add_, total(i), one_).thenRecordEvent(event);
      stream_.thenWaitEvent(event);
    }
  }

  void useKernels() {
    for (std::size_t i = 0; i < count_; ++i)
      stream_.thenLaunch(1, 1, kernels_.emplace_back(getOrDie(device_.createKernel<Add>(spec_))),
                         total(i), one_);
  }

  void useGraphSteps() {
    useGraph([&](se::Stream &s) {
      for (std::size_t i = 0; i < count_; ++i)
        s.thenLaunch(1, 1, add_, total(i), one_);
    });
  }

  void useWideGraph() { useLayers(count_ / 4); }
  void useDeepGraph() { useLayers(2); }

  /// Each step has its own buffer and a callback.
  void useGraphCallbacks() {
    for (std::size_t i = 0; i < count_; ++i)
      buffers_.push_back(allocate(1));
    useGraph([&](se::Stream &s) {
      for (std::size_t i = 0; i < count_; ++i)
        s.thenFill(buffers_[i], 1).thenLaunch(1, 1, add_, total(i), buffers_[i]).thenCallback([] {
        });
    });
  }

  /// Each step goes through its own host memory.
  void useGraphCopies() {
    for (std::size_t i = 0; i < count_; ++i)
      hostBuffers_.push_back(getOrDie(device_.allocateHostMemory<unsigned>(1)));
    useGraph([&](se::Stream &s) {
      for (std::size_t i = 0; i < count_; ++i)
        s.thenCopyD2H(one_, hostBuffers_[i]).thenCopyH2D(hostBuffers_[i], total(i));
    });
  }

  /// Waits for the work, and checks it.
  bool finish() {
    std::vector<unsigned> totals(count_);
    dieIfError(stream_.thenCopyD2H(totals_, totals).blockHostUntilDone());
    return std::ranges::all_of(totals, [](unsigned total) { return total == 1; });
  }

private:
  /// Builds, updates, draws and replays a graph.
  void useGraph(const std::function<void(se::Stream &)> &record) {
    graph_ = getOrDie(device_.createGraph(record));
    dieIfError(graph_.update(record));
    getOrDie(graph_.toGraphviz());
    stream_.thenLaunchGraph(graph_);
  }

  /// Layers of `width` branches, with a join after each.
  void useLayers(std::size_t width) {
    useGraph([&](se::Stream &s) {
      std::vector<se::Stream> branches(width);
      for (std::size_t i = 0; i < count_;) {
        for (se::Stream &branch : branches)
          branch = s.fork().thenLaunch(1, 1, add_, total(i++), one_);
        for (const se::Stream &branch : branches)
          s.thenJoin(branch);
      }
    });
  }

  Memory allocate(std::size_t count) const {
    return getOrDie(device_.allocateDeviceMemory<unsigned>(count));
  }
  se::GlobalDeviceMemorySlice<unsigned> total(std::size_t i) const {
    return totals_.asSlice().slice(i, 1);
  }

  const se::Device device_ = getOrDie(se::PlatformManager::getDevice("host"));
  se::Stream stream_ = getOrDie(device_.createStream());
  const std::size_t count_;
  const Memory totals_;
  const Memory one_ = allocate(1);
  se::MultiKernelLoaderSpec spec_;
  Add add_;
  std::vector<se::Stream> streams_;
  std::vector<Memory> buffers_;
  std::vector<se::RegisteredHostMemory<unsigned>> hostBuffers_;
  std::vector<se::Event> events_;
  std::vector<Add> kernels_;
  se::Graph graph_;
};

double getHeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void compare(Comparison &comparison, std::size_t usual, void (Run::*use)(), double bound = 1.5) {
  bool right = true;
  const auto heapFor = [&](Run &run) {
    const double before = getHeapBytes();
    (run.*use)();
    right = run.finish() && right;
    return getHeapBytes() - before;
  };
  {
    // All three stay alive, so that none is given what another has dropped.
    Run warm(usual);
    Run small(usual);
    Run large(10 * usual);
    heapFor(warm);
    const double smallBytes = heapFor(small);
    const double largeBytes = heapFor(large);
    comparison.report("heap bytes each", largeBytes / static_cast<double>(10 * usual));
    comparison.report("heap at 10x", largeBytes / smallBytes, atMost(15));
  }

  const auto runOnce = [&](std::size_t count) {
    Run run(count);
    (run.*use)();
    right = run.finish() && right;
  };
  comparison.setOperations(static_cast<double>(10 * usual));
  comparison.ours([&] { runOnce(10 * usual); });
  comparison.baseline(
      std::to_string(usual) + " at a time",
      [&] {
        for (int i = 0; i < 10; ++i)
          runOnce(usual);
      },
      timeAtMost(bound));
  comparison.check([&] { return right; });
  comparison.run();
}

SE_COMPARISON("scale/streams", comparison) { compare(comparison, 64, &Run::useStreams); }
SE_COMPARISON("scale/buffers", comparison) { compare(comparison, 1000, &Run::useBuffers); }
SE_COMPARISON("scale/events", comparison) { compare(comparison, 1000, &Run::useEvents); }
SE_COMPARISON("scale/kernels", comparison) { compare(comparison, 1000, &Run::useKernels); }
SE_COMPARISON("scale/graph-steps", comparison) {
  compare(comparison, 1000, &Run::useGraphSteps, 1.3);
}
SE_COMPARISON("scale/graph-wide", comparison) {
  compare(comparison, 1000, &Run::useWideGraph, 1.3);
}
SE_COMPARISON("scale/graph-deep", comparison) {
  compare(comparison, 1000, &Run::useDeepGraph, 1.3);
}
SE_COMPARISON("scale/graph-callbacks", comparison) {
  compare(comparison, 1000, &Run::useGraphCallbacks, 1.3);
}
SE_COMPARISON("scale/graph-copies", comparison) {
  compare(comparison, 1000, &Run::useGraphCopies, 1.3);
}

} // namespace
