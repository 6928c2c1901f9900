#include "core/HeapWatch.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <dlfcn.h>
#include <execinfo.h>
#include <stdexcept>
#include <string_view>

namespace streamexecutor::test {
namespace {

/// The innermost return addresses of an allocation. The first two are in this file.
using Trace = std::array<void *, 8>;

std::array<Trace, 1 << 17> traces;
std::atomic<std::size_t> traceCount;
std::atomic<bool> watching;

[[gnu::noinline]] void note() {
  if (!watching)
    return;
  if (const std::size_t index = traceCount++; index < traces.size()) {
    traces[index] = {};
    backtrace(traces[index].data(), std::tuple_size_v<Trace>);
  }
}

std::string_view getFile(const void *address) {
  Dl_info info{};
  return dladdr(address, &info) && info.dli_fname ? info.dli_fname : "";
}

/// Looks past the libraries that allocate on their caller's behalf.
bool isOurs(const Trace &trace) {
  for (std::size_t depth = 2; depth < trace.size(); ++depth) {
    const std::string_view file = getFile(trace[depth]);
    const auto is = [&](std::string_view name) { return file.find(name) != file.npos; };
    if (!is("/libc.so") && !is("/libstdc++") && !is("/libc++") && !is("/libfmt"))
      return is("/libstreamexecutor") || is("/libse_platform_") || file == getFile(&traces);
  }
  return false;
}

} // namespace

std::size_t countOurAllocations(const std::function<void()> &work) {
  backtrace(traces[0].data(), 1); // Its first call allocates.
  traceCount = 0;
  watching = true;
  work();
  watching = false;
  const std::size_t count = traceCount;
  if (count > traces.size())
    throw std::length_error("too many allocations to trace");
  return std::count_if(traces.begin(), traces.begin() + count, isOurs);
}

} // namespace streamexecutor::test

#pragma GCC visibility push(default)
extern "C" {
void *__libc_malloc(std::size_t);
void *__libc_calloc(std::size_t, std::size_t);
void *__libc_realloc(void *, std::size_t);
void *__libc_memalign(std::size_t, std::size_t);

void *malloc(std::size_t bytes) noexcept {
  streamexecutor::test::note();
  return __libc_malloc(bytes);
}
void *calloc(std::size_t count, std::size_t bytes) noexcept {
  streamexecutor::test::note();
  return __libc_calloc(count, bytes);
}
void *realloc(void *block, std::size_t bytes) noexcept {
  streamexecutor::test::note();
  return __libc_realloc(block, bytes);
}
void *aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  streamexecutor::test::note();
  return __libc_memalign(alignment, bytes);
}
int posix_memalign(void **block, std::size_t alignment, std::size_t bytes) noexcept {
  streamexecutor::test::note();
  *block = __libc_memalign(alignment, bytes);
  return *block ? 0 : ENOMEM;
}
}
#pragma GCC visibility pop
