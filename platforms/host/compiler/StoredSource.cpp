#include "host/compiler/StoredSource.h"

namespace streamexecutor::host {
namespace {

std::vector<common::Symbol> toSymbols(const char *const *names) {
  std::vector<common::Symbol> symbols;
  for (; names && *names; ++names)
    symbols.emplace_back().name = *names;
  return symbols;
}

std::vector<const char *> toNames(const std::vector<common::Symbol> &symbols) {
  std::vector<const char *> names(symbols.size() + 1);
  for (std::size_t i = 0; i < symbols.size(); ++i)
    names[i] = symbols[i].name.c_str();
  return names;
}

} // namespace

std::string StoredSource::pack(const SeSource &source) {
  common::CodeBundle bundle{
      source.name ? source.name : "", {source.text, source.textBytes}, "",
      toSymbols(source.kernels),      toSymbols(source.functions),     toSymbols(source.globals)};
  for (const common::Symbol &option : toSymbols(source.options))
    bundle.extra += option.name + '\0';
  return bundle.pack();
}

StoredSource::StoredSource(const common::CodeBundle &bundle)
    : kernels_(toNames(bundle.kernels)), globals_(toNames(bundle.globals)),
      functions_(toNames(bundle.functions)) {
  for (std::size_t at = 0; at < bundle.extra.size(); at = bundle.extra.find('\0', at) + 1)
    options_.push_back(&bundle.extra[at]);
  options_.push_back(nullptr);
  source_ = {SE_SOURCE_SIZE,      SE_COMPILE_OBJECT,  "cuda-c++",      bundle.format.c_str(),
             bundle.code.c_str(), bundle.code.size(), options_.data(), kernels_.data(),
             globals_.data(),     functions_.data()};
}

} // namespace streamexecutor::host
