#include "code/cpu/ShapeCompiler.h"

#include "code/cpu/Log.h"
#include "support/FileSizeLimit.h"
#include "support/Text.h"

#include <fmt/format.h>

#include <deque>
#include <mutex>
#include <thread>

namespace streamexecutor::detail {

Expected<std::shared_ptr<const ShapeSource>> ShapeCompiler::create(const DriverDevice &device,
                                                                   std::string bitcode) {
  const std::string mode = getEnvironment("SE_HOST_SHAPES");
  if (!mode.empty() && mode != "0" && mode != "1" && mode != "wait")
    return make_error(ErrorCode::InvalidArgument,
                      fmt::format("SE_HOST_SHAPES is '{}'; it takes 0, 1 or wait", mode));
  Expected<SeCompile> compiler = SeCompile::find();
  if (mode == "0" || !compiler)
    return std::shared_ptr<const ShapeSource>();
  return std::make_shared<const ShapeCompiler>(device, std::move(*compiler), std::move(bitcode),
                                               mode == "wait");
}

ShapeCompiler::ShapeCompiler(const DriverDevice &device, SeCompile compiler, std::string bitcode,
                             bool waits)
    : device_(device), compiler_(std::move(compiler)), bitcode_(std::move(bitcode)), waits_(waits) {
}

Expected<std::unique_ptr<kit::SharedObject>> ShapeCompiler::findOrCompile(const kit::Symbol &kernel,
                                                                          BlockShape shape) const {
  const std::vector<std::string> options{
      "--specialize=" + kernel.symbol, "--name=" + kernel.name,
      fmt::format("--block={},{},{}", shape[0], shape[1], shape[2])};
  // The bitcode names the CPU that it is for.
  const Hash key = Hash().with({"shape", compiler_.getIdentity(), bitcode_}).withList(options);
  std::optional<CompiledCode> entry = cache_.load(key);
  const bool wasCached = entry.has_value();
  if (!wasCached) {
    Expected<std::string> made = compiler_.run(options, bitcode_).value;
    if (!made)
      return made.takeError();
    entry = {"host-shape", std::move(*made)};
  }
  const Expected<kit::CodeBundle> bundle = kit::CodeBundle::unpack(entry->bytes);
  if (!bundle)
    return bundle.takeError();
  if (!wasCached)
    cache_.store(key, *entry);
  logCompilerNotes(device_, fmt::format("{} for blocks of {}x{}x{}: {}",
                                        wasCached ? "taken from the cache" : "built", shape[0],
                                        shape[1], shape[2], bundle->extra));
  return kit::SharedObject::load(bundle->code, false);
}

std::shared_ptr<const kit::SharedObject> ShapeCompiler::build(const kit::Symbol &kernel,
                                                              BlockShape shape) const noexcept {
  const NonFatalFileSizeLimit nonFatal;
  try {
    Expected<std::unique_ptr<kit::SharedObject>> object = findOrCompile(kernel, shape);
    if (object)
      return std::move(*object);
    logCompilerNotes(device_, fmt::format("kernel '{}' keeps its code for any shape: {}",
                                          kernel.name, object.takeError().getMessage()));
    return nullptr;
  } catch (const std::exception &) {
    return nullptr;
  }
}

void runInBackground(std::function<void()> job) {
  struct Queue {
    std::mutex mutex;
    std::deque<std::function<void()>> jobs;
    bool hasThread = false;
  };
  // Never destroyed, since the thread may still run when static objects are.
  static Queue &queue = *new Queue;
  const auto work = [] {
    std::unique_lock lock(queue.mutex);
    while (!queue.jobs.empty()) {
      std::function<void()> next = std::move(queue.jobs.front());
      queue.jobs.pop_front();
      lock.unlock();
      std::exchange(next, nullptr)();
      lock.lock();
    }
    queue.hasThread = false;
  };
  const std::lock_guard lock(queue.mutex);
  queue.jobs.push_back(std::move(job));
  if (!queue.hasThread)
    std::thread(work).detach();
  queue.hasThread = true;
}

} // namespace streamexecutor::detail
