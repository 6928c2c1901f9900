/// \file
/// The rewriting that needs no grammar: synonyms, literals, directives, and words that have no
/// place in the C subset.
#pragma once

#include "common/Preprocessor.h"

namespace streamexecutor::opencl::translate {

/// The source's tokens with one spelling for each idea, and then an End token that has a line.
/// New spellings are kept in `source`.
std::vector<common::Token> simplifyWords(common::Preprocessed &source);

/// Refuses a name that the source does not declare, if it is one of CUDA's that OpenCL lacks.
void refuseIfUnsupported(const common::Token &name);

} // namespace streamexecutor::opencl::translate
