// Which function of a name a call means. The compiler decides, so this need only be right when it
// is sure: to follow pointers into the user's overloads of the library, and to find recursion.
#include "opencl/translate/Parser.h"

#include "opencl/translate/Library.h"

#include <fmt/format.h>

namespace streamexecutor::opencl::translate {
namespace {

/// False where they are not known. An array counts as a pointer to its first element.
bool areSame(const Type &a, const Type &b) {
  return a.shape.size() == b.shape.size() && a.scalar == b.scalar && a.record == b.record &&
         a.lane == b.lane &&
         (a.scalar != Scalar::Unknown || a.record || (!a.name.empty() && a.name == b.name));
}

/// The overloads whose pointers, or else all of whose parameters, have the arguments' types.
std::vector<const Overload *> findMatches(const Entity &callee, std::span<const Value> arguments,
                                          bool pointersOnly) {
  const auto matches = [&](const Type &parameter, const Value &argument) {
    return (pointersOnly && parameter.shape.empty()) || areSame(parameter, argument.type);
  };
  std::vector<const Overload *> found;
  for (const Overload &overload : callee.overloads)
    if (std::ranges::equal(overload.parameters, arguments, matches))
      found.push_back(&overload);
  return found;
}

/// Null unless it is certain.
const Overload *resolve(const Entity &callee, std::span<const Value> arguments, bool isInLibrary) {
  std::vector<const Overload *> found;
  for (const Overload &overload : callee.overloads)
    if (overload.parameters.size() == arguments.size())
      found.push_back(&overload);
  if (isInLibrary || found.size() > 1)
    found = findMatches(callee, arguments, false);
  return found.size() == 1 ? found[0] : nullptr;
}

/// Searches depth first, with a stack of its own since a chain of calls may be long.
void refuseCycles(const Overload &root, std::map<const Overload *, bool> &isFinished) {
  std::vector<std::pair<const Overload *, std::size_t>> path;
  if (isFinished.emplace(&root, false).second)
    path.emplace_back(&root, 0);
  while (!path.empty()) {
    auto &[function, next] = path.back();
    if (next == function->calls.size()) {
      isFinished[function] = true;
      path.pop_back();
      continue;
    }
    const auto [callee, call] = function->calls[next++];
    if (const auto [entry, isNew] = isFinished.emplace(callee, false); isNew)
      path.emplace_back(callee, 0);
    else if (!entry->second)
      refuse(*call, fmt::format("recursion ('{}')", call->text));
  }
}

} // namespace

Overload &Parser::declareOverload(Entity &function, Overload overload) {
  for (Overload &other : function.overloads) {
    if (other.parameters.size() != overload.parameters.size())
      continue;
    if (!function.isOverloaded ||
        (other.signature == overload.signature &&
         std::ranges::equal(other.parameters, overload.parameters, areSame)))
      return other;
    // In C a comparison and an enumerator are ints, so they would choose the wrong one.
    for (std::size_t i = 0; i < other.parameters.size(); ++i) {
      const Type &a = other.parameters[i], &b = overload.parameters[i];
      if (a.isArithmetic && b.isArithmetic && a.shape.empty() && b.shape.empty() &&
          (a.isBool() != b.isBool() || a.isEnum() != b.isEnum()))
        refuse(peek(), "overloads that tell a bool or an enum from a number");
    }
  }
  return function.overloads.emplace_back(std::move(overload));
}

void Parser::passArguments(const Token &name, Entity &callee, std::span<const Value> arguments,
                           std::span<const Token *const> starts) {
  const bool isInLibrary = findInLibrary(name.text) != LibraryEntry::None;
  if (const Overload *called = resolve(callee, arguments, isInLibrary); called && overload_)
    overload_->calls.emplace_back(called, &name);
  // The library's own overloads take pointers to any memory.
  if (isInLibrary && findMatches(callee, arguments, true).empty())
    return;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    if (callee.pointees.contains(i))
      unify(*starts[i], callee.pointees[i], arguments[i].getInnermostTarget());
}

void Parser::refuseRecursion() const {
  std::map<const Overload *, bool> isFinished;
  for (const Entity &entity : entities_)
    for (const Overload &overload : entity.overloads)
      refuseCycles(overload, isFinished);
}

} // namespace streamexecutor::opencl::translate
