#include "compiler/frontend/HostTypes.h"

#include "compiler/Options.h"
#include "compiler/frontend/Headers.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace streamexecutor::compiler {

using clang::QualType;

std::string HostTypes::describe(QualType type) const {
  clang::PrintingPolicy policy = context_.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  return type.getCanonicalType().getAsString(policy);
}

std::string HostTypes::findTwin(QualType type) const {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  if (!record || !context_.getSourceManager().isInSystemHeader(record->getLocation()))
    return "";
  const std::string name = describe(type.getCanonicalType().getUnqualifiedType());
  static const llvm::Regex vector(
      "^((u?(char|short|int|long|longlong)|float|double)[1-4])(_16a)?$");
  if (llvm::SmallVector<llvm::StringRef> groups; vector.match(name, &groups))
    return "se::" + groups[1].str();
  return llvm::StringSwitch<const char *>(name)
      .Case("dim3", "se::uint3")
      .Case("__half", "se::half")
      .Case("__half2", "std::array<se::half, 2>")
      .Case("__nv_bfloat16", "se::bfloat16")
      .Case("__nv_bfloat162", "std::array<se::bfloat16, 2>")
      .Default("");
}

llvm::Error HostTypes::findHeader(const clang::TagDecl &declaration, Files &headers) const {
  const std::string name = describe(context_.getTagDeclType(&declaration));
  if (!declaration.hasNameForLinkage() || declaration.getParentFunctionOrMethod() ||
      llvm::is_contained({clang::AS_private, clang::AS_protected}, declaration.getAccess()))
    return makeError("has the type '" + name + "', which has no public name");
  const clang::SourceManager &sources = context_.getSourceManager();
  const auto isBuiltIn = [&](clang::SourceLocation place) {
    return sources.getFilename(place).starts_with(builtInFolder);
  };
  const clang::TagDecl *definition = declaration.getDefinition();
  const clang::SourceLocation place =
      sources.getExpansionLoc((definition ? definition : &declaration)->getLocation());
  clang::FileID file = sources.getFileID(place);
  if (file == sources.getMainFileID())
    return makeError(
        "has the type '" + name +
        "', which this file defines; move it to a header, so that the host has it too");
  if (isBuiltIn(place))
    return makeError("has the type '" + name + "', which the host does not have");
  if (!sources.isInSystemHeader(place)) {
    const std::filesystem::path path = sources.getFilename(place).str();
    headers[file] = "#include \"" + absolute(path).native() + '"';
    if (const clang::LinkageSpecDecl *linkage = declaration.getDeclContext()->getExternCContext();
        linkage && sources.getFileID(sources.getExpansionLoc(linkage->getLocation())) != file)
      headers[file] = "extern \"C\" {\n" + headers[file] + "\n}";
    return llvm::Error::success();
  }
  // A library's inner headers cannot be included alone, so this is the one that the source named.
  clang::SourceLocation directive = sources.getIncludeLoc(file);
  for (; sources.isInSystemHeader(directive) && !isBuiltIn(directive);
       directive = sources.getIncludeLoc(file))
    file = sources.getFileID(directive);
  const llvm::StringRef text = sources.getCharacterData(sources.getSpellingLoc(directive));
  headers[file] = "#include " + text.take_front(text.find_first_of(">\"", 1) + 1).str();
  return llvm::Error::success();
}

llvm::Error HostTypes::findHeaders(llvm::ArrayRef<clang::TemplateArgument> arguments,
                                   Files &headers) const {
  using Argument = clang::TemplateArgument;
  for (const Argument &argument : arguments) {
    const Argument::ArgKind kind = argument.getKind();
    if (kind != Argument::Pack && kind != Argument::Type && kind != Argument::Integral)
      continue;
    if (llvm::Error error = kind == Argument::Pack
                                ? findHeaders(argument.getPackAsArray(), headers)
                                : findHeaders(kind == Argument::Type ? argument.getAsType()
                                                                     : argument.getIntegralType(),
                                              headers))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error HostTypes::findHeaders(QualType type, Files &headers) const {
  type = type.getCanonicalType();
  if (type->isPointerType() || type->isArrayType())
    return findHeaders(QualType(type->getPointeeOrArrayElementType(), 0), headers);
  if (type->isFunctionType())
    return makeError("is a function value, which only source that is compiled at run time has");
  if (type->isBuiltinType() || !findTwin(type).empty())
    return llvm::Error::success();
  const clang::TagDecl *tag = type->getAsTagDecl();
  if (!tag)
    return makeError("has the type '" + describe(type) + "', which the host does not have");
  for (; tag; tag = llvm::dyn_cast<clang::TagDecl>(tag->getDeclContext())) {
    const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(tag);
    const clang::TagDecl *pattern = instance ? instance->getTemplateInstantiationPattern() : tag;
    if (llvm::Error error = findHeader(pattern ? *pattern : *tag, headers))
      return error;
    if (instance)
      if (llvm::Error error = findHeaders(instance->getTemplateArgs().asArray(), headers))
        return error;
  }
  return llvm::Error::success();
}

bool HostTypes::isFromHeader(QualType type) {
  Files headers;
  return type->getAsTagDecl() && !errorToBool(findHeaders(type, headers)) && !headers.empty();
}

llvm::Expected<std::string> HostTypes::spell(QualType type) {
  type = type.getCanonicalType();
  if (const clang::ConstantArrayType *array = context_.getAsConstantArrayType(type)) {
    llvm::Expected<std::string> element = spell(array->getElementType());
    if (!element)
      return element;
    return llvm::formatv("std::array<{0}, {1}>", *element, array->getZExtSize());
  }
  type = type.getUnqualifiedType();
  if (std::string twin = findTwin(type); !twin.empty())
    return twin;
  if (type->isPointerType() && !findTwin(type->getPointeeType()).empty())
    return (type->getPointeeType().isConstQualified() ? "const " : "") +
           findTwin(type->getPointeeType()) + " *";
  if (const auto *enumeration = type->getAs<clang::EnumType>(); enumeration && !isFromHeader(type))
    return spell(enumeration->getDecl()->getIntegerType());
  Files headers;
  if (llvm::Error error = findHeaders(type, headers))
    return error;
  if (type->isRecordType() && !type->isIncompleteType() && !type.isTriviallyCopyableType(context_))
    return makeError("has the type '" + describe(type) + "', which is not trivially copyable");
  headers_.merge(headers);
  clang::PrintingPolicy policy = context_.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  return clang::TypeName::getFullyQualifiedName(type, context_, policy, true);
}

std::vector<std::string> HostTypes::getIncludes() const {
  std::vector<std::string> includes;
  for (const auto &[file, spelling] : headers_)
    if (!llvm::is_contained(includes, spelling))
      includes.push_back(spelling);
  return includes;
}

} // namespace streamexecutor::compiler
