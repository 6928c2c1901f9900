/// \file
/// The platform's own lines for SE_LOG=compiles: which compiler was used and why, and how each
/// kernel runs.
#pragma once

#include "common/CodeBundle.h"

namespace streamexecutor::host {

bool logsCompiles();
/// Each line of `text`, to the standard error.
void logLines(std::string_view text);

/// A module's `extra` starts with its notes and a null, so they are there when it comes from the
/// cache. This logs them if asked to, and takes and gives the rest.
std::string takeNotes(common::CodeBundle &module);

} // namespace streamexecutor::host
