/// \file
/// Spells a device type so that a host program means the same by it.
///
///     float3                          se::float3
///     Particle, from particle.h       ::Particle, with #include "particle.h"
#pragma once

#include <clang/AST/ASTContext.h>
#include <llvm/Support/Error.h>

#include <map>

namespace streamexecutor::compiler {

class HostTypes {
public:
  explicit HostTypes(const clang::ASTContext &context) : context_(context) {}

  /// Without qualifiers. The error says why a host program cannot have the type, as the rest of a
  /// sentence that starts "the parameter".
  llvm::Expected<std::string> spell(clang::QualType type);
  /// Whether `spell` would give a type of the user's own or of a library's, and not of ours.
  bool isFromHeader(clang::QualType type);

  /// What all those spellings need, in the source's order.
  std::vector<std::string> getIncludes() const;
  /// The type as the source would write it.
  std::string describe(clang::QualType type) const;

private:
  using Files = std::map<clang::FileID, std::string>;

  /// Adds the headers that declare the type and its template arguments.
  llvm::Error findHeaders(clang::QualType type, Files &headers) const;
  llvm::Error findHeaders(llvm::ArrayRef<clang::TemplateArgument> arguments, Files &headers) const;
  llvm::Error findHeader(const clang::TagDecl &declaration, Files &headers) const;
  /// Our type for one of CUDA's own, or else empty.
  std::string findTwin(clang::QualType type) const;

  const clang::ASTContext &context_;
  Files headers_;
};

} // namespace streamexecutor::compiler
