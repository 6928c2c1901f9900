#include "compiler/Options.h"

#include "compiler/Stages.h"

#include <streamexecutor/kit/detail/CudaToolkit.h>
#include <streamexecutor/kit/detail/Text.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace streamexecutor::compiler {
namespace {

using llvm::StringRef;

llvm::Error parseNumber(StringRef option, StringRef text, unsigned highest, unsigned &number) {
  if (text.getAsInteger(10, number) || number == 0 || number > highest)
    return makeError(option + " takes a number from 1 to " + llvm::Twine(highest) + ", not '" +
                     text + "'");
  return llvm::Error::success();
}

llvm::Error parseTarget(StringRef name, Options::Target &target) {
  constexpr StringRef names[] = {"cpu", "opencl", "bitcode", "ptx"};
  const auto *found = llvm::find(names, name);
  if (found == std::end(names))
    return makeError("--target takes cpu, opencl, bitcode or ptx, not '" + name + "'");
  target = static_cast<Options::Target>(found - names);
  return llvm::Error::success();
}

/// An option of the form --name=value.
llvm::Error parseSetting(StringRef name, StringRef value, Options &options) {
  const std::pair<StringRef, std::vector<std::string> *> lists[] = {
      {"--kernel", &options.kernels},
      {"--function", &options.functions},
      {"--global", &options.globals},
      {"--measure", &options.measurements},
      {"--print-after", &options.printAfter}};
  if (name == "--print-after" && !llvm::is_contained(stageNames, value))
    return makeError("there is no stage '" + value + "'; the stages are " +
                     llvm::join(llvm::ArrayRef(stageNames), ", "));
  for (const auto &[listName, list] : lists)
    if (name == listName) {
      list->emplace_back(value);
      return llvm::Error::success();
    }
  if (name == "--target")
    return parseTarget(value, options.target);
  if (name == "--block")
    return parseBlock(value).moveInto(options.block);
  if (name == "--time-limit")
    return parseNumber(name, value, 1 << 20, options.timeLimitSeconds);
  if (name == "--memory-limit")
    return parseNumber(name, value, 1 << 24, options.memoryLimitMiB);
  if (name == "--cpu") {
    options.cpu = value;
  } else if (name == "--arch") {
    options.architecture = value;
  } else if (name == "--name") {
    options.name = value;
  } else if (name == "--specialize") {
    options.action = Options::Action::Specialize;
    options.symbols.emplace_back(value);
  } else {
    return makeError("se-compile has no option '" + name + "'");
  }
  return llvm::Error::success();
}

bool isForClang(StringRef option) {
  if (option.starts_with("-W"))
    return !option.contains(','); // -Wl, and its like are for other tools.
  const StringRef prefixes[] = {"-D", "-U", "-I", "-isystem", "-std=", "-ffp-contract="};
  return option == "-w" || option == "-freciprocal-math" ||
         option == "-fgpu-flush-denormals-to-zero" ||
         llvm::any_of(prefixes, [&](StringRef prefix) { return option.starts_with(prefix); });
}

/// NVIDIA's headers may be among the user's folders. They must still be read as system headers, and
/// after the built-in ones.
void findNvidiasHeaders(Options &options) {
  std::vector<std::string> folders;
  // A folder may be joined to its option, or follow it.
  for (StringRef option : options.clangOptions)
    if ((option.consume_front("-I") || option.consume_front("-isystem") ||
         !option.starts_with("-")) &&
        !option.empty())
      folders.emplace_back(option);
  for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    llvm::append_range(folders, kit::split(llvm::sys::Process::GetEnv(variable).value_or(""), ":"));
  for (const std::string &folder : folders) {
    if (options.toolkit.empty() && kit::hasCudaHeaders(folder))
      options.toolkit = folder;
    else if (kit::hasCcclHeaders(folder))
      options.ccclFolders.push_back(folder);
  }
  if (options.toolkit.empty())
    options.toolkit = kit::findCudaHeaders();
  if (!options.toolkit.empty())
    options.libdevice = kit::findLibdevice(options.toolkit);
}

} // namespace

llvm::Expected<BlockShape> parseBlock(StringRef text) {
  constexpr unsigned maxThreads = 1024;
  BlockShape block{1, 1, 1};
  llvm::SmallVector<StringRef> sizes;
  text.split(sizes, ',', 2);
  for (std::size_t i = 0; i < sizes.size(); ++i)
    if (llvm::Error error = parseNumber("--block", sizes[i], maxThreads, block[i]))
      return error;
  if (block[0] * block[1] * block[2] > maxThreads)
    return makeError("a block has at most 1024 threads, not " + text);
  return block;
}

std::string findDataFile(StringRef name) {
  const std::string program = llvm::sys::fs::getMainExecutable("se-compile", nullptr);
  return (llvm::sys::path::parent_path(program) + "/../share/streamexecutor/" + name).str();
}

const char *getUsage() {
  return
#include "Usage.txt.inc"
      ;
}

llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> arguments) {
  using Action = Options::Action;
  const std::pair<StringRef, Action> actions[] = {
      {"--object", Action::Object},     {"--link", Action::Link},
      {"--describe", Action::Describe}, {"--precompile", Action::Precompile},
      {"--help", Action::Help},         {"-h", Action::Help}};
  Options options;
  bool seeksToolkit = true;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const StringRef argument = arguments[i];
    const auto *action = llvm::find_if(actions, [&](const auto &a) { return a.first == argument; });
    if (action != std::end(actions)) {
      options.action = action->second;
    } else if (argument == "--explain") {
      options.explain = true;
    } else if (argument == "--only-exports") {
      options.keepsOnlyExports = true;
    } else if (argument == "--check-shared") {
      options.checksShared = true;
    } else if (argument == "--no-toolkit") {
      seeksToolkit = false;
    } else if (argument == "--no-doubles") {
      options.hasDoubles = false;
    } else if (argument == "--fast-math") {
      options.fastMath = true;
    } else if (llvm::is_contained({"-o", "-D", "-U", "-I", "-isystem", "-include"}, argument)) {
      if (++i == arguments.size())
        return makeError(argument + " needs a value");
      if (argument == "-o")
        options.output = arguments[i];
      else
        options.clangOptions.insert(options.clangOptions.end(), {argument.str(), arguments[i]});
    } else if (isForClang(argument)) {
      options.clangOptions.emplace_back(argument);
    } else if (argument.starts_with("-") && argument != "-") {
      const auto [name, value] = argument.split('=');
      if (llvm::Error error = parseSetting(name, value, options))
        return error;
    } else {
      options.inputs.emplace_back(argument);
    }
  }
  if (options.action == Action::Help)
    return options;
  if (options.action == Action::Precompile)
    options.inputs = {"-"};
  if (options.inputs.empty() || (options.inputs.size() > 1 && options.action != Action::Link))
    return makeError("give one file, or with --link several; see --help");
  if (options.action == Action::Specialize && !options.block)
    return makeError("--specialize needs --block");
  if (options.block && options.target != Options::Target::Cpu)
    return makeError("--block is only for the CPU");
  if (seeksToolkit)
    findNvidiasHeaders(options);
  if (options.action == Action::Object && options.target == Options::Target::Ptx &&
      options.libdevice.empty())
    return makeError("an object for PTX needs a CUDA toolkit with its libdevice; set CUDA_HOME");
  return options;
}

} // namespace streamexecutor::compiler
