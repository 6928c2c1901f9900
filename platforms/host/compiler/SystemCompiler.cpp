#include "host/compiler/SystemCompiler.h"

#include "host/compiler/Dialect.h"
#include "host/compiler/Headers.h"
#include "host/compiler/Options.h"
#include "host/compiler/SharedMemory.h"
#include "host/compiler/Workspace.h"
#include "host/runtime/Limits.h"
#include <streamexecutor/kit/Machine.h>
#include <streamexecutor/kit/Process.h>
#include <streamexecutor/kit/detail/GpuConstructs.h>
#include <streamexecutor/kit/detail/KernelFinder.h>
#include <streamexecutor/kit/detail/Preprocessor.h>
#include <streamexecutor/kit/detail/Probes.h>
#include <streamexecutor/kit/detail/System.h>
#include <streamexecutor/kit/detail/Text.h>

#include <fmt/format.h>

#include <dlfcn.h>

#include <charconv>

namespace streamexecutor::host {
namespace {

namespace fs = std::filesystem;
using kit::getVariable;
using kit::isProgram;

/// Stamped as it is loaded, since its path may be relative to a folder that is left later.
const std::string &pluginStamp = *[] {
  Dl_info plugin{};
  dladdr(reinterpret_cast<const void *>(&getHeaders), &plugin);
  const std::string stamp = kit::describeFile(plugin.dli_fname ? plugin.dli_fname : "");
  return new std::string(stamp.substr(stamp.rfind('/') + 1));
}();

/// This plugin, which has a prelude and must understand the code, and the CPU that it is made for.
const std::string &getTarget() {
  static const auto *const target = new std::string(pluginStamp + kit::describeProcessor());
  return *target;
}

/// The first architecture whose lanes move independently, as they do here.
constexpr std::string_view predefined = "#define __CUDACC__ 1\n#define __CUDA_ARCH__ 700\n"
                                        "#define __SE_HOST__ 1\n";

/// Clang takes it that no call changes what a restricted pointer reaches. At a barrier, the block's
/// other threads do.
constexpr std::string_view dropRestrict =
    "\n#ifdef __clang__\n#define __restrict__\n#define __restrict\n#endif\n";

/// Device code may pun types and never reads errno or floating-point flags. Its functions and
/// variables are exported, for dlsym, but no other module can take their place.
constexpr std::string_view compileOptions[] = {"-c",
                                               "-pipe",
                                               "-std=c++17",
                                               "-O3",
                                               "-march=native",
                                               "-falign-loops=32",
                                               "-ffp-contract=fast",
                                               "-fno-math-errno",
                                               "-fno-trapping-math",
                                               "-fno-strict-aliasing",
                                               "-fno-exceptions",
                                               "-fno-stack-protector",
                                               "-fstack-clash-protection",
                                               "-U_FORTIFY_SOURCE",
                                               "-fPIC",
                                               "-fno-plt",
                                               "-fno-semantic-interposition",
                                               "-fvisibility-inlines-hidden",
                                               "-ftls-model=local-dynamic",
                                               "-fdiagnostics-color=never"};

constexpr std::string_view gccOptions[] = {
    // Keeps `x < width && y < height` as two branches, each of which can move out of the loop.
    "--param=logical-op-non-short-circuit=0",
    // Once it has stored two fields of threadIdx as a vector, GCC believes that any pointer may
    // reach it, and vectorises no later kernel's loop.
    "-fno-tree-slp-vectorize",
    // Otherwise the loader makes all modules share their template variables and the statics of
    // their inline functions, and never unloads one that has any.
    "-fno-gnu-unique",
#ifdef __x86_64__
    // Makes finding the thread's state several times cheaper, which matters at each barrier.
    "-mtls-dialect=gnu2",
#endif
};

/// By the name of the file behind the links, such as x86_64-linux-gnu-g++-12. A c++ that is no
/// link is GCC's, as on Fedora.
bool isGcc(const fs::path &path) {
  std::error_code ignored;
  const std::string names =
      path.filename().string() + ' ' + fs::canonical(path, ignored).filename().string();
  return (names.find("g++") != std::string::npos || names == "c++ c++") &&
         names.find("clang") == std::string::npos;
}

/// It would hide which compiler runs, and can never reuse work from a temporary folder.
bool isCompilerCache(const fs::path &path) {
  std::error_code ignored;
  return fs::canonical(path, ignored).filename().native().ends_with("ccache");
}

/// Empty if there is none. Relative entries of PATH, and links to ccache, are passed over.
fs::path findProgram(std::string_view name) {
  if (name.find('/') != std::string_view::npos)
    return isProgram(name) ? fs::absolute(name) : fs::path();
  for (const std::string &folder : kit::split(getVariable("PATH"), ":"))
    if (fs::path path = fs::path(folder) / name;
        path.is_absolute() && isProgram(path) && !isCompilerCache(path))
      return path;
  return {};
}

/// Puts each kernel's __launch_bounds__ in its `value`, where that is a plain number.
void readLaunchBounds(std::string_view text, std::string_view definitions,
                      std::vector<kit::Symbol> &kernels) {
  if (text.find("__launch_bounds__") == std::string_view::npos)
    return;
  for (const kit::KernelDefinition &definition : kit::findKernels(text, definitions)) {
    const std::string_view bounds = definition.launchBounds;
    const std::string_view number = bounds.substr(0, bounds.find(" ,"));
    for (kit::Symbol &kernel : kernels)
      if (kernel.name.substr(0, kernel.name.find('<')) == definition.qualifiedName &&
          number.find_first_not_of("0123456789") == std::string_view::npos) {
        // Both branches of an #if may define it, so the looser bound is the safe one.
        std::uint64_t threads = 0;
        std::from_chars(number.data(), number.data() + number.size(), threads);
        kernel.value = std::max(kernel.value, threads);
      }
  }
}

std::string getDefinitions(const SeSource &source) {
  return fmt::format("#define __cplusplus 201703L\n{}{}", predefined,
                     kit::getDefinitions(source.options));
}

kit::Preprocessed preprocess(const SeSource &source) {
  return kit::preprocess({source.text, source.textBytes}, source.name ? source.name : "",
                         getDefinitions(source));
}

/// Writes the headers that the source needs, and gives the text that goes before it.
Expected<std::string> preparePrelude(const Workspace &workspace, const SeSource &source) {
  const kit::Preprocessed preprocessed = preprocess(source);
  if (Error error = checkSupported(preprocessed.tokens))
    return error;

  bool needsSystemHeaders = false;
  bool needsGroups = false;
  bool mayWait = (source.flags & SE_COMPILE_OBJECT) != 0;
  for (const kit::Token &token : preprocessed.tokens) {
    const std::string name = getIncludedName(token);
    mayWait |= token.text.find("sync") != std::string_view::npos;
    // Read ahead of the source, its names are safe from the source's macros.
    needsGroups |= name.starts_with("cooperative_groups");
    // A branch that seems not to be taken may depend on a macro that only the compiler has.
    needsSystemHeaders |= token.kind == kit::TokenKind::Skipped
                              ? token.text.find("include") != std::string_view::npos
                              : !name.empty() && !isSelfContained(name);
  }
  for (const Header &header : getHeaders())
    if (Error error = workspace.write(fmt::format("include/{}", header.name), header.text))
      return error;
  return fmt::format("{}#define __SE_MAX_SHARED_BYTES {}\n{}{}#include <SystemPrelude.cuh>\n{}{}{}",
                     predefined, maxSharedBytes,
                     needsSystemHeaders ? "#define __SE_SYSTEM_HEADERS\n" : "",
                     source.flags & SE_COMPILE_OBJECT ? "#define __SE_OBJECT\n" : "",
                     needsGroups ? "#include <cooperative_groups.h>\n" : "", kit::getProbeHeader(),
                     mayWait ? dropRestrict : "");
}

} // namespace

Expected<SystemCompiler> SystemCompiler::find() {
  if (const std::string_view chosen = getVariable("SE_HOST_CXX"); !chosen.empty()) {
    if (fs::path path = findProgram(chosen); !path.empty())
      return SystemCompiler(std::move(path));
    return make_error(ErrorCode::Unavailable,
                      fmt::format("SE_HOST_CXX is '{}', which is not a program; it takes the name "
                                  "or path of a C++ compiler, with no options",
                                  chosen));
  }
  for (const char *name : {"c++", "g++", "clang++"})
    if (fs::path path = findProgram(name); !path.empty())
      return SystemCompiler(std::move(path));
  return make_error(
      ErrorCode::Unavailable,
      "PATH has no C++ compiler (c++, g++ or clang++); install one, or set SE_HOST_CXX");
}

std::string SystemCompiler::getIdentity() const {
  return fmt::format("{}{}{}:{}", kit::describeFile(path_), getTarget(), getVariable("CPATH"),
                     getVariable("CPLUS_INCLUDE_PATH"));
}

Expected<std::string> SystemCompiler::compileObject(const SeSource &source, std::string_view text,
                                                    const std::vector<std::string> &options) const {
  const Expected<Workspace> workspace = Workspace::create();
  if (!workspace)
    return workspace.takeError();
  Expected<std::string> prelude = preparePrelude(*workspace, source);
  if (!prelude)
    return prelude;
  if (Error error = workspace->write("module.cpp", *prelude + rewriteForHost(text)))
    return error;

  std::vector<std::string> command{path_, "-I" + workspace->getPath("include")};
  command.insert(command.end(), std::begin(compileOptions), std::end(compileOptions));
  if (isGcc(path_))
    command.insert(command.end(), std::begin(gccOptions), std::end(gccOptions));
  else // Clang would drop the body of a function that lacks its return.
    command.emplace_back("-fno-strict-return");
  command.insert(command.end(), options.begin(), options.end());
  // For measureSharedMemory, whatever the source's own options say.
  command.insert(command.end(), {"-ffunction-sections", "-fdata-sections"});
  command.insert(command.end(),
                 {workspace->getPath("module.cpp"), "-o", workspace->getPath("module.o")});
  return workspace->produce(command, "module.o");
}

Expected<std::string> SystemCompiler::linkObjects(std::span<const std::string> objects,
                                                  const std::vector<std::string> &options) const {
  const Expected<Workspace> workspace = Workspace::create();
  if (!workspace)
    return workspace.takeError();
  std::vector<std::string> command{path_, "-shared", "-Wl,-Bsymbolic,--as-needed", "-o",
                                   workspace->getPath("module.so")};
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::string name = fmt::format("object{}.o", i);
    if (Error error = workspace->write(name, objects[i]))
      return error;
    command.push_back(workspace->getPath(name));
  }
  command.insert(command.end(), options.begin(), options.end());
  // ASan's and TSan's functions come from the program, when the module is loaded.
  const bool sanitized = std::ranges::any_of(
      options, [](const std::string &option) { return option.starts_with("-fsanitize="); });
  command.emplace_back(sanitized ? "-fno-sanitize=address,thread" : "-Wl,--no-undefined");
  return workspace->produce(command, "module.so");
}

Expected<plugin::Code> SystemCompiler::compile(const SeSource &source) const {
  const std::vector<std::string> options = translateOptions(source.options);
  const std::vector<std::string> lasting = selectLastingOptions(options);
  if (Error error = checkSanitizers(lasting))
    return error;
  const kit::ProbedSource probed(source, predefined);
  Expected<std::string> code = compileObject(source, probed.getText(), options);
  if (!code)
    return code.takeError();

  kit::CodeBundle bundle = probed.decode(*code);
  readLaunchBounds({source.text, source.textBytes}, getDefinitions(source), bundle.kernels);
  measureSharedMemory({&*code, 1}, bundle.kernels);
  const bool isObject = (source.flags & SE_COMPILE_OBJECT) != 0;
  if (!isObject && !(code = linkObjects({&*code, 1}, lasting)))
    return code.takeError();
  bundle.format = isObject ? objectFormat : moduleFormat;
  bundle.code = std::move(*code);
  for (const std::string &option : lasting)
    bundle.extra += option + '\n';
  return plugin::Code{bundle.format, bundle.pack()};
}

Expected<std::vector<plugin::FieldLayout>>
SystemCompiler::measure(const SeSource &source, std::span<const plugin::FieldQuery> queries) const {
  std::vector<std::string> options = translateOptions(source.options);
  options.insert(options.end(), {"-O0", "-g0", "-w"});
  const Expected<std::string> code =
      compileObject(source, kit::addMeasurements(source, queries), options);
  if (!code)
    return code.takeError();
  return kit::decodeMeasurements(*code, queries.size());
}

Expected<plugin::Code> SystemCompiler::link(std::span<const std::string_view> objects) const {
  kit::CodeBundle bundle;
  std::vector<std::string> codes;
  for (const std::string_view bytes : objects) {
    Expected<kit::CodeBundle> object = kit::CodeBundle::unpack(bytes);
    if (!object)
      return object.takeError();
    bundle.addSymbolsOf(*object);
    bundle.extra += object->extra;
    codes.push_back(std::move(object->code));
  }
  Expected<std::string> code = linkObjects(codes, kit::split(bundle.extra, "\n"));
  if (!code)
    return code.takeError();
  measureSharedMemory(codes, bundle.kernels);
  bundle.format = moduleFormat;
  bundle.code = std::move(*code);
  return plugin::Code{bundle.format, bundle.pack()};
}

} // namespace streamexecutor::host
