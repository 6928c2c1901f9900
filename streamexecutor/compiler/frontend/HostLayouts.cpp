#include "compiler/frontend/HostLayouts.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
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
    if (const auto *enumeration = type->getAs<clang::EnumType>();
        enumeration &&
        !context_.getSourceManager().isInSystemHeader(enumeration->getDecl()->getLocation()))
      for (const clang::EnumConstantDecl *constant : enumeration->getDecl()->enumerators()) {
        const std::uint64_t value = constant->getInitVal().extOrTrunc(64).getZExtValue();
        checks.push_back({llvm::formatv("static_cast<unsigned long long>(T::{0}) == {1}U",
                                        constant->getName(), value),
                          llvm::formatv("the value {0} of {1} differs between host and device",
                                        constant->getName(), name_)});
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
      // The toolkit's __half2 is such a type.
      if (element->isRecordType() && !field->isAnonymousStructOrUnion() &&
          !host_.isFromHeader(element) && host_.describe(element).starts_with("__"))
        checks.push_back(
            {"std::is_trivially_copyable_v<decltype(T::" + name + ")>",
             "the field " + name + " of " + name_ + " is not trivially copyable on the host"});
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

  /// Conditions on `host`, which is the host's type for `type`. They let the host have another type
  /// of the same form, such as its own class for a vector.
  std::string compareTypes(const std::string &host, QualType type) {
    if (type->isArrayType() || type->isPointerType()) {
      const QualType inner(type->getPointeeOrArrayElementType(), 0);
      if (inner->isIncompleteType() || inner->isFunctionType())
        return "";
      const std::string hostInner =
          (type->isArrayType() ? "std::remove_all_extents_t<" : "std::remove_pointer_t<") + host +
          ">";
      return llvm::formatv(" && sizeof({0}) == {1}{2}", hostInner, getBytes(inner),
                           compareTypes(hostInner, inner));
    }
    if (type->isArithmeticType() && !type->isEnumeralType())
      return llvm::formatv(" && {0}std::is_floating_point_v<{1}>",
                           type->isRealFloatingType() ? "" : "!", host);
    const clang::TagDecl *tag = type->getAsTagDecl();
    if (tag && context_.getSourceManager().isInSystemHeader(tag->getLocation())) {
      const clang::RecordDecl *record = type->getAsRecordDecl();
      const bool isVector = record && !host_.isFromHeader(type) && !record->field_empty() &&
                            record->field_begin()->getName() == "x" &&
                            !host_.describe(type).starts_with("__");
      return isVector ? compareTypes("decltype(std::remove_cv_t<" + host + ">::x)",
                                     record->field_begin()->getType())
                      : "";
    }
    const std::optional<std::string> own =
        host_.isFromHeader(type) ? expectedToOptional(host_.spell(type)) : std::nullopt;
    return own ? " && std::is_same_v<std::remove_cv_t<" + host + ">, " + *own + ">" : "";
  }

  TypeLayout::Check checkField(const std::string &name, QualType type, std::uint64_t offset) {
    return {llvm::formatv("offsetof(T, {0}) == {1} && sizeof(T::{0}) == {2}{3}", name, offset,
                          getBytes(type), compareTypes("decltype(T::" + name + ")", type)),
            llvm::formatv("the field {0} of {1} differs between host and device: the device has "
                          "{2} at offset {3}",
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
