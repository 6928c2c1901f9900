#include "compiler/embed/Names.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/LangOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/TargetParser/Triple.h>

namespace streamexecutor::compiler::embed {
namespace {

using llvm::StringRef;

bool isKeyword(StringRef word) {
  static clang::IdentifierTable *const table = [] {
    clang::LangOptions language;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(language, clang::Language::CXX, {}, includes,
                                        clang::LangStandard::lang_cxx20);
    language.CXXOperatorNames = true;
    return new clang::IdentifierTable(language);
  }();
  return table->get(word).getTokenID() != clang::tok::identifier;
}

bool isInName(char c) { return clang::isAsciiIdentifierContinue(c) || !llvm::isASCII(c); }

/// From the shortest to the longest.
std::array<std::string, 3> listCandidates(const Member &member) {
  const StringRef whole = StringRef(member.sourceName).split('(').first;
  const std::size_t scope = whole.split('<').first.rfind("::");
  std::string types;
  for (const StringRef word : llvm::split(member.deviceTypes, ' '))
    if (word != "const" && !word.starts_with("*__restrict"))
      types += ' ' + word.str();
  return {toIdentifier(whole.substr(scope == StringRef::npos ? 0 : scope + 2)), toIdentifier(whole),
          toIdentifier(whole.str() + types)};
}

llvm::Error checkAliases(llvm::ArrayRef<Alias> aliases) {
  for (const Alias &alias : aliases)
    for (const Alias &other : aliases)
      if (other.sourceName == alias.sourceName && other.name != alias.name)
        return makeError(llvm::formatv("error: '{0}' has two names, {1} and {2}", alias.sourceName,
                                       alias.name, other.name));
  return llvm::Error::success();
}

} // namespace

bool isIdentifier(StringRef text) {
  return !text.empty() && !llvm::isDigit(text[0]) && llvm::all_of(text, isInName) &&
         !isKeyword(text);
}

std::string toIdentifier(StringRef text) {
  std::string name;
  while (!(text = text.drop_until(isInName)).empty()) {
    const StringRef word = text.take_while(isInName);
    name += (name.empty() ? "" : "_") + word.str();
    text = text.drop_front(word.size());
  }
  if (name.empty() || llvm::isDigit(name[0]))
    name.insert(0, "_");
  return isKeyword(name) || name == "std" || name == structName ? name + "_" : name;
}

llvm::Error nameMembers(llvm::ArrayRef<Alias> aliases, Unit &unit) {
  std::vector<Member *> members;
  for (auto *list : {&unit.declarations.kernels, &unit.declarations.variables})
    llvm::append_range(members, llvm::make_pointer_range(*list));
  if (llvm::Error error = checkAliases(aliases))
    return error;

  llvm::StringMap<unsigned> uses;
  for (unsigned round = 0; round < 3; ++round) {
    for (Member *member : members) {
      const auto *alias = llvm::find_if(
          aliases, [&](const Alias &each) { return each.sourceName == member->sourceName; });
      if (alias != aliases.end())
        member->name = alias->name;
      else if (round == 0 || uses[member->name] > 1)
        member->name = listCandidates(*member)[round];
    }
    uses = {{structName, 1}};
    for (const Member *member : members)
      ++uses[member->name];
  }
  for (const Member *member : members)
    if (uses[member->name] > 1)
      return makeError(llvm::formatv(
          "{0}: error: '{1}' cannot have the name {2}, which is taken; give it another in KERNELS "
          "(--kernel), as in \"other={3}({4})\"",
          member->place, member->sourceName, member->name,
          StringRef(member->sourceName).split('(').first, member->deviceTypes));

  auto symbols = llvm::concat<kit::Symbol>(unit.bundle.kernels, unit.bundle.globals);
  auto next = members.begin();
  for (kit::Symbol &symbol : symbols)
    symbol.name = (*next++)->name;
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler::embed
