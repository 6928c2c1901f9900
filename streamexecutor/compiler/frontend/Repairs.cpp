#include "compiler/frontend/Repairs.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Regex.h>

namespace streamexecutor::compiler {

std::optional<Repair> findRepair(const clang::Diagnostic &error) {
  namespace diag = clang::diag;
  const unsigned id = error.getID();
  const bool followsHint =
      error.getNumFixItHints() == 1 &&
      (id >= diag::DIAG_UPPER_LIMIT || id == diag::err_non_c_like_anon_struct_in_typedef ||
       id == diag::err_typename_missing || id == diag::err_missing_dependent_template_keyword);
  const clang::SourceLocation location =
      followsHint ? error.getFixItHint(0).RemoveRange.getBegin() : error.getLocation();
  if (location.isInvalid())
    return std::nullopt;
  const clang::SourceManager &sources = error.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry || sources.isInSystemHeader(sources.getLocForStartOfFile(file)))
    return std::nullopt;
  const std::string header = file == sources.getMainFileID() ? "" : entry->getName().str();

  const llvm::StringRef text = sources.getBufferData(file);
  if (followsHint)
    return Repair{header, offset, error.getFixItHint(0).CodeToInsert};
  if (id == diag::err_invalid_string_udl)
    return Repair{header, text.find('_', offset), " "};
  if (id == diag::err_expected &&
      llvm::Regex(R"(^"[=+]?[a-z]" *\()").match(text.substr(offset, 16)))
    return Repair{header, offset, ", "};
  return std::nullopt;
}

} // namespace streamexecutor::compiler
