#include "code/text/Macros.h"

namespace streamexecutor::detail {
namespace {

/// Ends a chain of macros that name each other.
constexpr int maxSteps = 16;

/// The X of "(X)", or empty if `text` is not one plain argument.
std::string_view getSoleArgument(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('(') || text.find_first_of("(),\"'\\", 1) != text.size() - 1 ||
      !text.ends_with(')'))
    return {};
  return trim(text.substr(1, text.size() - 2));
}

} // namespace

Macro &Macros::note(const Directive &directive, const ScannedFile &file, bool mayBeSkipped) {
  const std::string_view name = leadingIdentifier(directive.argument);
  const std::string_view rest = std::string_view(directive.argument).substr(name.size());
  const bool isDefinition = directive.kind == DirectiveKind::Define;
  const auto [entry, isNew] = macros_.try_emplace(name);
  Macro &macro = entry->second;
  macro.parameters = rest.substr(0, rest.starts_with('(') ? rest.find(')') + 1 : 0);
  macro.value = trim(rest.substr(macro.parameters.size()));
  macro.defined.reset();
  if (isDefinition && !mayBeSkipped)
    macro.defined = conditions_.getMark();
  macro.definer = isDefinition && (isNew || macro.definer == &file) ? &file : nullptr;
  return macro;
}

const Macro *Macros::find(std::string_view name) const {
  const auto entry = macros_.find(name);
  return entry == macros_.end() ? nullptr : &entry->second;
}

const Macro *Macros::findCertain(std::string_view name) const {
  const Macro *macro = find(name);
  return macro && macro->defined && conditions_.holds(*macro->defined) ? macro : nullptr;
}

/// Follows a macro's name to text that has none of the user's macros in it.
std::optional<std::string_view> Macros::expandArgument(std::string_view argument) const {
  for (int step = 0; step < maxSteps; ++step) {
    const Macro *macro = findCertain(argument);
    if (!macro || !macro->parameters.empty())
      break;
    argument = macro->value;
  }
  for (std::string_view rest = argument; !rest.empty();) {
    const std::string_view word = leadingIdentifier(rest);
    if (!word.empty() && find(word))
      return std::nullopt;
    rest.remove_prefix(word.empty() ? 1 : word.size());
  }
  return argument;
}

std::optional<HeaderName> Macros::resolveHeader(std::string_view argument) const {
  std::string_view name = leadingIdentifier(argument);
  for (int step = 0; step < maxSteps && !name.empty() && name == argument; ++step) {
    const Macro *macro = findCertain(name);
    if (!macro || !macro->parameters.empty())
      return std::nullopt;
    argument = macro->value;
    name = leadingIdentifier(argument);
  }
  if (name.empty())
    return parseHeaderName(argument);

  // The usual pair: `#define QUOTE(x) #x` and `#define EXPAND_AND_QUOTE(x) QUOTE(x)`.
  std::optional<std::string_view> text = getSoleArgument(argument.substr(name.size()));
  for (int step = 0; step < maxSteps && text && !text->empty(); ++step) {
    const Macro *macro = findCertain(name);
    const std::string_view parameter = macro ? getSoleArgument(macro->parameters) : "";
    if (parameter.empty())
      break;
    if (macro->value.starts_with('#') && trim(macro->value.substr(1)) == parameter)
      return HeaderName{std::string(*text), true};
    name = leadingIdentifier(macro->value);
    if (getSoleArgument(macro->value.substr(name.size())) != parameter)
      break;
    text = expandArgument(*text);
  }
  return std::nullopt;
}

} // namespace streamexecutor::detail
