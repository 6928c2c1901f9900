/// \file
/// The kinds of program, and the device code in device/ that runs each.
#pragma once

#include <streamexecutor/array/detail/ArrayProgram.h>

#include <string>

namespace streamexecutor::detail {

enum class Dialect { CUDA, OpenCL };
enum class Combiner { Add, Min, Max };

struct KindTraits {
  std::string_view name;
  std::string_view kernel;
  Combiner combiner = Combiner::Add;
};

const KindTraits &getTraits(ProgramKind kind) noexcept;

/// "sum", for messages.
inline std::string_view getOperationName(ProgramKind kind) noexcept { return getTraits(kind).name; }

/// The code that only some programs need.
struct KernelNeeds {
  bool shortFloats;
  bool randomNumbers;
};

/// All that follows the generated macros.
std::string getKernelText(ProgramKind kind, Dialect dialect, KernelNeeds needs);

} // namespace streamexecutor::detail
