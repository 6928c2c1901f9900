#pragma once

#include "code/SourceData.h"
#include "code/cache/Hash.h"
#include "driver/DriverDevice.h"

#include <optional>

namespace streamexecutor::detail {

class Toolchain;

/// A source made whole for one device's compiler. See SeSource.
struct TranslationUnit {
  bool isObject() const noexcept { return (flags & SE_COMPILE_OBJECT) != 0; }

  std::uint32_t flags = 0;
  std::string language;
  std::string name;
  std::string text;
  std::vector<std::string> options;
  std::vector<std::string> kernels;
  std::vector<std::string> globals;
  std::vector<SourceData::Function> functions;
  bool keepsOnlyExports = false;
  /// Covers all of the above and the compiler. Absent if the compiler reads files that it does not.
  std::optional<Hash> key;
};

Expected<std::shared_ptr<const TranslationUnit>> prepareUnit(const DriverDevice &device,
                                                             const Toolchain &toolchain,
                                                             const SourceData &source,
                                                             std::uint32_t flags);

/// The start of every key for this device's compiler of `language`.
Expected<Hash> hashCompiler(const DriverDevice &device, const Toolchain &toolchain,
                            const std::string &language);

/// C strings, then a null. They point into the strings that were added.
class CStringList {
public:
  explicit CStringList(std::span<const std::string> list = {}) {
    for (const std::string &text : list)
      add(text);
  }
  void add(const std::string &text) { pointers_.insert(pointers_.end() - 1, text.c_str()); }
  const char *const *get() const { return pointers_.data(); }

private:
  std::vector<const char *> pointers_{nullptr};
};

/// A unit as a plugin takes it. It points into the unit.
class SourceView {
public:
  explicit SourceView(const TranslationUnit &unit);
  SourceView(const SourceView &) = delete;
  const SeSource *get() const { return &source_; }

private:
  CStringList options_, kernels_, globals_, functions_;
  SeSource source_;
};

} // namespace streamexecutor::detail
