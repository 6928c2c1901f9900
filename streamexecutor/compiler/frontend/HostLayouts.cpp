#include "compiler/frontend/HostLayouts.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace streamexecutor::compiler {
namespace {

using clang::QualType;

class LayoutWriter {
public:
  LayoutWriter(const clang::ASTContext &context, HostTypes &host)
      : context_(context), host_(host) {}

  void add(QualType type) {
    while (type->isPointerType() || type->isReferenceType() || type->isArrayType())
      type = type->isArrayType() ? context_.getBaseElementType(type) : type->getPointeeType();
    if (!type->isIncompleteType() && host_.isFromHeader(type))
      types_.insert(type.getCanonicalType().getTypePtr());
  }

  std::vector<TypeLayout> write() {
    std::vector<TypeLayout> layouts;
    // Describing one can add others.
    for (std::size_t i = 0; i < types_.size(); ++i) { // NOLINT(modernize-loop-convert)
      const QualType type(types_[i], 0);
      llvm::Expected<std::string> spelling = host_.spell(type);
      if (!spelling) {
        consumeError(spelling.takeError());
        continue;
      }
      layouts.push_back({std::move(*spelling), writeChecks(type)});
    }
    return layouts;
  }

private:
  std::uint64_t getBytes(QualType type) const {
    return context_.getTypeSizeInChars(type).getQuantity();
  }

  std::vector<TypeLayout::Check> writeChecks(QualType type) {
    std::vector<TypeLayout::Check> checks;
    name_ = host_.describe(type);
    if (const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl()) {
      for (const clang::CXXBaseSpecifier &base : record->bases())
        add(base.getType());
      // A library may name its fields otherwise for another compiler.
      if (!context_.getSourceManager().isInSystemHeader(record->getLocation()))
        checkFields(*record, "", 0, checks);
    }
    const std::uint64_t alignment = context_.getTypeAlignInChars(type).getQuantity();
    checks.push_back(
        {llvm::formatv("sizeof(T) == {0} && alignof(T) == {1}", getBytes(type), alignment),
         llvm::formatv("{0} differs between host and device: on the device its size is {1} and its "
                       "alignment {2}",
                       name_, getBytes(type), alignment)});
    return checks;
  }

  /// `path` leads from T to the record, which lies at `start`.
  void checkFields(const clang::RecordDecl &record, const std::string &path, std::uint64_t start,
                   std::vector<TypeLayout::Check> &checks) {
    for (const clang::FieldDecl *field : record.fields()) {
      const QualType type = field->getType(), element = context_.getBaseElementType(type);
      add(type);
      if (field->getAccess() != clang::AS_public || field->isBitField() ||
          type->isIncompleteType() || type->isReferenceType())
        continue;
      const std::uint64_t offset = start + context_.getFieldOffset(field) / context_.getCharWidth();
      const std::string name = path + field->getName().str();
      if (!field->isAnonymousStructOrUnion())
        checks.push_back(checkField(name, type, offset));
      // A struct with no name cannot be checked by itself.
      if (const clang::RecordDecl *inner = element->getAsRecordDecl();
          inner && !inner->hasNameForLinkage()) {
        std::string first = name;
        for (QualType each = type; each->isArrayType();
             each = context_.getAsArrayType(each)->getElementType())
          first += "[0]";
        checkFields(*inner, field->isAnonymousStructOrUnion() ? path : first + ".", offset, checks);
      }
    }
  }

  TypeLayout::Check checkField(const std::string &name, QualType type, std::uint64_t offset) const {
    std::string condition = llvm::formatv("offsetof(T, {0}) == {1} && sizeof(T::{0}) == {2}", name,
                                          offset, getBytes(type));
    const QualType element = context_.getBaseElementType(type);
    if (type->isArrayType())
      condition += llvm::formatv(" && sizeof(std::remove_all_extents_t<decltype(T::{0})>) == {1}",
                                 name, getBytes(element));
    else if (type->isPointerType() && type->getPointeeType()->isArithmeticType())
      condition +=
          llvm::formatv(" && sizeof(*T::{0}) == {1}", name, getBytes(type->getPointeeType()));
    if (element->isArithmeticType())
      condition += llvm::formatv(
          " && {0}std::is_floating_point_v<{1}>", element->isRealFloatingType() ? "" : "!",
          type->isArrayType() ? "std::remove_all_extents_t<decltype(T::" + name + ")>"
                              : "decltype(T::" + name + ")");
    return {
        condition,
        llvm::formatv("the field {0} of {1} differs between host and device: the device has {2} "
                      "at offset {3}",
                      name, name_, host_.describe(type), offset)};
  }

  const clang::ASTContext &context_;
  HostTypes &host_;
  llvm::SetVector<const clang::Type *> types_;
  std::string name_; ///< Of the type that is being described.
};

} // namespace

std::vector<TypeLayout> describeLayouts(llvm::ArrayRef<QualType> types,
                                        const clang::ASTContext &context, HostTypes &host) {
  LayoutWriter writer(context, host);
  for (const QualType type : types)
    writer.add(type);
  return writer.write();
}

} // namespace streamexecutor::compiler
