#include "compiler/embed/Nvcc.h"

#include "compiler/embed/Writers.h"
#include "compiler/frontend/Interface.h"

#include <streamexecutor/kit/Process.h>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler::embed {
namespace {

using llvm::StringRef;
using Path = std::filesystem::path;

constexpr const char *deviceCodeHeader =
#include "DeviceCode.h.inc"
    ;

std::string readOrEmpty(const Path &file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file.native());
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// nvcc cuts values at commas and passes them through a shell. So those for the preprocessor go
/// straight to it, in a file of its own format.
struct Arguments {
  std::vector<std::string> forNvcc;
  std::string forPreprocessor;

  void addForPreprocessor(StringRef word) {
    forPreprocessor += '"';
    for (const char c : word)
      forPreprocessor += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    forPreprocessor += "\"\n";
  }
};

Arguments sortOptions(const Request &request, const Options &translated) {
  Arguments arguments{request.onlyForNvcc, ""};
  bool isValue = false;
  for (const StringRef option : translated.clangOptions) {
    const bool takesValue = llvm::is_contained({"-isystem", "-include"}, option);
    if (std::exchange(isValue, takesValue) || takesValue || option.starts_with("-isystem") ||
        llvm::is_contained({"-D", "-U", "-I"}, option.take_front(2)))
      arguments.addForPreprocessor(option);
    else if (option.starts_with("-std="))
      arguments.forNvcc.emplace_back(option);
  }
  for (const auto &[name, value] : request.options)
    if (!llvm::is_contained({"", "--define-macro", "--undefine-macro", "--include-path", "--std",
                             "--time-limit", "--memory-limit"},
                            name))
      arguments.forNvcc.push_back(std::string(name) + (value.empty() ? "" : "=") +
                                  std::string(value));
  return arguments;
}

/// nvcc writes a backslash before each space in a path.
std::string removeEscapes(StringRef path) { return llvm::join(llvm::split(path, "\\ "), " "); }

/// The kernels and variables that the PTX defines.
std::vector<std::string> listSymbols(StringRef ptx) {
  static const llvm::Regex definition(R"(^(\.(visible|weak) +)?\.(entry|global|const) )");
  std::vector<std::string> symbols;
  for (StringRef line : llvm::split(ptx, '\n'))
    if (line.starts_with(".") && definition.match(line)) {
      // A managed variable has .attribute(.managed) before its type.
      line = line.substr(line.find(".managed)") + 1).drop_until(llvm::isSpace);
      symbols.emplace_back(line.take_front(line.find_first_of("[(=;")).rtrim().rsplit(' ').second);
    }
  return symbols;
}

/// Without the scopes in which each compiler hides what is private to a file.
std::string demangleForBoth(StringRef symbol) {
  static const llvm::Regex hidden(R"((\(anonymous namespace\)|_INTERNAL_[[:alnum:]_]+)::)");
  std::string text = llvm::demangle(symbol);
  while (hidden.match(text))
    text = hidden.sub("", text);
  return text;
}

/// The two compilers may encode a template's parameters differently, but not its arguments.
std::string getTemplateName(StringRef symbol) {
  const std::string text = demangleForBoth(symbol);
  const std::size_t end = text.find(">(");
  return end == std::string::npos ? text : text.substr(0, end);
}

llvm::Error takeSymbols(llvm::ArrayRef<std::string> defined, llvm::ArrayRef<Member> members,
                        std::vector<kit::Symbol> &symbols) {
  using Key = std::string (*)(StringRef);
  const Key keys[] = {[](StringRef symbol) { return symbol.str(); }, demangleForBoth,
                      getTemplateName};
  std::map<std::string, std::vector<StringRef>> byKey[std::size(keys)];
  for (const auto [key, map] : llvm::zip(keys, byKey))
    for (const std::string &symbol : defined)
      map[key(symbol)].push_back(symbol);
  for (const auto [member, symbol] : llvm::zip_equal(members, symbols)) {
    symbol.symbol.clear();
    for (const auto [key, map] : llvm::zip(keys, byKey))
      if (const auto &matches = map[key(member.mangledName)];
          symbol.symbol.empty() && matches.size() == 1)
        symbol.symbol = matches[0];
    if (symbol.symbol.empty())
      return makeError(llvm::formatv("{0}: error: nvcc made no code for '{1}' with the types ({2})",
                                     member.place, member.sourceName, member.deviceTypes));
  }
  return llvm::Error::success();
}

/// Leaves the fatbin, the rule for Make and nvcc's intermediate files in `folder`.
llvm::Error runNvcc(const Request &request, const Options &options,
                    const Declarations &declarations, const Path &folder) {
  Arguments arguments = sortOptions(request, options);
  arguments.addForPreprocessor("-idirafter" + folder.native());
  const std::string text = llvm::formatv(
      "#include <streamexecutor/DeviceCode.h>\n#include \"{0}\"{1}#include <cstddef>\n"
      "#include <type_traits>\nnamespace __se_layouts {{\n{2}}\n",
      absolute(request.source).native(), spellExports(options), writeLayoutChecks(declarations));
  for (const auto &[name, content] : {std::pair<const char *, StringRef>{"all.cu", text},
                                      {"options", arguments.forPreprocessor},
                                      {"streamexecutor/DeviceCode.h", deviceCodeHeader}})
    if (llvm::Error error = writeFile(folder / name, content))
      return error;
  std::vector<std::string> words{request.nvcc,
                                 "-fatbin",
                                 folder / "all.cu",
                                 "-o",
                                 folder / "all.fatbin",
                                 "--keep",
                                 "--keep-dir",
                                 folder,
                                 "-MD",
                                 "-MF",
                                 folder / "all.d",
                                 "-MT",
                                 "all",
                                 "--expt-relaxed-constexpr",
                                 "--extended-lambda",
                                 "--diag-suppress=1427",
                                 "-Xcompiler",
                                 "@" + (folder / "options").native()};
  llvm::append_range(words, arguments.forNvcc);
  const Expected<kit::Outcome> outcome = kit::runProgram(words, kit::copyEnvironment(folder), "");
  if (!outcome)
    return makeError(outcome.takeError().getMessage());
  if (outcome->status != 0)
    return makeError(outcome->output + outcome->log +
                     "note: nvcc reads host code too; with SE_NVCC=OFF (--nvcc=none), se-compile "
                     "makes PTX instead");
  llvm::errs() << outcome->output << outcome->log;
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::string> buildFatbin(const Request &request, const Reading &reading,
                                        const Declarations &declarations) {
  llvm::SmallString<0> made;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("se-compile", made))
    return makeError("error: cannot make a temporary folder: " + error.message());
  const auto remove = llvm::make_scope_exit([&] { (void)llvm::sys::fs::remove_directories(made); });
  const Path folder = made.c_str();
  if (llvm::Error error = runNvcc(request, reading.options, declarations, folder))
    return error;

  kit::CodeBundle bundle = reading.unit.bundle;
  bundle.format = "fatbin";
  bundle.code = readOrEmpty(folder / "all.fatbin");
  // Each line after the first names one file.
  for (const std::string rule = readOrEmpty(folder / "all.d");
       const StringRef line : llvm::drop_begin(llvm::split(rule, '\n')))
    if (!line.contains(folder.native()))
      bundle.extra += removeEscapes(line.trim(" \\")) + "\n";
  std::vector<std::string> defined;
  for (const auto &file : std::filesystem::directory_iterator(folder))
    if (file.path().extension() == ".ptx" && defined.empty())
      defined = listSymbols(readOrEmpty(file.path()));
  const Declarations &own = reading.unit.declarations;
  if (llvm::Error error = takeSymbols(defined, own.kernels, bundle.kernels))
    return error;
  if (llvm::Error error = takeSymbols(defined, own.variables, bundle.globals))
    return error;
  return bundle.pack();
}

} // namespace streamexecutor::compiler::embed
