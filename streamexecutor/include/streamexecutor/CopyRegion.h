/// \file
/// The shape of a 2-D or 3-D copy. Pass one to any copy in place of the count. Each side starts at
/// the first element of its range, so slice the range to move the corner:
///
///     stream.thenCopyD2H(image.asSlice().slice(y * 1920 + x), tile,
///                        se::CopyRegion{.width = 16, .height = 16, .source = {1920}});
#pragma once

#include <cstddef>

namespace streamexecutor {

/// How one side of a copy is laid out, in elements. Zero means tightly packed.
struct Pitch {
  std::size_t row = 0;   ///< From one row to the next.
  std::size_t slice = 0; ///< From one plane to the next: a whole number of rows.
};

/// `depth` planes of `height` rows of `width` elements.
struct CopyRegion {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;
  Pitch source{};
  Pitch destination{};
};

} // namespace streamexecutor
