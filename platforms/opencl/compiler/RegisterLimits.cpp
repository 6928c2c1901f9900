#include "opencl/compiler/RegisterLimits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

/// A multiprocessor has 65,536, in four parts that each hold whole warps. A thread gets them in
/// eights.
std::size_t countRegistersPerThread(std::size_t blockThreads) {
  const std::size_t rounded = std::max<std::size_t>((blockThreads + 127) / 128, 1) * 128;
  return std::clamp<std::size_t>(65536 / rounded / 8 * 8, 64, 255);
}

} // namespace

std::string limitRegisters(std::string ptx) {
  constexpr std::string_view mark = "// se_launch_bound ";
  for (std::size_t at = ptx.find(mark); at != std::string::npos; at = ptx.find(mark, at + 1)) {
    const std::size_t body = ptx.find('{', ptx.rfind(".entry", at));
    if (body > at)
      continue;
    const std::string limit =
        fmt::format(".maxnreg {}\n",
                    countRegistersPerThread(std::strtoul(&ptx[at + mark.size()], nullptr, 10)));
    ptx.insert(body, limit);
    at += limit.size();
  }
  return ptx;
}

} // namespace streamexecutor::opencl
