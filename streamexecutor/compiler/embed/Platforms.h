/// \file
/// Each platform's share of the parts that compiler/BuiltInAbi.h describes.
#pragma once

#include "compiler/Unit.h"
#include "compiler/embed/Request.h"

#include <map>

namespace streamexecutor::compiler::embed {

using Parts = std::map<std::string, std::string>;

/// The source, as one platform sees it.
struct Reading {
  Options options;
  Unit unit;
};

/// Their back ends run in Jobs, so the reading is not used up.
llvm::Expected<Parts> buildForHost(const Request &request, Reading &reading);
llvm::Expected<Parts> buildForOpenCl(const Request &request, Reading &reading);
llvm::Expected<Parts> buildPtx(Reading &reading);

} // namespace streamexecutor::compiler::embed
