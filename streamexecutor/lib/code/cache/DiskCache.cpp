#include "code/cache/DiskCache.h"

#include "support/FileDescriptor.h"
#include "support/FileSizeLimit.h"
#include "support/Locks.h"
#include "support/Text.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <ctime>

namespace streamexecutor::detail {
namespace {

constexpr std::uint64_t defaultMaxBytes = std::uint64_t{256} << 20;
constexpr std::string_view extension = ".secache";
constexpr std::size_t keyDigits = 32;

/// The format and then the code follow.
struct EntryHeader {
  Hash checksum; ///< Of the key and all that follows this field.
  std::uint64_t formatBytes;
};

Hash getChecksum(const Hash &key, std::string_view entry) {
  return key.with({"entry 1", entry.substr(sizeof(Hash))});
}

void makePrivateDirectories(const std::string &path) {
  for (std::size_t end = 0; end != path.npos;) {
    end = path.find('/', end + 1);
    ::mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

bool writeAll(const FileDescriptor &file, std::string_view bytes) {
  const NonFatalFileSizeLimit nonFatal;
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pwrite(file.get(), bytes.data() + done, bytes.size() - done, done);
    if (count > 0)
      done += count;
    else if (count == 0 || errno != EINTR)
      return false;
  }
  return true;
}

/// What a file costs, since even a small one takes a block.
std::uint64_t getFootprint(std::uint64_t bytes) { return std::max<std::uint64_t>(bytes, 4096); }

struct StoredEntry {
  std::pair<time_t, long> lastUse;
  std::uint64_t bytes;
  std::string path;
};

/// Lists the entries, and removes temporary files that a crash left. Other files are not ours.
std::vector<StoredEntry> listEntries(const std::string &directory) {
  constexpr time_t abandonedSeconds = 3600;
  std::vector<StoredEntry> entries;
  const std::unique_ptr<DIR, int (*)(DIR *)> listing(::opendir(directory.c_str()), ::closedir);
  while (const dirent *item = listing ? ::readdir(listing.get()) : nullptr) {
    const std::string_view name = item->d_name;
    struct stat status {};
    if (name.find(extension) != keyDigits ||
        ::fstatat(::dirfd(listing.get()), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    std::string path = directory + '/' + item->d_name;
    if (name.ends_with(extension))
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         getFootprint(status.st_size),
                         std::move(path)});
    else if (status.st_mtime + abandonedSeconds < std::time(nullptr))
      ::unlink(path.c_str());
  }
  return entries;
}

} // namespace

std::string encodeEntry(const Hash &key, const CompiledCode &compiled) {
  EntryHeader header{{}, compiled.format.size()};
  std::string entry(reinterpret_cast<const char *>(&header), sizeof header);
  entry.append(compiled.format).append(compiled.bytes);
  header.checksum = getChecksum(key, entry);
  std::memcpy(entry.data(), &header, sizeof header);
  return entry;
}

std::optional<CompiledCode> decodeEntry(const Hash &key, std::string_view entry) {
  EntryHeader header;
  if (entry.size() < sizeof header)
    return std::nullopt;
  std::memcpy(&header, entry.data(), sizeof header);
  const std::string_view body = entry.substr(sizeof header);
  if (header.formatBytes > body.size() || header.checksum != getChecksum(key, entry))
    return std::nullopt;
  return CompiledCode{std::string(body.substr(0, header.formatBytes)),
                      std::string(body.substr(header.formatBytes))};
}

std::optional<std::uint64_t> parseByteCount(std::string_view text) {
  std::uint64_t bytes = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), bytes);
  const std::string_view unit = text.substr(end - text.data());
  constexpr std::string_view units[] = {"", "K", "M", "G"};
  const std::size_t power = std::ranges::find(units, unit) - units;
  if (fault != std::errc() || power == std::size(units) || bytes > UINT64_MAX >> 10 * power)
    return std::nullopt;
  return bytes << 10 * power;
}

DiskCache DiskCache::fromEnvironment() {
  std::string directory = getEnvironment("SE_CACHE_DIR");
  if (directory.empty()) {
    if (const std::string xdg = getEnvironment("XDG_CACHE_HOME"); xdg.starts_with('/'))
      directory = xdg + "/streamexecutor";
    else if (const std::string home = getEnvironment("HOME"); home.starts_with('/'))
      directory = home + "/.cache/streamexecutor";
  }
  return {directory,
          parseByteCount(getEnvironment("SE_CACHE_MAX_BYTES")).value_or(defaultMaxBytes)};
}

std::string DiskCache::getPath(const Hash &key) const {
  return (directory_ + '/' + key.toString()).append(extension);
}

std::optional<CompiledCode> DiskCache::load(const Hash &key) const {
  if (directory_.empty())
    return std::nullopt;
  const FileDescriptor file(
      ::open(getPath(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  // An entry is code that will run, so nobody else may have been able to write it.
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 ||
      static_cast<std::uint64_t>(status.st_size) > maxBytes_)
    return std::nullopt;
  const std::optional<std::string> entry = readBytes(file, status.st_size);
  if (!entry)
    return std::nullopt;
  ::futimens(file.get(), nullptr);
  return decodeEntry(key, *entry);
}

bool DiskCache::store(const Hash &key, const CompiledCode &compiled) const {
  if (directory_.empty())
    return false;
  const std::string entry = encodeEntry(key, compiled);
  if (getFootprint(entry.size()) > maxBytes_)
    return false;
  makePrivateDirectories(directory_);
  makeRoom(getFootprint(entry.size()));

  // No fsync: the checksum catches an entry that a power cut tore.
  const std::string path = getPath(key);
  std::string temporary = path + ".XXXXXX";
  const FileDescriptor file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (!file)
    return false;
  if (writeAll(file, entry) && ::rename(temporary.c_str(), path.c_str()) == 0)
    return true;
  ::unlink(temporary.c_str());
  return false;
}

void DiskCache::makeRoom(std::uint64_t bytes) const {
  // Listing a full cache takes as long as a small compile, so each listing buys a share of the
  // bound that this process may then write without looking.
  struct Allowance {
    Mutex mutex;
    std::pair<std::string, std::uint64_t> cache SE_GUARDED_BY(mutex);
    std::uint64_t bytes SE_GUARDED_BY(mutex) = 0;
  };
  static Allowance &allowance = *new Allowance;
  const Lock lock(allowance.mutex);
  if (allowance.cache != std::pair(directory_, maxBytes_) || allowance.bytes < bytes) {
    allowance.cache = {directory_, maxBytes_};
    allowance.bytes = std::max(bytes, maxBytes_ / 32);

    std::vector<StoredEntry> entries = listEntries(directory_);
    std::ranges::sort(entries, std::greater(), &StoredEntry::lastUse);
    std::uint64_t kept = allowance.bytes;
    for (const StoredEntry &entry : entries) {
      kept += entry.bytes;
      if (kept > maxBytes_)
        ::unlink(entry.path.c_str());
    }
  }
  allowance.bytes -= bytes;
}

} // namespace streamexecutor::detail
