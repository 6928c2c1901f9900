#include "cuda/compiler/Nvrtc.h"

#include "cuda/runtime/Status.h"

#include <streamexecutor/kit/detail/DeviceLibrary.h>

#include <algorithm>
#include <array>
#include <nvrtc.h>

namespace streamexecutor::cuda {
namespace {

constexpr const char *prelude =
#include "Prelude.cuh.inc"
    ;
constexpr const char *floatHeader =
#include "Float.cuh.inc"
    ;
constexpr const char *limitsHeader =
#include "Limits.cuh.inc"
    ;
constexpr const char *stdintHeader =
#include "Stdint.cuh.inc"
    ;
constexpr const char *stddefHeader =
#include "Stddef.cuh.inc"
    ;
constexpr const char *mathHeader =
#include "Math.cuh.inc"
    ;
constexpr const char *cmathHeader =
#include "Cmath.cuh.inc"
    ;
constexpr const char *libraryHeader =
#include "Library.cuh.inc"
    ;
constexpr const char *halfSupport =
#include "HalfSupport.cuh.inc"
    ;

const std::pair<const char *, const char *> headers[] = {
    {"se_prelude.h", prelude},
    {"float.h", floatHeader},
    {"cfloat", floatHeader},
    {"limits.h", limitsHeader},
    {"climits", limitsHeader},
    {"stdint.h", stdintHeader},
    {"cstdint", stdintHeader},
    {"stddef.h", stddefHeader},
    {"cstddef", stddefHeader},
    {"math.h", mathHeader},
    {"cmath", cmathHeader},
    {"stdio.h", libraryHeader},
    {"cstdio", libraryHeader},
    {"stdlib.h", libraryHeader},
    {"cstdlib", libraryHeader},
    {"string.h", libraryHeader},
    {"cstring", libraryHeader},
    {"assert.h", libraryHeader},
    {"cassert", libraryHeader},
    {"stdbool.h", ""},
    {"streamexecutor/DeviceCode.h", ""},
    {"inttypes.h", stdintHeader},
    {"MathMacros.cuh", kit::findDeviceHeader("MathMacros.cuh")},
    {"MathOverloads.cuh", kit::findDeviceHeader("MathOverloads.cuh")}};

/// The toolkit's headers for half precision lack their constants under NVRTC. With no toolkit, the
/// library's own serve.
std::vector<std::pair<const char *, const char *>> getHeaders(const Toolkit &toolkit) {
  std::vector all(std::begin(headers), std::end(headers));
  for (const char *name : {"Fp16.cuh", "Bf16.cuh", "HalfBits.cuh", "HalfConstants.cuh",
                           "HalfTypes.cuh", "HalfFunctions.cuh"})
    all.emplace_back(name, kit::findDeviceHeader(name));
  if (toolkit.includeDirectories.empty())
    all.insert(all.end(), {{"cuda_fp16.h", "#include <HalfSupport.cuh>\n#include <Fp16.cuh>\n"},
                           {"cuda_bf16.h", "#include <HalfSupport.cuh>\n#include <Bf16.cuh>\n"},
                           {"HalfSupport.cuh", halfSupport}});
  else
    all.insert(all.end(),
               {{"cuda_fp16.h", "#include <./cuda_fp16.h>\n#include <HalfConstants.cuh>\n"},
                {"cuda_bf16.h", "#include <./cuda_bf16.h>\n#include <HalfConstants.cuh>\n"}});
  return all;
}

#define SE_NVRTC_FUNCTIONS(X)                                                                      \
  X(Version)                                                                                       \
  X(GetErrorString)                                                                                \
  X(GetNumSupportedArchs)                                                                          \
  X(GetSupportedArchs)                                                                             \
  X(CreateProgram)                                                                                 \
  X(DestroyProgram)                                                                                \
  X(AddNameExpression)                                                                             \
  X(CompileProgram)                                                                                \
  X(GetLoweredName)                                                                                \
  X(GetProgramLogSize)                                                                             \
  X(GetProgramLog)                                                                                 \
  X(GetCUBINSize)                                                                                  \
  X(GetCUBIN)                                                                                      \
  X(GetPTXSize)                                                                                    \
  X(GetPTX)

struct Api {
#define SE_DECLARE(name) decltype(&nvrtc##name) name = nullptr;
  SE_NVRTC_FUNCTIONS(SE_DECLARE)
#undef SE_DECLARE
  std::pair<int, int> version;
};

Expected<Api> loadApi(const Toolkit &toolkit) {
  auto library = ToolkitLibrary::open(toolkit.nvrtc, "NVRTC");
  if (!library)
    return library.takeError();
  Api api;
#define SE_BIND(name) library->bind(api.name, "nvrtc" #name);
  SE_NVRTC_FUNCTIONS(SE_BIND)
#undef SE_BIND
  if (Error error = library->getError())
    return error;
  api.Version(&api.version.first, &api.version.second);
  // NVRTC opens this by name alone, which fails if the loader does not search its folder.
  const std::string builtins =
      fmt::format("libnvrtc-builtins.so.{}.{}", api.version.first, api.version.second);
  consumeError(ToolkitLibrary::open(toolkit.nvrtc.parent_path() / builtins, builtins).takeError());
  return api;
}

/// The newest architecture that NVRTC knows and the GPU can run.
Expected<unsigned> chooseTarget(const Api &api, unsigned architecture) {
  int count = 0;
  api.GetNumSupportedArchs(&count);
  std::vector<int> known(count);
  api.GetSupportedArchs(known.data());
  std::erase_if(known, [&](int candidate) { return candidate > static_cast<int>(architecture); });
  if (known.empty())
    return fail(ErrorCode::Unsupported,
                "NVRTC {}.{} no longer compiles for sm_{}; set CUDA_HOME to an older toolkit",
                api.version.first, api.version.second, architecture);
  return static_cast<unsigned>(*std::ranges::max_element(known));
}

std::vector<std::string> makeOptions(const Api &api, const Toolkit &toolkit,
                                     const NvrtcInput &input, unsigned target) {
  std::vector<std::string> options{"--pre-include=se_prelude.h"};
  for (const std::string &option : input.options)
    // nvcc's -O is for host code. Device code is always optimised.
    if (option.size() != 3 || !option.starts_with("-O"))
      options.push_back(option);

  const auto addUnlessGiven = [&](std::string option, std::string_view shortName) {
    const std::string longName = option.substr(0, option.find('='));
    if (std::ranges::none_of(input.options, [&](const std::string &given) {
          return given.starts_with(longName) || given.starts_with(shortName);
        }))
      options.push_back(std::move(option));
  };
  addUnlessGiven(fmt::format("--gpu-architecture=sm_{}", target), "-arch");
  addUnlessGiven("--device-as-default-execution-space", "-default-device");
  addUnlessGiven("--device-int128", "-device-int128");
  if (input.relocatable)
    addUnlessGiven("--relocatable-device-code=true", "-rdc");
  // The core's cache is enough.
  if (api.version >= std::pair{12, 9})
    addUnlessGiven("--no-cache", "-no-cache");
  for (const std::filesystem::path &directory : toolkit.includeDirectories)
    options.push_back("--include-path=" + directory.native());
  return options;
}

class Program {
public:
  explicit Program(const Api &api) : api_(api) {}
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program() {
    if (handle_)
      api_.DestroyProgram(&handle_);
  }

  Error compile(const Toolkit &toolkit, const NvrtcInput &input,
                const std::vector<std::string> &options) {
    std::vector<const char *> names, texts, arguments;
    for (const auto &[name, text] : getHeaders(toolkit)) {
      names.push_back(name);
      texts.push_back(text);
    }
    arguments.reserve(options.size());
    for (const std::string &option : options)
      arguments.push_back(option.c_str());

    if (Error error =
            check(api_.CreateProgram(&handle_, input.text.c_str(), input.name.c_str(),
                                     static_cast<int>(names.size()), texts.data(), names.data())))
      return error;
    for (const std::string &expression : input.nameExpressions)
      if (Error error = check(api_.AddNameExpression(handle_, expression.c_str())))
        return error;
    return check(
        api_.CompileProgram(handle_, static_cast<int>(arguments.size()), arguments.data()));
  }

  std::string getCubin() const { return read(api_.GetCUBINSize, api_.GetCUBIN); }
  std::string getPtx() const { return read(api_.GetPTXSize, api_.GetPTX).c_str(); }

  Expected<std::string> getLoweredName(const std::string &expression) const {
    const char *name = nullptr;
    if (Error error = check(api_.GetLoweredName(handle_, expression.c_str(), &name)))
      return error;
    return name;
  }

private:
  std::string read(decltype(Api::GetPTXSize) getSize, decltype(Api::GetPTX) get) const {
    std::size_t size = 0;
    getSize(handle_, &size);
    std::string bytes(size, '\0');
    if (size != 0)
      get(handle_, bytes.data());
    return bytes;
  }

  Error check(nvrtcResult result) const {
    if (result == NVRTC_SUCCESS)
      return Error::success();
    const std::string log = read(api_.GetProgramLogSize, api_.GetProgramLog).c_str();
    return make_error(result == NVRTC_ERROR_OUT_OF_MEMORY ? ErrorCode::OutOfMemory
                                                          : ErrorCode::CompileFailed,
                      log.empty() ? api_.GetErrorString(result) : log);
  }

  const Api &api_;
  nvrtcProgram handle_ = nullptr;
};

} // namespace

Expected<NvrtcOutput> runNvrtc(const Toolkit &toolkit, const NvrtcInput &input) {
  const auto api = loadApi(toolkit);
  if (!api)
    return api.takeError();
  const auto target = chooseTarget(*api, input.architecture);
  if (!target)
    return target.takeError();
  Program program(*api);
  if (Error error = program.compile(toolkit, input, makeOptions(*api, toolkit, input, *target)))
    return error;

  NvrtcOutput output;
  output.cubin = program.getCubin();
  if (output.cubin.empty())
    return fail(
        ErrorCode::InvalidArgument,
        "the options ask for no machine code; name an sm_ architecture, and leave out -dlto");
  if (*target != input.architecture)
    output.ptx = program.getPtx();
  for (const std::string &expression : input.nameExpressions) {
    auto name = program.getLoweredName(expression);
    if (!name)
      return name.takeError();
    output.loweredNames[expression] = std::move(*name);
  }
  return output;
}

} // namespace streamexecutor::cuda
