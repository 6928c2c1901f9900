#pragma once

#include <streamexecutor/Error.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace streamexecutor::host {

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

  static bool isWritable(const void *address);

private:
  void *findSymbol(const std::string &symbol) const;

  int file_ = -1;
  void *handle_ = nullptr;
};

} // namespace streamexecutor::host
