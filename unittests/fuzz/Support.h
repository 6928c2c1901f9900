/// \file
/// What the fuzz targets share.
#pragma once

#include "../source/Sources.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::fuzz {

/// Throws unless the promise `isKept`.
inline void require(bool isKept, std::string_view promise) {
  if (!isKept)
    throw std::logic_error("broken promise: " + std::string(promise));
}

/// Removes the first part of `input`, and the '\1' after it.
inline std::string_view takePart(std::string_view &input) {
  const std::string_view part = input.substr(0, input.find('\1'));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

/// The lines of a text, as the plugin ABI takes a list.
class Lines {
public:
  explicit Lines(std::string_view text) : text_(text) {
    std::ranges::replace(text_, '\n', '\0');
    for (std::size_t i = 0; i < text_.size(); ++i)
      if (text_[i] != '\0' && (i == 0 || text_[i - 1] == '\0'))
        pointers_.push_back(&text_[i]);
    pointers_.push_back(nullptr);
  }
  Lines(const Lines &) = delete;

  const char *const *get() const { return pointers_.data(); }

private:
  std::string text_;
  std::vector<const char *> pointers_;
};

using test::makeSource;

} // namespace streamexecutor::fuzz
