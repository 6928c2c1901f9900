// The library as a long-running service uses it, on the host platform: while one request stalls,
// fails or is forgotten, the others must cost what they always do.
#include "support/Comparison.h"

#include <streamexecutor/Array.h>
#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <fstream>
#include <future>

namespace {
namespace se = streamexecutor;
using namespace se::bench;
using se::dieIfError;
using se::getOrDie;

using Memory = se::GlobalDeviceMemory<unsigned>;
using Array = se::DeviceArray<unsigned>;
using Add = se::Kernel<Memory, se::GlobalDeviceMemory<const unsigned>>;

/// Keeps a stream waiting while it lives, in a callback or in a kernel.
class Stall {
public:
  enum class In { Callback, Kernel };
  Stall(se::Stream &stream, In where) {
    const auto wait = [ended = end_.get_future().share()] { ended.wait(); };
    if (where == In::Callback)
      stream.thenCallback(wait);
    else
      stream.thenLaunch(1, 1,
                        getOrDie(stream.getDevice().createKernel<se::Kernel<>>(
                            se::MultiKernelLoaderSpec().addHostKernel(
                                "stall", [wait](const se::HostThread &) { wait(); }))));
  }
  ~Stall() { end_.set_value(); }

private:
  std::promise<void> end_;
};

/// Each case adds one to each of `count` totals.
class Service {
public:
  explicit Service(std::size_t count) : count_(count), totals_(allocate(count)) {
    spec_.addHostKernel("add", [](const se::HostThread &, unsigned *total, const unsigned *addend) {
      *total += *addend;
    });
    add_ = getOrDie(device_.createKernel<Add>(spec_));
    dieIfError(stream_.thenFill(totals_, 0).thenFill(one_, 1).blockHostUntilDone());
  }

  /// Uploads, while earlier downloads are pending.
  void copyBehindACallback() {
    std::vector<unsigned> ones(count_);
    const Stall stall(stream_, Stall::In::Callback);
    downloads_.resize(count_);
    std::ranges::fill(ones, 1);
    for (std::size_t i = 0; i < count_; ++i)
      stream_.thenCopyH2D(&ones[i], total(i), 1).thenCopyD2H(one_, &downloads_[i], 1);
  }

  /// Drops blocks that cannot be reused yet, with the pool over its budget.
  void allocateBehindACallback() {
    const Stall stall(stream_, Stall::In::Callback);
    overdrawThePool();
    for (std::size_t i = 0; i < count_; ++i) {
      const Memory addend = allocate(64);
      stream_.thenFill(addend, 1).thenLaunch(1, 1, add_, total(i), addend);
    }
  }

  void forgetStreams() {
    for (std::size_t i = 0; i < count_; ++i)
      getOrDie(device_.createStream()).thenLaunch(1, 1, add_, total(i), one_);
  }

  void forgetHostBuffers() {
    for (std::size_t i = 0; i < count_; ++i) {
      const auto buffer = getOrDie(device_.allocateHostMemory<unsigned>(1 << 16));
      *buffer.getPointer() = 1;
      stream_.thenCopyH2D(buffer, total(i), 1);
    }
  }

  void remakeCodeBesideACallback() {
    se::Stream other = getOrDie(device_.createStream());
    const Stall stall(other, Stall::In::Callback);
    for (std::size_t i = 0; i < count_; ++i) {
      const Add add = getOrDie(device_.createKernel<Add>(spec_));
      stream_.thenLaunchGraph(getOrDie(
          device_.createGraph([&](se::Stream &s) { s.thenLaunch(1, 1, add, total(i), one_); })));
    }
  }

  /// Each request has its own stream and reads a shared array. One in ten first makes a mistake.
  void serveRequests() {
    const Array weights = getOrDie(Array::fromHost(stream_, std::vector{1U}));
    std::vector<unsigned> results(count_);
    for (std::size_t i = 0; i < count_; ++i)
      results[i] = serve(weights, i);
    stream_.thenCopyH2D(results, totals_);
  }
  /// One if the request ended as it should.
  unsigned serve(const Array &weights, std::size_t number) const {
    se::Stream stream = getOrDie(device_.createStream());
    const Array result = getOrDie(Array::zeros(stream, 1));
    const bool fails = number % 10 == 0;
    if (fails)
      stream.thenCopyH2D(std::vector{1U, 2U}, result);
    const auto values = (stream.thenLaunch(1, 1, add_, result, weights), result.toHost());
    return fails ? !values : values && (*values)[0] == 1;
  }

  /// The time of `count` small allocations on an idle stream.
  Seconds allocateSmall(bool besideABusyStream) {
    dieIfError(device_.trimMemory());
    std::optional<Stall> stall;
    if (besideABusyStream) {
      stall.emplace(stream_, Stall::In::Kernel);
      overdrawThePool();
    }
    se::Stream idle = getOrDie(device_.createStream());
    std::vector<Memory> blocks(count_);
    const Seconds time = measure([&] {
      for (Memory &block : blocks)
        block = getOrDie(idle.allocate<unsigned>(64));
    });
    for (std::size_t i = 0; i < count_; ++i)
      idle.thenFill(blocks[i], 1).thenLaunch(1, 1, add_, total(i), blocks[i]);
    return time;
  }

  /// Waits for the work, checks it, and frees what it left.
  bool finish() {
    std::vector<unsigned> totals(count_);
    dieIfError(stream_.blockHostUntilDone());
    dieIfError(device_.synchronousCopyD2H(totals_, totals));
    dieIfError(device_.trimMemory());
    const auto isOne = [](unsigned value) { return value == 1; };
    return std::ranges::all_of(totals, isOne) && std::ranges::all_of(downloads_, isOne);
  }

private:
  Memory allocate(std::size_t count) const {
    return getOrDie(device_.allocateDeviceMemory<unsigned>(count));
  }
  se::GlobalDeviceMemorySlice<unsigned> total(std::size_t i) const {
    return totals_.asSlice().slice(i, 1);
  }
  /// Drops three times the peak in use, all of which the stream still needs.
  void overdrawThePool() {
    for (int i = 0; i < 3; ++i)
      stream_.thenFill(allocate(8 << 20).asSlice().slice(0, 1), 1);
  }

  const se::Device device_ = getOrDie(se::PlatformManager::getDevice("host"));
  se::Stream stream_ = getOrDie(device_.createStream());
  const std::size_t count_;
  const Memory totals_;
  const Memory one_ = allocate(1);
  se::MultiKernelLoaderSpec spec_;
  Add add_;
  std::vector<unsigned> downloads_;
};

/// Compares one run at ten times the usual number with ten runs at the usual number.
void compareGrowth(Comparison &comparison, std::size_t usual, void (Service::*use)()) {
  bool right = true;
  const auto run = [&](std::size_t count) {
    Service service(count);
    (service.*use)();
    right = service.finish() && right;
  };
  comparison.setOperations(static_cast<double>(10 * usual));
  comparison.ours([&] { run(10 * usual); });
  comparison.baseline(
      std::to_string(usual) + " at a time",
      [&] {
        for (int i = 0; i < 10; ++i)
          run(usual);
      },
      timeAtMost(1.3));
  comparison.check([&] { return right; });
  comparison.run();
}

SE_COMPARISON("service/pending-copies", c) {
  compareGrowth(c, 3000, &Service::copyBehindACallback);
}
SE_COMPARISON("service/pending-blocks", c) {
  compareGrowth(c, 2000, &Service::allocateBehindACallback);
}
SE_COMPARISON("service/dropped-streams", c) { compareGrowth(c, 1000, &Service::forgetStreams); }
SE_COMPARISON("service/dropped-host-buffers", c) {
  compareGrowth(c, 1000, &Service::forgetHostBuffers);
}
SE_COMPARISON("service/dropped-code", c) {
  compareGrowth(c, 1000, &Service::remakeCodeBesideACallback);
}
SE_COMPARISON("service/failing-requests", c) { compareGrowth(c, 500, &Service::serveRequests); }

SE_COMPARISON("service/small-allocation", comparison) {
  constexpr std::size_t count = 2000;
  bool right = true;
  const auto run = [&](bool besideABusyStream) {
    Service service(count);
    const Seconds time = service.allocateSmall(besideABusyStream);
    right = service.finish() && right;
    return time;
  };
  comparison.setOperations(count);
  comparison.setMinimumRounds(15);
  comparison.ours([&] { return run(true); });
  comparison.baseline(
      "alone", [&] { return run(false); }, timeAtMost(2));
  comparison.check([&] { return right; });
  comparison.run();
}

/// A number from the kernel's account of this process.
double readStatus(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (double value = 0; word == field && status >> value)
      return value;
  return 0;
}

SE_COMPARISON("service/million-requests", comparison) {
  const Service service(1);
  se::Stream owner = getOrDie(getOrDie(se::PlatformManager::getDevice("host")).createStream());
  const Array weights = getOrDie(Array::fromHost(owner, std::vector{1U}));
  std::size_t right = 0;
  struct Peak {
    double mebibytes = 0;
    double threads = 0;
  };
  const auto getPeakOver = [&](std::size_t requests) {
    Peak peak;
    for (std::size_t i = 0; i < requests; ++i) {
      right += service.serve(weights, i);
      if (i % 1000 == 999) {
        owner.thenFill(weights, 1);
        peak = {std::max(peak.mebibytes, readStatus("VmRSS:") / 1024),
                std::max(peak.threads, readStatus("Threads:"))};
      }
    }
    return peak;
  };
  const Peak early = getPeakOver(100'000);
  const Peak late = getPeakOver(900'000);
  if (right != 1'000'000 || owner.blockHostUntilDone())
    return comparison.fail("a request or the weights' writer ended otherwise than it should");
  comparison.report("MiB gained after the first 100,000", late.mebibytes - early.mebibytes,
                    atMost(1));
  comparison.report("threads gained", late.threads - early.threads, atMost(2));
  comparison.report("most threads", late.threads);
}

} // namespace
