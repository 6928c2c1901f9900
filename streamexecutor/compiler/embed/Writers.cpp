#include "compiler/embed/Writers.h"

#include "compiler/BuiltInAbi.h"
#include "compiler/embed/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace streamexecutor::compiler::embed {
namespace {

using llvm::formatv;
using llvm::StringRef;

/// The user's text, made safe for the middle of a line of comment.
std::string toComment(StringRef text) {
  std::string line = text.str();
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

/// One string literal.
std::string quote(StringRef bytes) {
  std::string text = "\"";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const unsigned char c = bytes[i];
    if (llvm::isPrint(c) && !StringRef("\"\\?").contains(c)) {
      text += c;
      continue;
    }
    const bool isBeforeDigit = i + 1 < bytes.size() && llvm::isDigit(bytes[i + 1]);
    text += '\\';
    for (const int shift : {6, 3, 0})
      if (isBeforeDigit || shift == 0 || c >> shift != 0)
        text += static_cast<char>('0' + (c >> shift & 7));
  }
  return text + '"';
}

/// Two targets may build one file, or two of one name. The inner namespace keeps them apart.
std::string wrapInNamespace(const Request &request, StringRef text) {
  return formatv(
      "// NO"
      "LINTBEGIN\nnamespace {0}::{1} {{\ninline namespace v{2:x-8} {{\n\n{3}\n} // namespace\n"
      "} // namespace {0}::{1}\n// NO"
      "LINTEND\n",
      request.outerNamespace, toIdentifier(request.source.stem().native()), request.hash >> 32,
      text);
}

std::string writeBanner(const Request &request) {
  return formatv("// se-compile made this from {0}, and will write over any change.\n",
                 toComment(request.source.filename().native()));
}

std::string writeOrigin(const Member &member, StringRef what) {
  return formatv("  /// {0}, at {1}.\n", toComment(what),
                 toComment(llvm::sys::path::filename(member.place)));
}

std::string writeKernel(const Member &kernel) {
  std::vector<HostParameter> parameters = kernel.parameters;
  if (!kernel.shared.type.empty())
    parameters.push_back({"se::SharedDeviceMemory<" + kernel.shared.type + ">",
                          kernel.shared.name + ", which is extern __shared__"});
  std::size_t width = 0;
  for (const HostParameter &parameter : parameters)
    width = std::max(width, parameter.type.size());
  std::string text = writeOrigin(kernel, "The kernel " + kernel.sourceName) + "  se::Kernel<";
  for (const auto [i, parameter] : llvm::enumerate(parameters)) {
    const bool isLast = i + 1 == parameters.size();
    text += parameter.type + (isLast ? ">" : ",");
    if (!parameter.name.empty())
      text += std::string(width - parameter.type.size(), ' ') + " // " + parameter.name;
    text += isLast ? "\n      " : "\n             ";
  }
  return text + (parameters.empty() ? "> " : "") + kernel.name + ";\n";
}

std::string writeVariable(const Member &variable) {
  return formatv("{0}  se::GlobalDeviceMemorySlice<{1}> {2};\n",
                 writeOrigin(variable, formatv("The variable {0}, of the type {1}",
                                               variable.sourceName, variable.deviceTypes)
                                           .str()),
                 variable.parameters[0].type, variable.name);
}

std::string escapeForMake(StringRef path) {
  std::string text;
  for (const char c : path)
    text += c == '$' ? "$$" : c == ' ' || c == '#' ? std::string{'\\', c} : std::string{c};
  return text;
}

} // namespace

std::string writeLayoutChecks(const Declarations &declarations) {
  std::string text;
  for (const TypeLayout &layout : declarations.layouts) {
    text += "  {\n    using T = " + layout.type + ";\n";
    for (const auto &[condition, message] : layout.checks)
      text +=
          formatv("    static_assert({0},\n                  {1});\n", condition, quote(message));
    text += "  }\n";
  }
  if (text.empty())
    return text;
  return "// These fail if the host lays a type out otherwise than the device.\n"
         "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"\n"
         "inline void checkLayouts() {\n" +
         text + "}\n#pragma GCC diagnostic pop\n";
}

std::string writeHeader(const Request &request, const Declarations &declarations) {
  std::string includes = "#include <streamexecutor/StreamExecutor.h>\n"
                         "#include <streamexecutor/detail/BuiltIn.h>\n";
  if (!declarations.includes.empty())
    includes += "\n#include <streamexecutor/DeviceCode.h>\n\n"
                "// These define the kernels' types. Each must compile by itself as plain C++.\n" +
                llvm::join(declarations.includes, "\n") + "\n";
  std::vector<std::string> members;
  llvm::transform(declarations.kernels, std::back_inserter(members), writeKernel);
  llvm::transform(declarations.variables, std::back_inserter(members), writeVariable);
  std::string lookups;
  for (const Member &member :
       llvm::concat<const Member>(declarations.kernels, declarations.variables))
    lookups += formatv("  loader.get(all.{0}, \"{0}\");\n", member.name);
  const std::string checks = writeLayoutChecks(declarations);
  const std::string body =
      formatv(R"(namespace se = ::streamexecutor;

/// Each member is a handle that keeps the code loaded.
struct {0} {{
{1}};

/// The code for {2}.
[[gnu::visibility("default")]] extern const std::string_view code;

/// Loads the code for this device. Each call gives variables of its own.
inline se::Expected<{0}> load(const se::Device &device) {{
  {0} all;
  se::detail::BuiltInLoader loader(device, code);
{3}  return loader.finish(all);
}
{4})",
              structName, llvm::join(members, "\n"), llvm::join(request.platforms, ", "), lookups,
              checks.empty() ? "" : "\n" + checks);
  return writeBanner(request) + "#pragma once\n\n" + includes + "\n" +
         wrapInNamespace(request, body);
}

std::string writeCode(const Request &request, const Parts &parts) {
  std::string bytes(builtInMagic);
  llvm::raw_string_ostream stream(bytes);
  llvm::support::endian::Writer numbers(stream, llvm::endianness::little);
  numbers.write(builtInVersion);
  for (const auto &[name, content] : parts)
    for (const StringRef text : {StringRef(name), StringRef(content)}) {
      numbers.write<std::uint64_t>(text.size());
      stream << text;
    }
  constexpr std::size_t bytesInLine = 256;
  std::string body = "[[gnu::visibility(\"default\")]] extern const std::string_view code;\n"
                     "constexpr std::string_view code(\n";
  for (std::size_t at = 0; at < bytes.size(); at += bytesInLine)
    body += quote(StringRef(bytes).substr(at, bytesInLine)) + "\n";
  body += formatv(", {0});\n", bytes.size());
  return writeBanner(request) +
         "#include <string_view>\n\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n" +
         wrapInNamespace(request, body);
}

std::string writeDependencies(const Request &request, llvm::ArrayRef<std::string> filesRead) {
  std::string rule = escapeForMake(request.output.native()) + ": " +
                     escapeForMake(absolute(request.source).native());
  std::string emptyRules;
  for (const std::string &file : filesRead)
    // Some of the toolkit's headers are only stood in for.
    if (llvm::sys::fs::exists(file)) {
      const std::string path = escapeForMake(std::filesystem::absolute(file).native());
      rule += " \\\n  " + path;
      emptyRules += path + ":\n";
    }
  return rule + "\n" + (request.wantsEmptyRules ? emptyRules : "");
}

llvm::Error writeFile(const std::filesystem::path &path, StringRef content) {
  if (path.has_parent_path())
    if (const std::error_code error =
            llvm::sys::fs::create_directories(path.parent_path().native()))
      return llvm::createFileError(path.native(), error);
  return llvm::writeToOutput(path.native(), [&](llvm::raw_ostream &stream) {
    stream << content;
    return llvm::Error::success();
  });
}

} // namespace streamexecutor::compiler::embed
