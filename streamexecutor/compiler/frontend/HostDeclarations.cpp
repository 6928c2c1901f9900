#include "compiler/frontend/HostDeclarations.h"

#include "compiler/frontend/HostLayouts.h"
#include "compiler/frontend/Reach.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

namespace streamexecutor::compiler {
namespace {

using clang::QualType;

class Declarer {
public:
  Declarer(const clang::ASTContext &context, clang::CodeGenerator &generator)
      : context_(context), generator_(generator), host_(context) {}

  void addKernel(const Export &kernel, const kit::Symbol &symbol) {
    Member &member = result_.kernels.emplace_back(start(kernel, symbol));
    const auto &function = *llvm::cast<clang::FunctionDecl>(kernel.declaration);
    for (const clang::ParmVarDecl *parameter : function.parameters()) {
      const QualType type = parameter->getType();
      member.deviceTypes +=
          (member.deviceTypes.empty() ? "" : ", ") + host_.describe(type.getUnqualifiedType());
      if (llvm::Expected<std::string> spelling = spellParameter(type))
        member.parameters.push_back({std::move(*spelling), parameter->getName().str()});
      else
        result_.errors += llvm::formatv("{0}: error: parameter {1} of the kernel '{2}' {3}\n",
                                        locate(*parameter), parameter->getFunctionScopeIndex() + 1,
                                        kernel.name, toString(spelling.takeError()));
      used_.push_back(type);
    }
    for (const llvm::Constant *reached : findReachedFrom(findObject(symbol)))
      if (const clang::VarDecl *array = getDynamicSharedArray(*reached)) {
        const std::string type = spellElementOrByte(array->getType());
        // Arrays of several types all start at the same byte.
        const bool agrees = member.shared.type.empty() || member.shared.type == type;
        member.shared = {agrees ? type : "std::byte", array->getName().str()};
      }
  }

  void addVariable(const Export &variable, const kit::Symbol &symbol) {
    Member &member = result_.variables.emplace_back(start(variable, symbol));
    const bool isConst = variable.type.isConstant(context_);
    member.parameters = {{(isConst ? "const " : "") + spellElementOrByte(variable.type), ""}};
    member.deviceTypes = host_.describe(variable.type);
  }

  Declarations finish() {
    result_.layouts = describeLayouts(used_, context_, host_);
    result_.includes = host_.getIncludes();
    return std::move(result_);
  }

private:
  const llvm::Constant *findObject(const kit::Symbol &symbol) const {
    const llvm::GlobalVariable *holder = generator_.GetModule()->getNamedGlobal(symbol.symbol);
    return holder->getInitializer()->stripPointerCasts();
  }

  std::string locate(const clang::Decl &declaration) const {
    const clang::PresumedLoc place =
        context_.getSourceManager().getPresumedLoc(declaration.getLocation());
    return llvm::formatv("{0}:{1}", place.getFilename(), place.getLine());
  }

  Member start(const Export &item, const kit::Symbol &symbol) const {
    Member member;
    member.sourceName = item.name;
    member.mangledName = findObject(symbol)->getName();
    const clang::Decl *own = generator_.GetDeclForMangledName(member.mangledName);
    member.place = locate(own ? *own : *item.declaration);
    return member;
  }

  const clang::VarDecl *getDynamicSharedArray(const llvm::Constant &constant) const {
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant);
    if (!variable || !variable->isDeclaration())
      return nullptr;
    const auto *declaration = llvm::dyn_cast_or_null<clang::VarDecl>(
        generator_.GetDeclForMangledName(variable->getName()));
    return declaration && declaration->hasAttr<clang::CUDASharedAttr>() ? declaration : nullptr;
  }

  llvm::Expected<std::string> spellParameter(QualType type) {
    const QualType target = type->getPointeeType();
    if (target.isNull() || target->isFunctionType())
      return host_.spell(type);
    // Only void and a struct that is never defined are still incomplete here.
    const bool isOpaque =
        target->isIncompleteType() &&
        !llvm::isa_and_nonnull<clang::ClassTemplateSpecializationDecl>(target->getAsTagDecl());
    llvm::Expected<std::string> element = isOpaque ? std::string("void") : host_.spell(target);
    if (!element)
      return element;
    if (target.isConstant(context_))
      *element = target->isPointerType() ? *element + "const" : "const " + *element;
    return "se::GlobalDeviceMemory<" + *element + ">";
  }

  std::string spellElementOrByte(QualType type) {
    type = context_.getBaseElementType(type);
    used_.push_back(type);
    return expectedToOptional(host_.spell(type)).value_or("std::byte");
  }

  const clang::ASTContext &context_;
  clang::CodeGenerator &generator_;
  HostTypes host_;
  std::vector<QualType> used_;
  Declarations result_;
};

} // namespace

Declarations declareForHost(const Interface &interface, const kit::CodeBundle &bundle,
                            clang::CodeGenerator &generator) {
  Declarer declarer(*interface.context, generator);
  for (const auto [kernel, symbol] : llvm::zip_equal(interface.kernels, bundle.kernels))
    declarer.addKernel(kernel, symbol);
  for (const auto [variable, symbol] : llvm::zip_equal(interface.globals, bundle.globals))
    declarer.addVariable(variable, symbol);
  return declarer.finish();
}

} // namespace streamexecutor::compiler
