/// \file
/// What an OpenCL C text declares, as far as its tokens show. Drivers report on kernels alone, and
/// only after a build.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace streamexecutor::opencl {

/// The type of a parameter or result.
struct DeclaredType {
  std::string spelling; ///< Whole, for declaring a variable that can be assigned.
  std::string base;     ///< Without qualifiers and stars.
  std::string space;    ///< Where a pointer points: "global", "local", "constant" or "private".
  int pointerDepth = 0;
  bool isOpaque = false;      ///< An image, a sampler, a pipe or a queue: a handle of the driver's.
  bool pointsToConst = false; ///< Or into constant memory. Only a driver sees through typedefs.
};

/// A function, a function type, or a variable at program scope.
struct Declaration {
  std::string name;
  std::string file; ///< Of its last declaration. Empty before any #line names one.
  std::uint32_t line = 0;
  std::vector<DeclaredType> signature; ///< The result, then the parameters. None for a variable.
  std::set<std::string> uses;          ///< The identifiers in its body, apart from those it calls.
  std::set<std::string> calls;
  std::set<std::string> calledTypes; ///< The function types that its body gives to SE_CALL.
  bool isKernel = false;
  bool isDefined = false;
  bool isExternal = true; ///< Other objects can see it.
  bool isOverloaded = false;
};

struct Declarations {
  std::vector<Declaration> symbols; ///< One for each name.
  std::vector<Declaration> functionTypes;
};

bool isOpaqueTypeName(std::string_view name);

/// `predefined` holds directives for the compiler's own macros. Malformed text gives what can be
/// made of it: reporting errors is the compiler's job.
Declarations findDeclarations(std::string_view text, std::string_view predefined);

} // namespace streamexecutor::opencl
