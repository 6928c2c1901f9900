#include "compiler/frontend/Description.h"

#include "compiler/ValidText.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace streamexecutor::compiler {
namespace {

namespace json = llvm::json;

class Describer {
public:
  explicit Describer(const clang::ASTContext &context) : context_(context) {}

  json::Array describeAll(llvm::ArrayRef<Export> exports) {
    json::Array list;
    for (const Export &item : exports) {
      const auto *kernel = llvm::dyn_cast<clang::FunctionDecl>(item.declaration);
      list.push_back(kernel ? describeKernel(item.name, *kernel)
                            : describeValue(item.name, item.type));
    }
    return list;
  }

  json::Array describeStructs() {
    json::Array list;
    // Describing one can add others.
    for (std::size_t i = 0; i < structs_.size(); ++i) { // NOLINT(modernize-loop-convert)
      const clang::QualType type = context_.getRecordType(structs_[i]);
      json::Array fields;
      for (const clang::FieldDecl *field : structs_[i]->fields()) {
        json::Object entry = describeValue(field->getName(), field->getType());
        entry["offset"] = context_.getFieldOffset(field) / context_.getCharWidth();
        fields.push_back(std::move(entry));
      }
      list.push_back(json::Object{{"name", spell(type)},
                                  {"bytes", context_.getTypeSizeInChars(type).getQuantity()},
                                  {"alignment", context_.getTypeAlignInChars(type).getQuantity()},
                                  {"fields", std::move(fields)}});
    }
    return list;
  }

private:
  std::string spell(clang::QualType type) const {
    return type.getCanonicalType().getAsString(context_.getPrintingPolicy());
  }

  json::Object describeValue(llvm::StringRef name, clang::QualType type) {
    json::Object entry{{"name", name.str()}, {"type", spell(type)}};
    if (type->isObjectType() && !type->isIncompleteType())
      entry["bytes"] = context_.getTypeSizeInChars(type).getQuantity();
    while (!type->getPointeeType().isNull() || type->isArrayType())
      type = type->isArrayType() ? context_.getBaseElementType(type) : type->getPointeeType();
    if (const clang::RecordDecl *record = type->getAsRecordDecl();
        record && record->getDefinition())
      structs_.insert(record->getDefinition());
    return entry;
  }

  json::Object describeKernel(llvm::StringRef name, const clang::FunctionDecl &kernel) {
    json::Array parameters;
    for (const clang::ParmVarDecl *parameter : kernel.parameters())
      parameters.push_back(describeValue(parameter->getName(), parameter->getType()));
    json::Object entry{{"name", name.str()}, {"parameters", std::move(parameters)}};
    if (const std::uint64_t bound = getLaunchBound(kernel))
      entry["maxThreads"] = bound;
    return entry;
  }

  const clang::ASTContext &context_;
  llvm::SetVector<const clang::RecordDecl *> structs_;
};

} // namespace

std::string describe(const Interface &interface, llvm::ArrayRef<std::string> includedFiles) {
  Describer describer(*interface.context);
  json::Array files;
  for (const std::string &file : includedFiles)
    files.push_back(toValidText(file));
  json::Object all{{"kernels", describer.describeAll(interface.kernels)},
                   {"functions", describer.describeAll(interface.functions)},
                   {"variables", describer.describeAll(interface.globals)},
                   {"includedFiles", std::move(files)}};
  all["structs"] = describer.describeStructs();
  return llvm::formatv("{0:2}\n", json::Value(std::move(all)));
}

std::string describeMeasurements(const Interface &interface) {
  std::string text;
  for (std::size_t i = 0; i < interface.measurements.size(); i += 2)
    text += llvm::formatv("{0} {1}\n", interface.measurements[i], interface.measurements[i + 1]);
  return text;
}

} // namespace streamexecutor::compiler
