#include "driver/PluginLoader.h"

#include "support/Errors.h"
#include "support/Text.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <fstream>

namespace streamexecutor::detail {
namespace fs = std::filesystem;

// Worked out at load time, since the loader's path may be relative to the working directory.
const fs::path &getLibraryFolder() {
  static const fs::path *const folder = [] {
    Dl_info self{};
    std::error_code ignored;
    if (!dladdr(reinterpret_cast<void *>(&getLibraryFolder), &self) || !self.dli_fname)
      return new fs::path;
    return new fs::path(fs::canonical(self.dli_fname, ignored).parent_path());
  }();
  return *folder;
}

namespace {

[[gnu::constructor]] void rememberLibraryFolder() { getLibraryFolder(); }

template <typename Table> Table copyTable(const Table *table) {
  Table copy{};
  if (table) // A size that ends inside a field does not include that field.
    std::memcpy(&copy, table, std::min<std::size_t>(table->size, sizeof(Table)) / 8 * 8);
  return copy;
}

std::vector<std::string> findMissingFunctions(const PluginTables &tables) {
  std::vector<std::string> missing;
#define SE_REQUIRE(table, function)                                                                \
  if (!tables.table.function)                                                                      \
  missing.emplace_back(#function)
  SE_REQUIRE(plugin, getErrorMessage);
  SE_REQUIRE(plugin, initialize);
  SE_REQUIRE(plugin, openDevice);
  SE_REQUIRE(device, getInfo);
  SE_REQUIRE(device, allocate);
  SE_REQUIRE(device, free);
  SE_REQUIRE(device, createStream);
  SE_REQUIRE(device, destroyStream);
  SE_REQUIRE(device, blockHostUntilDone);
  SE_REQUIRE(device, copyH2D);
  SE_REQUIRE(device, copyD2H);
  SE_REQUIRE(device, copyD2D);
  SE_REQUIRE(device, createEvent);
  SE_REQUIRE(device, destroyEvent);
  SE_REQUIRE(device, recordEvent);
  SE_REQUIRE(device, waitEvent);
  SE_REQUIRE(device, queryEvent);
  SE_REQUIRE(device, holdStream);
  SE_REQUIRE(device, releaseHold);
  SE_REQUIRE(device, loadModule);
  SE_REQUIRE(device, unloadModule);
  SE_REQUIRE(device, getKernel);
  SE_REQUIRE(device, launch);
#undef SE_REQUIRE
  return missing;
}

/// dlopen maps segments without checking that the file holds them, and then dies of SIGBUS.
bool isTruncated(const fs::path &file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  std::ifstream in(file, std::ios::binary);
  ElfW(Ehdr) header{};
  if (!in.read(reinterpret_cast<char *>(&header), sizeof header) ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr)))
    return false;
  in.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (unsigned i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    if (!in.read(reinterpret_cast<char *>(&segment), sizeof segment) || segment.p_offset > size ||
        segment.p_filesz > size - segment.p_offset)
      return true;
  }
  return false;
}

Expected<PluginTables> readTables(const SePlugin *plugin) {
  if (!plugin)
    return invalid("its seGetPlugin returned null");
  if (plugin->abiMajor != SE_ABI_MAJOR)
    return fail(ErrorCode::Unsupported,
                "it was built for ABI major version {}; this library has {}", plugin->abiMajor,
                SE_ABI_MAJOR);
  const SePlugin known = copyTable(plugin);
  const PluginTables tables{known,
                            copyTable(known.device),
                            copyTable(known.memory),
                            copyTable(known.stream),
                            copyTable(known.module),
                            copyTable(known.compiler),
                            copyTable(known.graph),
                            copyTable(known.interop)};
  const std::string_view name = known.name ? known.name : "";
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != name.npos)
    return invalid("its name '{}' is not made of lower-case letters, digits, '_' and '-'", name);
  if (const std::vector<std::string> missing = findMissingFunctions(tables); !missing.empty())
    return invalid("it lacks the required function{} {}", missing.size() > 1 ? "s" : "",
                   joinWithCommas(missing));
  return tables;
}

Expected<PluginTables> open(const fs::path &file) {
  std::error_code error;
  if (!fs::exists(file, error))
    return fail(ErrorCode::NotFound, "there is no such file");
  if (!fs::is_regular_file(file, error) || isTruncated(file))
    return fail(ErrorCode::Unavailable, "it is not a shared object, or is cut short");
  // It stays open even if it is refused: its constructors have run.
  void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail(ErrorCode::Unavailable, "it cannot be loaded as a shared object: {}", dlerror());
  void *entry = dlsym(library, "seGetPlugin");
  if (!entry)
    return invalid("it lacks the entry point seGetPlugin");
  return readTables(reinterpret_cast<decltype(&seGetPlugin)>(entry)());
}

} // namespace

std::vector<std::string> getPluginFolders() {
  std::vector<std::string> folders = splitAt(getEnvironment("SE_PLUGIN_PATH"), ":");
  if (!getLibraryFolder().empty())
    folders.push_back(getLibraryFolder() / "streamexecutor");
  return folders;
}

std::map<std::string, fs::path> findPlugins() {
  constexpr std::string_view prefix = "libse_platform_";
  std::map<std::string, fs::path> files;
  for (const std::string &folder : getPluginFolders()) {
    std::error_code error;
    for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
      const std::string stem = it->path().stem().string();
      if (it->path().extension() == ".so" && stem.starts_with(prefix) && stem != prefix)
        files.emplace(toLower(stem.substr(prefix.size())), fs::absolute(it->path()));
    }
  }
  return files;
}

Expected<PluginTables> openPlugin(const fs::path &file) {
  Expected<PluginTables> tables = open(file);
  if (!tables)
    return addContext("plugin " + file.string(), tables.takeError());
  return tables;
}

Error getPluginError(const SePlugin &plugin, SeStatus status) noexcept {
  const char *message = plugin.getErrorMessage();
  const bool known = status > SE_OK && status <= SE_INTERNAL;
  const ErrorCode code = known ? static_cast<ErrorCode>(status) : ErrorCode::Internal;
  if (message && *message)
    return make_error(code, message);
  return fail(code, "the plugin gave status {} and no message", status);
}

} // namespace streamexecutor::detail
