#include <streamexecutor/kit/CodeBundle.h>

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <cstring>

namespace streamexecutor::kit {
namespace {

/// Programs have bundles built in, so this format must stay readable: see compiler/BuiltInAbi.h.
constexpr std::string_view magic = "SEPROD02";

/// The one description of the format. `archive` either writes each field or reads it.
template <typename Archive, typename ProductT> void transfer(Archive &archive, ProductT &bundle) {
  archive.text(bundle.format);
  archive.text(bundle.code);
  archive.text(bundle.extra);
  for (auto *symbols : {&bundle.kernels, &bundle.functions, &bundle.globals})
    archive.list(*symbols, [&](auto &symbol) {
      archive.text(symbol.name);
      archive.text(symbol.symbol);
      archive.number(symbol.flags);
      archive.number(symbol.value);
      archive.list(symbol.parameters, [&](auto &parameter) {
        archive.number(parameter.kind);
        archive.number(parameter.typeClass);
        archive.number(parameter.typeBytes);
        archive.text(parameter.typeName);
        archive.number(parameter.access);
      });
    });
}

struct ProductWriter {
  std::string bytes{magic};

  void number(std::integral auto value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  }
  void text(const std::string &value) {
    number(std::uint64_t{value.size()});
    bytes += value;
  }
  void list(const auto &items, auto write) {
    number(std::uint64_t{items.size()});
    std::ranges::for_each(items, write);
  }
};

struct ProductReader {
  std::string_view rest;
  bool isShort = false;

  std::string_view take(std::uint64_t count) {
    isShort |= count > rest.size();
    const std::string_view taken = rest.substr(0, isShort ? 0 : count);
    rest.remove_prefix(taken.size());
    return taken;
  }
  void number(std::integral auto &value) {
    if (const std::string_view bytes = take(sizeof value); !isShort)
      std::memcpy(&value, bytes.data(), sizeof value);
  }
  std::uint64_t count() {
    std::uint64_t value = 0;
    number(value);
    return value;
  }
  void text(std::string &value) { value = take(count()); }
  void list(auto &items, auto read) {
    for (std::uint64_t left = count(); left > 0 && !isShort; --left)
      read(items.emplace_back());
  }
};

std::string removeSpaces(std::string_view name) {
  std::string text(name.substr(name.starts_with("::") ? 2 : 0));
  std::erase(text, ' ');
  return text;
}

std::string listNames(const std::vector<const Symbol *> &symbols) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(symbols.size(), most); ++i)
    text += fmt::format("{}'{}'", i == 0 ? "" : ", ", symbols[i]->name);
  if (symbols.size() > most)
    text += fmt::format(" and {} more", symbols.size() - most);
  return symbols.empty() ? "none" : text;
}

} // namespace

std::string CodeBundle::pack() const {
  ProductWriter writer;
  transfer(writer, *this);
  return std::move(writer.bytes);
}

Expected<CodeBundle> CodeBundle::unpack(std::string_view bytes) {
  ProductReader reader{bytes};
  CodeBundle bundle;
  if (reader.take(magic.size()) == magic) {
    transfer(reader, bundle);
    if (!reader.isShort && reader.rest.empty())
      return bundle;
  }
  return make_error(ErrorCode::InvalidArgument,
                    fmt::format("these {} bytes are not a whole compiled module", bytes.size()));
}

Expected<CodeBundle> CodeBundle::unpack(std::span<const std::byte> bytes) {
  return unpack(std::string_view(reinterpret_cast<const char *>(bytes.data()), bytes.size()));
}

void CodeBundle::addSymbolsOf(const CodeBundle &object) {
  for (const auto list : {&CodeBundle::kernels, &CodeBundle::functions, &CodeBundle::globals}) {
    const auto known = static_cast<std::ptrdiff_t>((this->*list).size());
    for (const Symbol &symbol : object.*list) {
      // Two objects may export one template instance or inline function.
      const auto begin = (this->*list).begin();
      if (std::ranges::find(begin, begin + known, symbol.name, &Symbol::name) == begin + known)
        (this->*list).push_back(symbol);
    }
  }
}

Expected<const Symbol *> findSymbol(std::span<const Symbol> symbols, std::string_view name,
                                    std::string_view noun) {
  const std::string wanted = removeSpaces(name);
  std::vector<const Symbol *> all, exact, unqualified;
  for (const Symbol &symbol : symbols) {
    const std::string spelling = removeSpaces(symbol.name);
    all.push_back(&symbol);
    if (spelling == wanted)
      exact.push_back(&symbol);
    else if (spelling.ends_with("::" + wanted))
      unqualified.push_back(&symbol);
  }
  const std::vector<const Symbol *> &matches = exact.empty() ? unqualified : exact;
  if (matches.size() == 1)
    return matches[0];
  if (matches.empty())
    return make_error(ErrorCode::NotFound, fmt::format("the module has no {} '{}'; it has {}", noun,
                                                       name, listNames(all)));
  return make_error(ErrorCode::InvalidArgument,
                    fmt::format("the {} name '{}' is ambiguous: the module has {}", noun, name,
                                listNames(matches)));
}

} // namespace streamexecutor::kit
