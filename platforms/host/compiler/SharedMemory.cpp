#include "host/compiler/SharedMemory.h"

#include <streamexecutor/kit/detail/Symbols.h>

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <set>

namespace streamexecutor::host {
namespace {

/// The entries in `bytes` bytes at `offset`. Empty if they are not all inside the file.
template <typename Entry>
std::vector<Entry> readEntries(std::string_view file, std::uint64_t offset, std::uint64_t bytes) {
  if (offset > file.size() || bytes > file.size() - offset || bytes < sizeof(Entry))
    return {};
  std::vector<Entry> entries(bytes / sizeof(Entry));
  std::memcpy(entries.data(), file.data() + offset, entries.size() * sizeof(Entry));
  return entries;
}

template <typename Entry>
std::vector<Entry> readContents(std::string_view file, const Elf64_Shdr &section) {
  return readEntries<Entry>(file, section.sh_offset, section.sh_size);
}

std::vector<Elf64_Shdr> readSectionHeaders(std::string_view file) {
  const auto header = readEntries<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr));
  if (header.empty() || !file.starts_with(ELFMAG) || header[0].e_ident[EI_CLASS] != ELFCLASS64)
    return {};
  // A count that is too large for the file's header is in the first section's.
  const auto first = readEntries<Elf64_Shdr>(file, header[0].e_shoff, sizeof(Elf64_Shdr));
  const std::uint64_t count =
      header[0].e_shnum != 0 || first.empty() ? header[0].e_shnum : first[0].sh_size;
  return readEntries<Elf64_Shdr>(file, header[0].e_shoff, count * sizeof(Elf64_Shdr));
}

/// Whether a thread-local variable is the source's, rather than the prelude's or the compiler's.
bool isSharedVariable(std::string_view symbol, const Elf64_Shdr &section) {
  if (symbol.starts_with("_ZGV") || symbol == "__tls_guard" ||
      (section.sh_size == sizeof(void *) &&
       section.sh_addralign >= dynamicSharedReferenceAlignment))
    return false;
  // An optimiser that splits a struct gives the parts names such as "threadIdx.0".
  const std::string name = kit::getSourceName(symbol.substr(0, symbol.find('.')));
  return !name.starts_with("__se::") && name != "threadIdx" && name != "blockIdx" &&
         name != "blockDim" && name != "gridDim";
}

/// The sections of some objects, and which of them refer to which.
class SectionGraph {
public:
  void add(std::string_view object);
  std::uint64_t sumSharedBytesFrom(const std::string &symbol) const;

private:
  struct Section {
    std::uint64_t sharedBytes = 0;
    /// It constructs all variables of the file, whichever of them its caller uses.
    bool isInitializer = false;
    std::set<const Section *> localTargets;
    std::set<std::string> globalTargets; ///< Any object may define these.
  };

  std::deque<Section> sections_;
  std::map<std::string, const Section *> definitions_;
};

void SectionGraph::add(std::string_view object) {
  const std::vector<Elf64_Shdr> headers = readSectionHeaders(object);
  const auto table = std::ranges::find(headers, Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
  if (table == headers.end() || table->sh_link >= headers.size())
    return;
  const auto symbols = readContents<Elf64_Sym>(object, *table);
  auto names = readContents<char>(object, headers[table->sh_link]);
  names.push_back('\0');
  const auto extension =
      std::ranges::find(headers, Elf64_Word{SHT_SYMTAB_SHNDX}, &Elf64_Shdr::sh_type);
  const auto largeIndices = extension == headers.end()
                                ? std::vector<Elf64_Word>()
                                : readContents<Elf64_Word>(object, *extension);
  const auto getName = [&](const Elf64_Sym &symbol) -> std::string {
    return &names[std::min<std::size_t>(symbol.st_name, names.size() - 1)];
  };
  // The null section, which refers to nothing, for a symbol that is in none.
  const auto getSectionIndex = [&](std::size_t i) -> std::size_t {
    std::size_t index = symbols[i].st_shndx;
    if (index >= SHN_LORESERVE)
      index = index == SHN_XINDEX && i < largeIndices.size() ? largeIndices[i] : SHN_UNDEF;
    return index < headers.size() ? index : SHN_UNDEF;
  };

  const std::size_t first = sections_.size();
  sections_.resize(first + headers.size());
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const std::size_t index = getSectionIndex(i);
    if (index == SHN_UNDEF)
      continue;
    Section &section = sections_[first + index];
    const std::string name = getName(symbols[i]);
    if (ELF64_ST_TYPE(symbols[i].st_info) == STT_TLS && isSharedVariable(name, headers[index]))
      section.sharedBytes += symbols[i].st_size;
    section.isInitializer |= name.starts_with("__tls_init");
    if (ELF64_ST_BIND(symbols[i].st_info) != STB_LOCAL)
      definitions_.try_emplace(name, &section);
  }
  for (const Elf64_Shdr &header : headers) {
    if (header.sh_type != SHT_RELA || header.sh_info >= headers.size() ||
        !(headers[header.sh_info].sh_flags & SHF_ALLOC))
      continue;
    Section &from = sections_[first + header.sh_info];
    for (const Elf64_Rela &relocation : readContents<Elf64_Rela>(object, header)) {
      const std::size_t i = ELF64_R_SYM(relocation.r_info);
      if (i < symbols.size() && ELF64_ST_BIND(symbols[i].st_info) == STB_LOCAL)
        from.localTargets.insert(&sections_[first + getSectionIndex(i)]);
      else if (i < symbols.size())
        from.globalTargets.insert(getName(symbols[i]));
    }
  }
}

std::uint64_t SectionGraph::sumSharedBytesFrom(const std::string &symbol) const {
  std::set<const Section *> seen;
  std::vector<const Section *> pending;
  const auto visit = [&](const Section *section) {
    if (!section->isInitializer && seen.insert(section).second)
      pending.push_back(section);
  };
  const auto visitDefinition = [&](const std::string &name) {
    if (const auto found = definitions_.find(name); found != definitions_.end())
      visit(found->second);
  };
  std::uint64_t bytes = 0;
  for (visitDefinition(symbol); !pending.empty();) {
    const Section &section = *pending.back();
    pending.pop_back();
    bytes += section.sharedBytes;
    std::ranges::for_each(section.localTargets, visit);
    std::ranges::for_each(section.globalTargets, visitDefinition);
  }
  return bytes;
}

} // namespace

void measureSharedMemory(std::span<const std::string> objects, std::span<kit::Symbol> kernels) {
  SectionGraph graph;
  for (const std::string &object : objects)
    graph.add(object);
  for (kit::Symbol &kernel : kernels)
    kernel.flags = graph.sumSharedBytesFrom(kernel.symbol);
}

} // namespace streamexecutor::host
