/// \file
/// Learns signatures and layouts from the one compile that a CUDA C++ source gets anyway.
///
///     const ProbedSource probed(source, "#define __CUDA_ARCH__ 900\n");
///     std::string code = compile(prelude + getProbeHeader() + probed.getText());
///     CodeBundle bundle = probed.decode(code);
///
/// The prelude must define `__device__` and `__global__`, if the compiler does not. It may define
/// these hooks, which are expanded at namespace scope. `symbol` is an identifier that no other
/// source uses, so objects can be linked.
///
///     __SE_KERNEL_HOOK(symbol, ...)     a constant expression: a pointer to the kernel
///     __SE_FUNCTION_HOOK(symbol, ...)   the same, for each of SeSource::functions
///     __SE_GLOBAL_HOOK(symbol, ...)     the variable itself, for each of SeSource::globals
#pragma once

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::kit {

/// The text to compile before a probed or measured source. It belongs in a compiler's identity.
std::string_view getProbeHeader();

class ProbedSource {
public:
  /// `predefined` holds directives for the compiler's own macros, on which the text's #if
  /// directives may depend. The source's -D options are read too.
  explicit ProbedSource(const SeSource &source, std::string_view predefined = {});

  /// The source with its probes. It starts with a #line, and the user's lines keep their numbers.
  const std::string &getText() const { return text_; }

  /// The kernels and functions that were compiled, with their signatures, and the globals. Each
  /// `symbol` is the one given to its hook. `code` is PTX, or an ELF file with its symbol table;
  /// it is not copied into the result.
  CodeBundle decode(std::string_view code) const;

private:
  std::string addProbe(std::string name, bool isKernel, std::string_view type,
                       std::string_view address);
  std::string makeSymbol(std::size_t index) const;

  struct Probe {
    std::string name;
    bool isKernel;
  };
  std::string text_;
  std::size_t hash_;
  std::vector<Probe> probes_;
  std::vector<Symbol> globals_;
};

/// The source, followed by what makes the compiler measure the fields.
std::string addMeasurements(const SeSource &source, std::span<const plugin::FieldQuery> queries);

/// The answers to `count` queries, from the code that addMeasurements' text compiled to.
Expected<std::vector<plugin::FieldLayout>> decodeMeasurements(std::string_view code,
                                                              std::size_t count);

} // namespace streamexecutor::kit
