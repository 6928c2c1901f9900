#include "cuda/compiler/Binary.h"

#include "cuda/runtime/Status.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <vector>

namespace streamexecutor::cuda {
namespace {

constexpr std::string_view fatbinMagic = "\x50\xed\x55\xba";
constexpr unsigned char kernelSymbolFlag = 0x10; ///< In st_other.

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t headerBytes;
  std::uint64_t payloadBytes;
};

/// The start of the header of each image in a fatbin.
struct FatbinEntry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t headerBytes;
  std::uint64_t payloadBytes;
  std::uint32_t compressedBytes;
  std::uint32_t reserved;
};

Error checkRange(std::string_view bytes, std::string_view part, std::uint64_t offset,
                 std::uint64_t count) {
  if (offset <= bytes.size() && count <= bytes.size() - offset)
    return Error::success();
  return fail(ErrorCode::InvalidArgument,
              "the binary is truncated or damaged: its {} takes {} bytes at offset {}, but there "
              "are only {}",
              part, count, offset, bytes.size());
}

Error damaged(std::string_view what) {
  return fail(ErrorCode::InvalidArgument, "the binary is damaged: {}", what);
}

/// The range has been checked.
template <typename T> T readAt(std::string_view bytes, std::uint64_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

template <typename T>
Expected<std::vector<T>> readTable(std::string_view bytes, std::string_view part,
                                   std::uint64_t offset, std::uint64_t count) {
  if (count > bytes.size())
    return damaged(fmt::format("its {} has {} entries", part, count));
  if (Error error = checkRange(bytes, part, offset, count * sizeof(T)))
    return error;
  std::vector<T> table(count);
  for (std::uint64_t i = 0; i < count; ++i)
    table[i] = readAt<T>(bytes, offset + i * sizeof(T));
  return table;
}

/// Uninitialised, shared and local memory have sections with a size but no bytes.
bool hasBytes(const Elf64_Shdr &section) {
  constexpr std::uint32_t global = SHT_LOPROC + 7, local = SHT_LOPROC + 9, shared = SHT_LOPROC + 10,
                          reservedShared = SHT_LOPROC + 21;
  const std::uint32_t type = section.sh_type;
  return type != SHT_NULL && type != SHT_NOBITS && type != global && type != local &&
         type != shared && type != reservedShared;
}

std::string_view getBytes(std::string_view cubin, const Elf64_Shdr &section) {
  return hasBytes(section) ? cubin.substr(section.sh_offset, section.sh_size) : std::string_view();
}

Expected<std::string_view> readString(std::string_view table, std::uint64_t offset) {
  const std::size_t end = table.find('\0', offset);
  if (end == std::string_view::npos)
    return damaged("a name lies outside its string table");
  return table.substr(offset, end - offset);
}

Error checkSegments(std::string_view cubin, const Elf64_Ehdr &header) {
  if (header.e_phnum != 0 && header.e_phentsize != sizeof(Elf64_Phdr))
    return damaged("its segment headers have the wrong size");
  const auto segments =
      readTable<Elf64_Phdr>(cubin, "segment table", header.e_phoff, header.e_phnum);
  if (!segments)
    return segments.takeError();
  for (const Elf64_Phdr &segment : *segments)
    if (Error error = checkRange(cubin, "segment", segment.p_offset, segment.p_filesz))
      return error;
  return Error::success();
}

Expected<std::vector<Elf64_Shdr>> readSections(std::string_view cubin) {
  if (Error error = checkRange(cubin, "ELF header", 0, sizeof(Elf64_Ehdr)))
    return error;
  const auto header = readAt<Elf64_Ehdr>(cubin, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_CUDA)
    return fail(ErrorCode::InvalidArgument, "the binary is an ELF file, but not a 64-bit cubin");
  if (header.e_shentsize != sizeof(Elf64_Shdr))
    return damaged("its section headers have the wrong size");
  if (Error error = checkSegments(cubin, header))
    return error;

  // Numbers that do not fit the ELF header are kept in the first section's.
  if (Error error = checkRange(cubin, "section table", header.e_shoff, sizeof(Elf64_Shdr)))
    return error;
  const auto first = readAt<Elf64_Shdr>(cubin, header.e_shoff);
  const std::uint64_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
  const std::uint64_t names = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;

  auto sections = readTable<Elf64_Shdr>(cubin, "section table", header.e_shoff, count);
  if (!sections)
    return sections;
  for (const Elf64_Shdr &section : *sections) {
    if (names >= count || section.sh_link >= count)
      return damaged("it refers to a section that it does not have");
    if (hasBytes(section))
      if (Error error = checkRange(cubin, "section", section.sh_offset, section.sh_size))
        return error;
  }
  for (const Elf64_Shdr &section : *sections)
    if (const auto name = readString(getBytes(cubin, (*sections)[names]), section.sh_name); !name)
      return name.takeError();
  return sections;
}

Error validateFatbin(std::string_view bytes) {
  if (Error error = checkRange(bytes, "fatbin header", 0, sizeof(FatbinHeader)))
    return error;
  const auto header = readAt<FatbinHeader>(bytes, 0);
  if (header.headerBytes < sizeof header)
    return damaged("its fatbin header is too short");
  if (Error error = checkRange(bytes, "list of images", header.headerBytes, header.payloadBytes))
    return error;
  bytes = bytes.substr(0, header.headerBytes + header.payloadBytes);

  for (std::uint64_t offset = header.headerBytes; offset < bytes.size();) {
    if (Error error = checkRange(bytes, "image header", offset, sizeof(FatbinEntry)))
      return error;
    const auto entry = readAt<FatbinEntry>(bytes, offset);
    if (entry.headerBytes < sizeof entry || entry.compressedBytes > entry.payloadBytes)
      return damaged("an image's header contradicts itself");
    offset += entry.headerBytes;
    if (Error error = checkRange(bytes, "image", offset, entry.payloadBytes))
      return error;
    const std::string_view image = bytes.substr(offset, entry.payloadBytes);
    if (entry.compressedBytes == 0 && image.starts_with(ELFMAG))
      if (Error error = readSymbols(image).takeError())
        return error;
    offset += entry.payloadBytes;
  }
  return Error::success();
}

} // namespace

Error validateBinary(std::string_view bytes) {
  if (bytes.starts_with(fatbinMagic))
    return validateFatbin(bytes);
  if (bytes.starts_with(ELFMAG))
    return readSymbols(bytes).takeError();
  return fail(ErrorCode::InvalidArgument, "these {} bytes are neither a cubin nor a fatbin",
              bytes.size());
}

bool looksBinary(std::string_view bytes) {
  const auto isText = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  return !bytes.starts_with("//") && !bytes.starts_with("/*") &&
         !std::ranges::all_of(bytes.substr(0, 4), isText);
}

Expected<CubinSymbols> readSymbols(std::string_view cubin) {
  const auto sections = readSections(cubin);
  if (!sections)
    return sections.takeError();
  CubinSymbols found;
  for (const Elf64_Shdr &table : *sections) {
    if (table.sh_type != SHT_SYMTAB)
      continue;
    const auto symbols = readTable<Elf64_Sym>(cubin, "symbol table", table.sh_offset,
                                              table.sh_size / sizeof(Elf64_Sym));
    if (!symbols)
      return symbols.takeError();
    for (const Elf64_Sym &symbol : *symbols) {
      const auto name = readString(getBytes(cubin, (*sections)[table.sh_link]), symbol.st_name);
      if (!name)
        return name.takeError();
      const unsigned type = ELF64_ST_TYPE(symbol.st_info);
      if (symbol.st_shndx == SHN_UNDEF || type == STT_SECTION || type == STT_FILE)
        continue;
      const SymbolKind code =
          symbol.st_other & kernelSymbolFlag ? SymbolKind::Kernel : SymbolKind::Function;
      found[*name] = {type == STT_FUNC ? code : SymbolKind::Variable,
                      ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL};
    }
    break;
  }
  return found;
}

} // namespace streamexecutor::cuda
