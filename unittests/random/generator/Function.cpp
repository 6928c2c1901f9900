#include "Function.h"

#include <algorithm>

namespace streamexecutor::random {

void Function::line(std::string_view pattern, Pieces pieces) {
  text_.append(2 * scopes_.size(), ' ').append(fill(pattern, pieces)).push_back('\n');
}

void Function::open(const std::string &header, Scope scope) {
  line(header.empty() ? "{" : "$0 {", {header});
  scopes_.push_back(std::move(scope));
}

void Function::close(const std::string &trailer) {
  scopes_.pop_back();
  line(trailer.empty() ? "}" : "} $0", {trailer});
}

unsigned Function::getTrips() const {
  unsigned trips = 1;
  for (const Scope &scope : scopes_)
    trips *= scope.trips;
  return trips;
}

Level Function::getFlow(std::size_t depth) const {
  Level flow = Level::Block;
  for (; depth < scopes_.size(); ++depth)
    flow = std::max(flow, scopes_[depth].level);
  return flow;
}

std::vector<Variable> Function::getReadable(Level level) const {
  std::vector<Variable> found;
  for (const Scope &scope : scopes_)
    for (const Variable &variable : scope.variables)
      if (variable.level <= level)
        found.push_back(variable);
  return found;
}

std::vector<Variable> Function::getAssignable() const {
  std::vector<Variable> found;
  for (std::size_t depth = 0; depth < scopes_.size(); ++depth)
    for (const Variable &variable : scopes_[depth].variables)
      if (variable.isMutable && getFlow(depth + 1) <= variable.level)
        found.push_back(variable);
  return found;
}

std::vector<Array> Function::getArrays(Level level) const {
  std::vector<Array> found;
  for (const Scope &scope : scopes_)
    for (const Array &array : scope.arrays)
      if (array.level <= level)
        found.push_back(array);
  return found;
}

std::vector<Object> Function::getObjects() const {
  std::vector<Object> found;
  for (const Scope &scope : scopes_)
    found.insert(found.end(), scope.objects.begin(), scope.objects.end());
  return found;
}

std::vector<std::string> Function::getJumps(Level level) const {
  std::vector<std::string> jumps;
  bool inLoop = false, inSwitch = false;
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (scope->kind == Scope::Sealed || scope->mask)
      break;
    if (level <= scope->level) {
      if (scope->kind == Scope::Labelled)
        jumps.push_back(fill("goto $0;", {scope->label}));
      if (scope->kind == Scope::Loop && !inLoop)
        jumps.emplace_back("continue;");
      if ((scope->kind == Scope::Loop || scope->kind == Scope::Switch) && !inLoop && !inSwitch)
        jumps.emplace_back("break;");
    }
    inLoop |= scope->kind == Scope::Loop;
    inSwitch |= scope->kind == Scope::Switch;
    level = std::max(level, scope->level);
  }
  return jumps;
}

bool Function::mayReturn(Level level) const {
  return std::max(level, getFlow()) <= exitLevel &&
         std::ranges::none_of(scopes_, [](const Scope &s) { return s.kind == Scope::Sealed; });
}

std::optional<Mask> Function::getMask() const {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope)
    if (scope->mask || scope->level == Level::Lane)
      return scope->mask;
  return std::nullopt;
}

} // namespace streamexecutor::random
