#include "compiler/embed/Agreement.h"

#include "compiler/Options.h"

#include <llvm/Support/FormatVariadic.h>

namespace streamexecutor::compiler::embed {
namespace {

using llvm::StringRef;

template <typename Members> auto *findMember(Members &members, StringRef name) {
  const auto found = llvm::find_if(members, [&](const Member &each) { return each.name == name; });
  return found != members.end() ? &*found : nullptr;
}

/// Finds what `b` lacks of `a`.
llvm::Error compareMembers(llvm::ArrayRef<Member> a, StringRef platformA, llvm::ArrayRef<Member> b,
                           StringRef platformB) {
  for (const Member &member : a) {
    const Member *twin = findMember(b, member.name);
    if (!twin)
      return makeError(llvm::formatv("{0}: error: '{1}' is there for {2}, but not for {3}",
                                     member.place, member.sourceName, platformA, platformB));
    if (!std::ranges::equal(member.parameters, twin->parameters, {}, &HostParameter::type,
                            &HostParameter::type))
      return makeError(llvm::formatv("{0}: error: '{1}' has ({2}) for {3}, but ({4}) for {5}",
                                     member.place, member.sourceName, member.deviceTypes, platformA,
                                     twin->deviceTypes, platformB));
  }
  return llvm::Error::success();
}

} // namespace

llvm::Error mergeDeclarations(Declarations &common, StringRef commonPlatform,
                              const Declarations &other, StringRef otherPlatform) {
  for (const auto list : {&Declarations::kernels, &Declarations::variables}) {
    if (llvm::Error error =
            compareMembers(common.*list, commonPlatform, other.*list, otherPlatform))
      return error;
    if (llvm::Error error =
            compareMembers(other.*list, otherPlatform, common.*list, commonPlatform))
      return error;
  }
  for (const Member &kernel : other.kernels) {
    HostParameter &shared = findMember(common.kernels, kernel.name)->shared;
    if (shared.type.empty())
      shared = kernel.shared;
    else if (!kernel.shared.type.empty() && kernel.shared.type != shared.type)
      shared.type = "std::byte";
  }
  // The host's compiler cannot pass two different checks of one field, and names it.
  for (const TypeLayout &layout : other.layouts) {
    const auto known = std::ranges::find(common.layouts, layout.type, &TypeLayout::type);
    if (known == common.layouts.end())
      common.layouts.push_back(layout);
    else
      for (const TypeLayout::Check &check : layout.checks)
        if (!llvm::is_contained(known->checks, check))
          known->checks.push_back({check.condition, check.message + " on " + otherPlatform.str()});
  }
  for (const auto list : {&Declarations::includes, &Declarations::filesRead})
    for (const std::string &file : other.*list)
      if (!llvm::is_contained(common.*list, file))
        (common.*list).push_back(file);
  return llvm::Error::success();
}

} // namespace streamexecutor::compiler::embed
