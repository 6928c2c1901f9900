/// \file
/// Compiled code on disk, one file each, shared by all of a user's processes without locks.
/// Any failure is a miss: nothing here reports an error.
#pragma once

#include "code/cache/Hash.h"

#include <optional>

namespace streamexecutor::detail {

/// What a compiler made. See SeCodeSink.
struct CompiledCode {
  std::string format;
  std::string bytes;
};

std::string encodeEntry(const Hash &key, const CompiledCode &compiled);
/// Nothing unless `entry` is, to the last byte, what encodeEntry gave for this key.
std::optional<CompiledCode> decodeEntry(const Hash &key, std::string_view entry);

/// A number of bytes, perhaps followed by K, M or G.
std::optional<std::uint64_t> parseByteCount(std::string_view text);

class DiskCache {
public:
  /// In SE_CACHE_DIR, else the XDG cache folder, and bounded by SE_CACHE_MAX_BYTES.
  static DiskCache fromEnvironment();
  /// An empty directory or a bound of zero turns the cache off.
  DiskCache(std::string directory, std::uint64_t maxBytes)
      : directory_(maxBytes != 0 ? std::move(directory) : ""), maxBytes_(maxBytes) {}

  std::optional<CompiledCode> load(const Hash &key) const;
  /// Makes room by removing the entries that were used longest ago. False if it was not stored.
  bool store(const Hash &key, const CompiledCode &compiled) const;

private:
  std::string getPath(const Hash &key) const;
  void makeRoom(std::uint64_t bytes) const;

  std::string directory_;
  std::uint64_t maxBytes_;
};

} // namespace streamexecutor::detail
