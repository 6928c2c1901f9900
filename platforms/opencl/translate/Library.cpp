#include "opencl/translate/Library.h"

#include "common/Preprocessor.h"

#include <fmt/format.h>

#include <unordered_map>

namespace streamexecutor::opencl::translate {
namespace {

using common::Token;
using common::Tokens;

constexpr std::string_view libraryText =
#include "Library.cl.inc"
    ;

struct Definition {
  std::string_view name; ///< Without the prefix.
  Tokens tokens;
};

/// Library.cl, cut into its typedefs and functions.
struct Index {
  common::Preprocessed source = common::preprocess(libraryText);
  std::vector<Definition> definitions;
  std::unordered_map<std::string_view, LibraryEntry> entries;

  Index() {
    for (Tokens rest = source.tokens; !rest.empty();) {
      const bool isType = rest[0].is("typedef");
      std::size_t last = 0;
      std::string_view name;
      for (; !rest[last].is(isType ? ";" : "{"); ++last) {
        if (rest[last].text.starts_with(namePrefix))
          name = rest[last].text.substr(namePrefix.size());
        if (rest[last].opens())
          last = findClosing(rest, last);
      }
      last = isType ? last : findClosing(rest, last);
      entries[name] = !isType                ? LibraryEntry::Function
                      : rest[1].is("struct") ? LibraryEntry::VectorType
                                             : LibraryEntry::IntegerType;
      definitions.push_back({name, rest.first(last + 1)});
      rest = rest.subspan(last + 1);
    }
  }
};

const Index &getIndex() {
  // Never destroyed, since a program may compile from a static destructor.
  static const Index *const index = new Index;
  return *index;
}

/// The extension without which a device cannot compile the definition.
std::string_view findExtension(Tokens tokens) {
  std::string_view extension;
  for (const Token &token : tokens) {
    if (token.text.starts_with("atom_"))
      return "cl_khr_int64_base_atomics";
    if (token.text.find("double") != std::string_view::npos)
      extension = "cl_khr_fp64";
  }
  return extension;
}

} // namespace

LibraryEntry findInLibrary(std::string_view name) {
  const auto found = getIndex().entries.find(name);
  return found == getIndex().entries.end() ? LibraryEntry::None : found->second;
}

std::string writeLibrary(const std::set<std::string_view> &names) {
  // A definition needs only earlier ones, so one pass backwards finds them all.
  std::set<std::string_view> needed = names;
  const std::vector<Definition> &definitions = getIndex().definitions;
  for (auto definition = definitions.rbegin(); definition != definitions.rend(); ++definition)
    if (needed.contains(definition->name))
      for (const Token &token : definition->tokens)
        if (token.text.starts_with(namePrefix))
          needed.insert(token.text.substr(namePrefix.size()));

  std::string text;
  for (const auto &[name, tokens] : definitions) {
    if (!needed.contains(name))
      continue;
    const std::string_view extension = findExtension(tokens);
    text += extension.empty()
                ? joinTokens(tokens) + '\n'
                : fmt::format("#ifdef {}\n{}\n#endif\n", extension, joinTokens(tokens));
  }
  return text;
}

} // namespace streamexecutor::opencl::translate
