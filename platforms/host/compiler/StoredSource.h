/// \file
/// An object's source, kept with it in case it must be built again by the other compiler.
#pragma once

#include "common/CodeBundle.h"

namespace streamexecutor::host {

class StoredSource {
public:
  /// As a bundle: its format is the name, its code the text and its extra the options.
  static std::string pack(const SeSource &source);

  /// It points into the bundle.
  explicit StoredSource(const common::CodeBundle &bundle);
  StoredSource(const StoredSource &) = delete;
  const SeSource &get() const { return source_; }

private:
  std::vector<const char *> options_, kernels_, globals_, functions_;
  SeSource source_{};
};

} // namespace streamexecutor::host
