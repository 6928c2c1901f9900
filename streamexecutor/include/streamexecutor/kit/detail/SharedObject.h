#pragma once

#include <streamexecutor/Error.h>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace streamexecutor::kit {

/// A shared object that is loaded from memory. Each has its own variables, even if the bytes are
/// the same.
class SharedObject {
public:
  /// With `debuggable`, gdb and the sanitizers can read its debug information while it is loaded.
  static Expected<std::unique_ptr<SharedObject>> load(std::string_view bytes, bool debuggable);
  SharedObject() = default;
  SharedObject(const SharedObject &) = delete;
  SharedObject &operator=(const SharedObject &) = delete;
  ~SharedObject();

  /// Null if there is none.
  template <typename T> T *find(const std::string &symbol) const {
    return reinterpret_cast<T *>(findSymbol(symbol));
  }
  /// A variable of this object itself. Empty if there is none.
  std::span<std::byte> findVariable(const std::string &symbol) const;

  /// Where the variable can be written. For a const one that is a copy, which lives as long as this
  /// object: the code has its value compiled in, but a copy into it must not crash.
  std::byte *makeWritable(std::span<std::byte> variable);

private:
  void *findSymbol(const std::string &symbol) const;

  int file_ = -1;
  void *handle_ = nullptr;
  std::mutex mutex_;
  std::map<const std::byte *, std::vector<std::byte>> constants_;
};

} // namespace streamexecutor::kit
