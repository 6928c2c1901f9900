// A whole platform, written to be copied. Its two devices keep memory on the heap, give each stream
// a thread, and run host-function kernels. Replace those three things with your driver's calls.
//
// The core has checked every argument, and keeps alive whatever queued work needs.
#include <streamexecutor/plugin/Plugin.h>

#include <chrono>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace {

namespace plugin = streamexecutor::plugin;
using streamexecutor::Error;
using streamexecutor::ErrorCode;
using streamexecutor::Expected;
using streamexecutor::make_error;
using Clock = std::chrono::steady_clock;

/// A point in a stream: its status there, and when it got there.
struct Mark {
  Error status;
  Clock::time_point time;
};

/// Runs tasks in order. After one fails, it skips work but still passes marks and waits.
class Stream final : public plugin::PlatformStream {
public:
  ~Stream() override {
    push(nullptr);
    thread_.join();
  }

  Error run(std::function<Error()> work) {
    push([work = std::move(work)](Error &status) {
      if (!status)
        status = work();
    });
    return Error::success();
  }

  std::shared_future<Mark> mark() {
    auto reached = std::make_shared<std::promise<Mark>>();
    auto future = reached->get_future().share();
    push([reached](Error &status) { reached->set_value({status, Clock::now()}); });
    return future;
  }

  void waitFor(const std::shared_future<Mark> &mark) {
    push([mark](Error &status) {
      const Error &theirs = mark.get().status;
      if (!status)
        status = theirs;
    });
  }

  void forgetError() {
    push([](Error &status) { status = Error::success(); });
  }

private:
  using Task = std::function<void(Error &status)>; ///< An empty one ends the thread.

  void push(Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    ready_.notify_one();
  }

  Task pop() {
    std::unique_lock lock(mutex_);
    ready_.wait(lock, [&] { return !tasks_.empty(); });
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::deque<Task> tasks_;
  std::thread thread_{[this] {
    Error status;
    while (const Task task = pop())
      task(status);
  }};
};

/// A wait copies `latest`, so recording again, or destroying the event, does not disturb it.
struct Event final : plugin::PlatformEvent {
  std::shared_future<Mark> latest;
};

struct Hold final : plugin::PlatformHold {
  ~Hold() override { released.set_value({}); }
  std::promise<Mark> released;
};

struct Kernel final : plugin::PlatformKernel {
  SeHostFunction function{};
};

/// A "host-function" module is one kernel, and owns that kernel's context.
struct Module final : plugin::PlatformModule {
  ~Module() override { kernel.function.destroy(kernel.function.context); }
  Kernel kernel;
};

/// An SeMemory * is whatever the plugin likes. Here it is the address itself.
std::byte *at(SeMemory *memory, std::uint64_t offset) {
  return reinterpret_cast<std::byte *>(memory) + offset;
}

/// A launch with its own copy of each argument: the caller's are gone once `launch` returns.
class Launch {
public:
  explicit Launch(const SeLaunch &launch)
      : function_(plugin::getLaunchedKernel<Kernel>(launch).function),
        sizes_(launch.sizes, launch.sizes + launch.argumentCount),
        kinds_(launch.kinds, launch.kinds + launch.argumentCount), copies_(launch.argumentCount),
        addresses_(launch.argumentCount) {
    for (std::uint32_t i = 0; i < launch.argumentCount; ++i) {
      if (kinds_[i] == SE_ARGUMENT_SHARED)
        continue; // Only a size.
      const void *source = launch.addresses[i];
      std::byte *pointer = nullptr;
      if (kinds_[i] == SE_ARGUMENT_MEMORY) {
        pointer = at(*static_cast<SeMemory *const *>(source), launch.offsets[i]);
        source = &pointer;
      }
      copies_[i].resize(sizes_[i] / sizeof(Line) + 1);
      addresses_[i] = std::memcpy(copies_[i].data(), source, sizes_[i]);
    }
    call_.size = SE_HOST_CALL_SIZE;
    call_.argumentCount = launch.argumentCount;
    call_.addresses = addresses_.data();
    call_.sizes = sizes_.data();
    call_.kinds = kinds_.data();
    std::copy_n(launch.block, 3, call_.block);
    std::copy_n(launch.grid, 3, call_.grid);
    call_.blockCount = std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
  }

  Error run() {
    std::array<char, 1024> message{};
    call_.message = message.data();
    call_.messageCapacity = message.size();
    const SeStatus status = function_.invoke(function_.context, &call_);
    return status == SE_OK ? Error::success() : make_error(ErrorCode{status}, message.data());
  }

private:
  struct alignas(64) Line { // The most that an argument needs.
    std::byte bytes[64];
  };

  SeHostFunction function_;
  std::vector<std::uint64_t> sizes_;
  std::vector<std::uint8_t> kinds_;
  std::vector<std::vector<Line>> copies_;
  std::vector<const void *> addresses_;
  SeHostCall call_{};
};

class Device final : public plugin::PlatformDevice {
public:
  explicit Device(std::uint32_t index) : index_(index) {}

  plugin::DeviceDescription getInfo() override {
    plugin::DeviceDescription info;
    info.name = "Example device " + std::to_string(index_);
    info.formats = {"host-function"};
    info.capabilities = SE_CAN_USE_DOUBLE | SE_CAN_TIME_EVENTS;
    info.totalMemoryBytes = std::uint64_t{1} << 30;
    return info;
  }

  // An exception becomes the call's error, and std::bad_alloc becomes OutOfMemory.
  Expected<SeMemory *> allocate(std::uint64_t bytes) override {
    return static_cast<SeMemory *>(::operator new(bytes, alignment));
  }
  void free(SeMemory *memory) override { ::operator delete(memory, alignment); }

  Expected<std::unique_ptr<plugin::PlatformStream>> createStream(std::uint32_t) override {
    return std::make_unique<Stream>();
  }
  Error blockHostUntilDone(plugin::PlatformStream &stream) override {
    return of(stream).mark().get().status;
  }
  Error resetStream(plugin::PlatformStream &stream) override {
    of(stream).forgetError();
    return Error::success();
  }

  Error copyH2D(plugin::PlatformStream &stream, const void *source, SeMemory *destination,
                std::uint64_t destinationOffset, std::uint64_t bytes) override {
    return copy(stream, source, at(destination, destinationOffset), bytes);
  }
  Error copyD2H(plugin::PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                void *destination, std::uint64_t bytes) override {
    return copy(stream, at(source, sourceOffset), destination, bytes);
  }
  Error copyD2D(plugin::PlatformStream &stream, SeMemory *source, std::uint64_t sourceOffset,
                SeMemory *destination, std::uint64_t destinationOffset,
                std::uint64_t bytes) override {
    return copy(stream, at(source, sourceOffset), at(destination, destinationOffset), bytes);
  }

  Expected<std::unique_ptr<plugin::PlatformEvent>> createEvent(bool /*timed*/) override {
    return std::make_unique<Event>();
  }
  Error recordEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) override {
    latest(event) = of(stream).mark();
    return Error::success();
  }
  Error waitEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) override {
    of(stream).waitFor(latest(event));
    return Error::success();
  }
  Expected<bool> queryEvent(plugin::PlatformEvent &event) override {
    if (latest(event).wait_for(Clock::duration::zero()) != std::future_status::ready)
      return false;
    if (const Error &error = latest(event).get().status)
      return error;
    return true;
  }
  // Optional. The core calls it because getInfo has SE_CAN_TIME_EVENTS.
  Expected<std::int64_t> getElapsed(plugin::PlatformEvent &start,
                                    plugin::PlatformEvent &end) override {
    return std::chrono::nanoseconds(latest(end).get().time - latest(start).get().time).count();
  }

  Expected<std::unique_ptr<plugin::PlatformHold>>
  holdStream(plugin::PlatformStream &stream) override {
    auto hold = std::make_unique<Hold>();
    of(stream).waitFor(hold->released.get_future());
    return hold;
  }

  // The core passes only the formats that getInfo lists.
  Expected<std::unique_ptr<plugin::PlatformModule>>
  loadModule(std::string_view /*format*/, std::span<const std::byte> code) override {
    if (code.size() < sizeof(SeHostFunction))
      return make_error(ErrorCode::InvalidArgument, "the code is too short for an SeHostFunction");
    auto module = std::make_unique<Module>();
    std::memcpy(&module->kernel.function, code.data(), sizeof(SeHostFunction));
    return module;
  }
  Expected<plugin::PlatformKernel *> getKernel(plugin::PlatformModule &module,
                                               std::string_view /*name*/) override {
    return &static_cast<Module &>(module).kernel;
  }
  Error launch(plugin::PlatformStream &stream, const SeLaunch &launch) override {
    return of(stream).run([copy = std::make_shared<Launch>(launch)] { return copy->run(); });
  }

private:
  static constexpr std::align_val_t alignment{256};

  static Stream &of(plugin::PlatformStream &stream) { return static_cast<Stream &>(stream); }
  static std::shared_future<Mark> &latest(plugin::PlatformEvent &event) {
    return static_cast<Event &>(event).latest;
  }
  static Error copy(plugin::PlatformStream &stream, const void *from, void *to, std::size_t bytes) {
    return of(stream).run([=] {
      std::memcpy(to, from, bytes);
      return Error::success();
    });
  }

  std::uint32_t index_;
};

class ExamplePlatform final : public plugin::Platform {
public:
  using DeviceType = Device;

  std::string getName() override { return "example"; }
  // With no driver or no device, return make_error(ErrorCode::Unavailable, reason).
  Expected<std::uint32_t> initialize() override { return 2; }
  Expected<std::unique_ptr<plugin::PlatformDevice>> openDevice(std::uint32_t index) override {
    return std::make_unique<Device>(index);
  }
};

} // namespace

SE_EXPORT_PLATFORM(ExamplePlatform)
