#include "compiler/frontend/Interface.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include <cxxabi.h>

namespace streamexecutor::compiler {
namespace {

using clang::QualType;
using llvm::dyn_cast;

std::string getQualifiedName(const clang::NamedDecl &declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  declaration.printQualifiedName(stream, policy);
  return name;
}

bool isVisibleVariable(const clang::VarDecl &variable) {
  return (variable.hasAttr<clang::CUDADeviceAttr>() ||
          variable.hasAttr<clang::CUDAConstantAttr>()) &&
         !variable.hasAttr<clang::CUDASharedAttr>() && variable.isExternallyVisible() &&
         !variable.isInline() && variable.getDefinition() == &variable &&
         variable.getKind() == clang::Decl::Var && !variable.isTemplated() &&
         !variable.getName().starts_with("__se_");
}

/// Those that need no listing: all but templates, and variables that other files cannot name.
void findDefinitions(const clang::DeclContext &scope, Interface &interface) {
  // What is precompiled has none of them, so it is not loaded.
  for (const clang::Decl *declaration : scope.noload_decls()) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      findDefinitions(*llvm::cast<clang::DeclContext>(declaration), interface);
    } else if (const auto *function = dyn_cast<clang::FunctionDecl>(declaration)) {
      if (function->hasAttr<clang::CUDAGlobalAttr>() && function->doesThisDeclarationHaveABody() &&
          function->getTemplatedKind() == clang::FunctionDecl::TK_NonTemplate)
        interface.kernels.push_back(
            {getQualifiedName(*function), function, function->getType(), false});
    } else if (const auto *variable = dyn_cast<clang::VarDecl>(declaration)) {
      if (isVisibleVariable(*variable))
        interface.globals.push_back(
            {getQualifiedName(*variable), variable, variable->getType(), false});
    }
  }
}

/// Instances of template kernels that the source itself asks for or writes out.
void findExplicitInstances(const clang::DeclContext &scope, std::vector<Export> &kernels) {
  for (const clang::Decl *declaration : scope.noload_decls()) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      findExplicitInstances(*llvm::cast<clang::DeclContext>(declaration), kernels);
    const auto *pattern = dyn_cast<clang::FunctionTemplateDecl>(declaration);
    if (!pattern || !pattern->isFirstDecl() ||
        !pattern->getTemplatedDecl()->hasAttr<clang::CUDAGlobalAttr>() ||
        scope.getParentASTContext().getSourceManager().isInSystemHeader(pattern->getLocation()))
      continue;
    for (const clang::FunctionDecl *instance : pattern->specializations())
      if (const clang::TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
          instance->isDefined(instance) && (kind == clang::TSK_ExplicitInstantiationDefinition ||
                                            kind == clang::TSK_ExplicitSpecialization)) {
        std::string name = getQualifiedName(*instance);
        llvm::raw_string_ostream stream(name);
        printTemplateArgumentList(stream, instance->getTemplateSpecializationArgs()->asArray(),
                                  scope.getParentASTContext().getPrintingPolicy());
        kernels.push_back({name, instance, instance->getType(), false});
      }
  }
}

const clang::VarDecl &findVariable(const clang::ASTContext &context, const llvm::Twine &name) {
  return *context.getTranslationUnitDecl()
              ->lookup(&context.Idents.get(name.str()))
              .find_first<clang::VarDecl>();
}

void addListed(llvm::ArrayRef<std::string> names, llvm::StringRef kind,
               const clang::ASTContext &context, std::vector<Export> &exports) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (llvm::any_of(exports, [&](const Export &known) { return known.name == names[i]; }))
      continue;
    const clang::VarDecl &pointer = findVariable(context, "__se_" + kind + llvm::Twine(i));
    Export &added =
        exports.emplace_back(Export{names[i], &pointer, pointer.getType()->getPointeeType(), true});
    if (kind == "global")
      continue;
    const clang::APValue *value = pointer.evaluateValue();
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        value && value->isLValue() ? value->getLValueBase().dyn_cast<const clang::ValueDecl *>()
                                   : nullptr);
    if (function && function->getDefinition() &&
        function->hasAttr<clang::CUDAGlobalAttr>() == (kind == "kernel")) {
      if (kind == "kernel")
        added = {names[i], function->getDefinition(), added.type, false};
    } else if (kind == "kernel" || !function || function->hasAttr<clang::CUDAGlobalAttr>()) {
      clang::DiagnosticsEngine &diagnostics = context.getDiagnostics();
      // The source is closed by now, so a location in it cannot be shown.
      diagnostics.Report(diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                     "'%0' is not a %1 that the source defines"))
          << names[i] << (kind == "kernel" ? "kernel" : "device function");
      exports.pop_back();
    }
  }
}

/// A kernel that is listed by another spelling needs no second entry.
void dropUnlistedTwins(std::vector<Export> &kernels, std::size_t unlisted) {
  const std::vector<Export> listed(kernels.begin() + unlisted, kernels.end());
  const auto isListed = [&](const Export &kernel) {
    return llvm::any_of(
        listed, [&](const Export &other) { return other.declaration == kernel.declaration; });
  };
  const auto end = kernels.begin() + unlisted;
  kernels.erase(std::remove_if(kernels.begin(), end, isListed), end);
}

/// As the host's compiler names the type at run time, since the two are compared.
std::string spellType(QualType type, const clang::ASTContext &context) {
  const std::unique_ptr<clang::MangleContext> mangler(
      const_cast<clang::ASTContext &>(context).createMangleContext());
  std::string mangled;
  llvm::raw_string_ostream stream(mangled);
  mangler->mangleCXXRTTIName(type, stream);
  const std::unique_ptr<char, void (*)(void *)> text(
      abi::__cxa_demangle(mangled.c_str() + std::strlen("_ZTS"), nullptr, nullptr, nullptr),
      std::free);
  std::string name = text ? text.get() : type.getAsString();
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t found = 0; (found = name.find(anonymous)) != std::string::npos;)
    name.erase(found, anonymous.size());
  return name;
}

std::uint16_t classify(QualType type) {
  if (type->isVoidType())
    return SE_TYPE_VOID;
  if (type->isRealFloatingType())
    return SE_TYPE_FLOAT;
  if (type->isPointerType())
    return type->isFunctionPointerType() ? SE_TYPE_FUNCTION : SE_TYPE_POINTER;
  return type->isRecordType() || type->isArrayType() ? SE_TYPE_STRUCT : SE_TYPE_INTEGER;
}

std::uint64_t getBytes(QualType type, const clang::ASTContext &context) {
  return type->isIncompleteType() ? 0 : context.getTypeSizeInChars(type).getQuantity();
}

llvm::Constant *emitAddress(const Export &item, clang::CodeGenerator &generator) {
  const auto *function = dyn_cast<clang::FunctionDecl>(item.declaration);
  const clang::GlobalDecl declaration =
      function ? clang::GlobalDecl(function, clang::KernelReferenceKind::Kernel)
               : clang::GlobalDecl(llvm::cast<clang::VarDecl>(item.declaration));
  llvm::GlobalValue *value =
      generator.GetModule()->getNamedValue(generator.GetMangledName(declaration));
  if (!value || value->isDeclaration())
    return nullptr;
  if (!item.isPointer)
    return value;
  value->setLinkage(llvm::GlobalValue::InternalLinkage);
  return llvm::cast<llvm::GlobalVariable>(value)->getInitializer();
}

/// "scale(float *, int)" is one of several overloads.
std::string spellAddress(llvm::StringRef kernel) {
  std::size_t start = kernel.rtrim().size();
  if (!kernel.rtrim().ends_with(")"))
    return "&" + kernel.str();
  for (int depth = 0; start > 0;) {
    const char c = kernel[--start];
    if ((depth += (c == ')') - (c == '(')) == 0)
      break;
  }
  return llvm::formatv("static_cast<void (*){0}>(&{1})", kernel.substr(start),
                       kernel.take_front(start));
}

} // namespace

std::string spellExports(const Options &options) {
  std::string text = "\n\n#line 1 \"<exports>\"\n";
  const auto spell = [&](llvm::ArrayRef<std::string> names, const char *format) {
    for (std::size_t i = 0; i < names.size(); ++i)
      text += llvm::formatv(format, i, names[i]);
  };
  spell(llvm::map_to_vector(options.kernels, spellAddress), "auto *__se_kernel{0} = {1};\n");
  spell(options.functions, "__device__ auto *__se_function{0} = &{1};\n");
  spell(options.globals, "__device__ auto *__se_global{0} = __builtin_addressof({1});\n");
  text += "#line 1 \"<layout>\"\n";
  for (std::size_t i = 0; i < options.measurements.size(); ++i) {
    const auto [type, field] = llvm::StringRef(options.measurements[i]).split('.');
    text += llvm::formatv("using __se_type{0} = {1}; constexpr size_t ", i, type);
    if (field.empty())
      text += llvm::formatv("__se_offset{0} = 0, __se_size{0} = sizeof(__se_type{0});\n", i);
    else
      text += llvm::formatv("__se_offset{0} = __builtin_offsetof(__se_type{0}, {1}), "
                            "__se_size{0} = sizeof(((__se_type{0} *)0)->{1});\n",
                            i, field);
  }
  return text;
}

bool isExportsFile(llvm::StringRef name) { return name == "<exports>" || name == "<layout>"; }

bool isOnlyForHost(const clang::FunctionDecl &function) {
  return !function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAGlobalAttr>() &&
         !function.isConstexpr();
}

Interface findInterface(const Options &options, const clang::ASTContext &context) {
  Interface interface {
    &context, {}, {}, {}, {}
  };
  findDefinitions(*context.getTranslationUnitDecl(), interface);
  if (options.isBuiltIn)
    findExplicitInstances(*context.getTranslationUnitDecl(), interface.kernels);
  if (options.keepsOnlyExports)
    interface.kernels.clear();
  const std::size_t unlisted = interface.kernels.size();
  addListed(options.kernels, "kernel", context, interface.kernels);
  if (options.isBuiltIn)
    dropUnlistedTwins(interface.kernels, unlisted);
  addListed(options.functions, "function", context, interface.functions);
  addListed(options.globals, "global", context, interface.globals);
  for (std::size_t i = 0; i < options.measurements.size(); ++i)
    for (const char *name : {"__se_offset", "__se_size"})
      interface.measurements.push_back(
          findVariable(context, name + llvm::Twine(i)).evaluateValue()->getInt().getZExtValue());
  return interface;
}

plugin::Parameter describeType(QualType type, const clang::ASTContext &context) {
  type = type.getCanonicalType();
  plugin::Parameter parameter;
  parameter.kind = SE_ARGUMENT_VALUE;
  if (type->isReferenceType() || (type->isPointerType() && !type->isFunctionPointerType())) {
    type = type->getPointeeType();
    parameter.kind = SE_ARGUMENT_MEMORY;
    parameter.access = type.isConstant(context) ? SE_ACCESS_READ_ONLY : SE_ACCESS_WRITABLE;
  }
  type = type.getUnqualifiedType();
  parameter.typeClass = classify(type);
  parameter.typeBytes = getBytes(type, context);
  parameter.typeName = spellType(type, context);
  return parameter;
}

std::uint64_t getLaunchBound(const clang::FunctionDecl &kernel) {
  const auto *bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>();
  return bounds ? bounds->getMaxThreads()
                      ->EvaluateKnownConstInt(kernel.getASTContext())
                      .getLimitedValue()
                : 0;
}

kit::CodeBundle exportInterface(Interface &interface, llvm::StringRef prefix,
                                clang::CodeGenerator &generator) {
  const clang::ASTContext &context = *interface.context;
  llvm::Module &module = *generator.GetModule();
  kit::CodeBundle bundle;
  unsigned count = 0;
  const auto add = [&](std::vector<Export> &exports, std::vector<kit::Symbol> &symbols) {
    std::erase_if(exports, [&](const Export &item) { return !emitAddress(item, generator); });
    for (const Export &item : exports) {
      llvm::Constant *address = emitAddress(item, generator);
      kit::Symbol &symbol = symbols.emplace_back();
      symbol.name = item.name;
      symbol.symbol = (prefix + "_" + llvm::Twine(count++)).str();
      auto *pointer = llvm::PointerType::get(module.getContext(), 0);
      new llvm::GlobalVariable(module, pointer, true, llvm::GlobalValue::ExternalLinkage,
                               llvm::ConstantExpr::getPointerCast(address, pointer), symbol.symbol);
      const auto *signature = item.type->getAs<clang::FunctionProtoType>();
      if (!signature) {
        symbol.value = getBytes(item.type, context);
        continue;
      }
      if (const auto *kernel = dyn_cast<clang::FunctionDecl>(item.declaration))
        symbol.value = getLaunchBound(*kernel);
      else
        symbol.parameters.push_back(describeType(signature->getReturnType(), context));
      for (const QualType type : signature->param_types())
        symbol.parameters.push_back(describeType(type, context));
    }
  };
  add(interface.kernels, bundle.kernels);
  add(interface.functions, bundle.functions);
  add(interface.globals, bundle.globals);
  return bundle;
}

} // namespace streamexecutor::compiler
