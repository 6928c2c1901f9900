/// \file
/// What PTX text says of its target and its kernels' parameters.
#pragma once

#include <streamexecutor/plugin/PlatformDevice.h>

#include <map>

namespace streamexecutor::cuda {

struct PtxOutline {
  /// 90 for `.target sm_90`. Zero if the text names none.
  unsigned target = 0;
  /// "a" if the code is for that architecture alone, "f" if for its family, or else empty.
  std::string targetSuffix;
  /// The parameters by symbol, where their list is understood.
  std::map<std::string, std::optional<std::vector<plugin::Parameter>>> kernels;

  /// Whether the driver can compile it for `architecture`, such as 90.
  bool runsOn(unsigned architecture) const;
};

/// Takes any text. Reporting bad PTX is left to the driver.
PtxOutline outlinePtx(std::string_view text);

} // namespace streamexecutor::cuda
