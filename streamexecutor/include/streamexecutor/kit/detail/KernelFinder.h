/// \file
/// Finds the kernels that a text defines, including those that its macros generate.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::kit {

struct KernelDefinition {
  std::string name;          ///< As the definition spells it.
  std::string qualifiedName; ///< With its named namespaces: "physics::step".
  /// Each one's declaration, without a default argument. A macro may stand for several.
  std::vector<std::string> parameters;
  std::string launchBounds; ///< The arguments of __launch_bounds__, if any.
  /// The offset past its closing brace, or past the invocation of the macro that closes it.
  std::size_t end = 0;
  bool isTemplate = false;
  bool isExternC = false;
  /// The name and parameters, written at `end`, mean what they meant in the definition.
  bool isInScopeAtEnd = false;
};

/// The definitions of __global__ and __kernel functions, in order. `predefined` holds directives
/// for the compiler's own macros. The compiler may know more, so the branches of an #if that seem
/// not to be taken are searched too.
std::vector<KernelDefinition> findKernels(std::string_view text, std::string_view predefined = {});

} // namespace streamexecutor::kit
