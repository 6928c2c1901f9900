#include "cuda/compiler/JitLink.h"

#include "cuda/compiler/Binary.h"
#include "cuda/runtime/Status.h"
#include <streamexecutor/kit/detail/Symbols.h>
#include <streamexecutor/kit/detail/Text.h>

#include <nvJitLink.h>

namespace streamexecutor::cuda {
namespace {

#define SE_JITLINK_FUNCTIONS(X)                                                                    \
  X(Create)                                                                                        \
  X(Destroy)                                                                                       \
  X(AddData)                                                                                       \
  X(Complete)                                                                                      \
  X(GetErrorLogSize)                                                                               \
  X(GetErrorLog)                                                                                   \
  X(GetLinkedCubinSize)                                                                            \
  X(GetLinkedCubin)

class Linker {
public:
  Linker() = default;
  Linker(const Linker &) = delete;
  Linker &operator=(const Linker &) = delete;
  ~Linker() {
    if (handle_)
      Destroy(&handle_);
  }

  Error start(const Toolkit &toolkit, unsigned architecture) {
    auto library = ToolkitLibrary::open(toolkit.jitLink, "nvJitLink");
    if (!library)
      return library.takeError();
      // Early releases of CUDA 12 export only these names, and later ones keep them.
#define SE_BIND(name)                                                                              \
  library->bind(name, fmt::format("__nvJitLink" #name "_{}_0", toolkit.majorVersion).c_str());
    SE_JITLINK_FUNCTIONS(SE_BIND)
#undef SE_BIND
    if (Error error = library->getError())
      return error;
    const std::string target = fmt::format("-arch=sm_{}", architecture);
    const char *option = target.c_str();
    return check(Create(&handle_, 1, &option));
  }

  Error add(const kit::CodeBundle &object, const std::string &name) {
    const bool isPtx = object.format == "ptx";
    return check(AddData(handle_, isPtx ? NVJITLINK_INPUT_PTX : NVJITLINK_INPUT_CUBIN,
                         object.code.c_str(), object.code.size() + (isPtx ? 1 : 0), name.c_str()));
  }

  Expected<std::string> finish() {
    std::size_t size = 0;
    if (Error error = check(Complete(handle_)))
      return error;
    if (Error error = check(GetLinkedCubinSize(handle_, &size)))
      return error;
    std::string cubin(size, '\0');
    if (Error error = check(GetLinkedCubin(handle_, cubin.data())))
      return error;
    return cubin;
  }

private:
  Error check(nvJitLinkResult result) const {
    if (result == NVJITLINK_SUCCESS)
      return Error::success();
    std::size_t size = 0;
    if (handle_)
      GetErrorLogSize(handle_, &size);
    std::string log(size + 1, '\0');
    if (size != 0)
      GetErrorLog(handle_, log.data());
    if (log[0] != '\0')
      return make_error(ErrorCode::CompileFailed, log.c_str());
    return fail(ErrorCode::CompileFailed, "nvJitLink failed with code {}",
                static_cast<int>(result));
  }

#define SE_DECLARE(name) decltype(&nvJitLink##name) name = nullptr;
  SE_JITLINK_FUNCTIONS(SE_DECLARE)
#undef SE_DECLARE
  nvJitLinkHandle handle_ = nullptr;
};

/// Those that no other object may define.
Expected<std::vector<std::string>> listExclusiveSymbols(const kit::CodeBundle &object) {
  if (object.format == "ptx")
    return kit::split(object.extra);
  const auto symbols = readSymbols(object.code);
  if (!symbols)
    return symbols.takeError();
  std::vector<std::string> names;
  for (const auto &[symbol, entry] : *symbols)
    if (entry.isExclusive)
      names.emplace_back(symbol);
  return names;
}

/// nvJitLink only prints a duplicate to standard error, and links one of the definitions.
Error checkForDuplicates(std::span<const kit::CodeBundle> objects) {
  std::map<std::string, std::size_t> definedIn;
  std::string log;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const auto symbols = listExclusiveSymbols(objects[i]);
    if (!symbols)
      return symbols.takeError();
    for (const std::string &symbol : *symbols)
      if (!definedIn.emplace(symbol, i).second)
        log += fmt::format("error: '{}' is defined in both object {} and object {}\n",
                           kit::demangle(symbol), definedIn[symbol] + 1, i + 1);
  }
  return log.empty() ? Error::success() : make_error(ErrorCode::CompileFailed, log);
}

} // namespace

Expected<std::string> runJitLink(const Toolkit &toolkit, std::span<const kit::CodeBundle> objects,
                                 unsigned architecture) {
  if (Error error = checkForDuplicates(objects))
    return error;
  Linker linker;
  if (Error error = linker.start(toolkit, architecture))
    return error;
  for (std::size_t i = 0; i < objects.size(); ++i)
    if (Error error = linker.add(objects[i], fmt::format("object {}", i + 1)))
      return fail(error.getCode(),
                  "object {} cannot be linked for sm_{}; did an -arch option name another "
                  "architecture?\n{}",
                  i + 1, architecture, error.getMessage());
  return linker.finish();
}

} // namespace streamexecutor::cuda
