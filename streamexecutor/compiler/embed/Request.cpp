#include "compiler/embed/Request.h"

#include "compiler/embed/Names.h"

#include <streamexecutor/kit/Process.h>
#include <streamexecutor/kit/detail/CudaToolkit.h>
#include <streamexecutor/kit/detail/Text.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/xxhash.h>

namespace streamexecutor::compiler::embed {
namespace {

using llvm::StringRef;

/// `value` is "NAME=SOURCE_NAME", or the latter alone, in which a '=' comes only within brackets.
llvm::Error addExport(StringRef option, StringRef value, Request &request) {
  const auto [name, sourceName] = value.split('=');
  if (name.size() < value.size() && name.find_first_of("<(") == StringRef::npos) {
    if (!isIdentifier(name.trim()) || sourceName.trim().empty())
      return makeError("'" + value + "' must be a C++ name, '=' and what the source calls it");
    value = sourceName.trim();
    request.aliases.push_back({name.trim().str(), value.str()});
  }
  request.forEveryTarget.push_back((option + "=" + value).str());
  return llvm::Error::success();
}

llvm::Error setPlatforms(StringRef list, Request &request) {
  request.platforms = kit::split(list, ",");
  const auto isKnown = [](StringRef name) {
    return llvm::is_contained({"host", "opencl", "cuda"}, name);
  };
  if (request.platforms.empty() || !llvm::all_of(request.platforms, isKnown))
    return makeError("the platforms are host, opencl and cuda, not '" + list + "'");
  return llvm::Error::success();
}

llvm::Error setNvcc(StringRef name, Request &request) {
  request.nvcc.clear();
  if (name == "none")
    return llvm::Error::success();
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path || !kit::isProgram(*path))
    return makeError("--nvcc takes a program or none, not '" + name + "'");
  request.nvcc = *path;
  return llvm::Error::success();
}

/// One of --embed's own options, of the form --name=value. Otherwise `isTaken` becomes false.
llvm::Error parseSetting(StringRef argument, Request &request, bool &isTaken) {
  const auto [name, value] = argument.split('=');
  isTaken = !value.empty();
  if (!isTaken)
    return llvm::Error::success();
  if (name == "--kernel" || name == "--global")
    return addExport(name, value, request);
  if (name == "--platforms")
    return setPlatforms(value, request);
  if (name == "--nvcc")
    return setNvcc(value, request);
  if (name == "--block")
    return parseBlock(value).moveInto(request.blocks.emplace_back());
  if (name == "--nvcc-option")
    request.onlyForNvcc.emplace_back(value);
  else if (name == "--namespace")
    request.outerNamespace = value;
  else
    isTaken = false;
  return llvm::Error::success();
}

/// "@FILE" stands for that file's lines, which last as long as the process.
llvm::Expected<std::vector<const char *>> expandFiles(llvm::ArrayRef<const char *> arguments) {
  static llvm::BumpPtrAllocator storage;
  std::vector<const char *> all;
  for (const char *argument : arguments) {
    if (*argument != '@') {
      all.push_back(argument);
      continue;
    }
    const auto file = llvm::MemoryBuffer::getFile(argument + 1);
    if (!file)
      return llvm::createFileError(argument + 1, file.getError());
    for (const std::string &line : kit::split((*file)->getBuffer(), "\r\n"))
      all.push_back(llvm::StringSaver(storage).save(line).data());
  }
  return all;
}

llvm::Error check(const Request &request) {
  if (request.output.extension() != ".cpp")
    return makeError("--embed needs -o NAME.cpp, and writes NAME.h beside it");
  if (!llvm::all_of(llvm::split(request.outerNamespace, "::"), isIdentifier))
    return makeError("'" + request.outerNamespace + "' cannot be a namespace");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Request> parseRequest(llvm::ArrayRef<const char *> commandLine) {
  std::vector<const char *> arguments;
  if (llvm::Error error = expandFiles(commandLine).moveInto(arguments))
    return error;
  Request request;
  request.nvcc = kit::findNvcc();
  std::vector<const char *> rest;
  std::vector<std::string> sources;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const StringRef argument = arguments[i];
    const bool hasValue = llvm::is_contained({"-o", "-MF", "-I", "-isystem", "-include"}, argument);
    if (hasValue && ++i == arguments.size())
      return makeError(argument + " needs a value");
    bool isTaken = true;
    if (argument == "-o")
      request.output = arguments[i];
    else if (argument == "-MF")
      request.dependencyFile = arguments[i];
    else if (argument == "-MP")
      request.wantsEmptyRules = true;
    else if (hasValue)
      rest.insert(rest.end(), {arguments[i - 1], arguments[i]});
    else if (llvm::is_contained({"--only-exports", "--explain", "--no-toolkit"}, argument))
      request.forEveryTarget.emplace_back(argument);
    else if (!argument.starts_with("-") && argument.ends_with_insensitive(".cu"))
      sources.emplace_back(argument);
    else if (llvm::Error error = parseSetting(argument, request, isTaken))
      return error;
    if (!isTaken && argument != "--embed")
      rest.push_back(arguments[i]);
  }
  if (llvm::is_contained(request.forEveryTarget, "--no-toolkit"))
    request.nvcc.clear();
  if (sources.size() != 1)
    return makeError("--embed takes one .cu file; see --help");
  request.source = sources[0];
  if (llvm::Error error = check(request))
    return error;
  rest.push_back(nullptr);
  request.options = kit::parseNvccOptions(rest.data());
  // Those are for the compiler of host code, which is passed over. A macro there would be lost.
  for (const auto &[name, value] : request.options)
    if (name == "--compiler-options" && llvm::Regex("(^|[, ])-[DUI]").match(value))
      return makeError("give -D, -U and -I directly, and not through -Xcompiler");
  std::erase_if(request.options,
                [](const kit::NvccOption &option) { return option.name == "--compiler-options"; });
  std::string identity = absolute(request.source);
  for (const char *argument : arguments)
    identity += '\0' + std::string(argument);
  request.hash = llvm::xxh3_64bits(identity);
  return request;
}

} // namespace streamexecutor::compiler::embed
