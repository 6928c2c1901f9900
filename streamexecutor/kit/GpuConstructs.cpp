#include <streamexecutor/kit/detail/GpuConstructs.h>

#include <fmt/format.h>

namespace streamexecutor::kit {
namespace {

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view p) { return text.starts_with(p); });
}

/// `asm volatile("" ::: "memory")` is only a hint to the compiler.
bool hasInstructions(Tokens tokens, std::size_t keyword) {
  const std::size_t open = keyword + (tokenAt(tokens, keyword + 1).is("(") ? 1 : 2);
  return !tokenAt(tokens, open + 1).is("\"\"") ||
         !tokenAt(tokens, open + 2).isAnyOf({":", "::", ")"});
}

/// What starts at `index`, if it is for GPUs alone.
std::string findGpuConstruct(Tokens tokens, std::size_t index) {
  const Token &token = tokens[index];
  const Token &next = tokenAt(tokens, index + 1);
  if (const std::string header = getIncludedName(token);
      startsWithAny(header, {"cuda_fp4", "cuda_fp6", "cuda_fp8", "cuda_pipeline", "cuda_awbarrier",
                             "mma.h", "curand", "cub/", "thrust/", "cuda/"}))
    return fmt::format("the CUDA toolkit's <{}>", header);
  if (token.is("<<<") || (token.is("<<") && next.is("<") && !next.afterSpace &&
                          !tokenAt(tokens, index - 1).is("operator")))
    return "a launch from device code (<<< >>>)";
  if (!token.isIdentifier())
    return "";
  if (token.isAnyOf({"cudaTextureObject_t", "cudaSurfaceObject_t"}) ||
      (next.isAnyOf({"<", "("}) &&
       startsWithAny(token.text,
                     {"tex1D", "tex2D", "tex3D", "texCubemap", "surf1D", "surf2D", "surf3D"})) ||
      (token.isAnyOf({"texture", "surface"}) && next.is("<") &&
       (index == 0 || tokens[index - 1].isAnyOf({";", "}", "static"}))))
    return fmt::format("textures and surfaces ({})", token.text);
  if (token.is("wmma") && next.is("::"))
    return fmt::format("tensor-core instructions (wmma::{})", tokenAt(tokens, index + 2).text);
  if (token.isAnyOf({"__cluster_dims__", "this_cluster"}))
    return fmt::format("thread-block clusters ({})", token.text);
  return "";
}

} // namespace

std::string getIncludedName(const Token &token) {
  const std::string_view text = token.text;
  if (token.kind != TokenKind::Directive || !text.starts_with("include"))
    return {};
  const std::size_t open = text.find_first_of("<\"");
  // The preprocessor has put a space between each two tokens.
  std::string name(text.substr(open + 1, text.find_first_of(">\"", open + 1) - open - 1));
  std::erase(name, ' ');
  return name;
}

Error checkForGpuConstructs(Tokens tokens, std::string_view target) {
  std::string refusals;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (const std::string construct = findGpuConstruct(tokens, i); !construct.empty())
      refusals +=
          '\n' + describeErrorAt(tokens[i], fmt::format("{} cannot run {}", target, construct));
  return refusals.empty() ? Error::success()
                          : make_error(ErrorCode::Unsupported, refusals.substr(1));
}

Error checkForInlinePtx(Tokens tokens, std::string_view target) {
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (tokens[i].isAnyOf({"asm", "__asm", "__asm__"}) && hasInstructions(tokens, i))
      return make_error(
          ErrorCode::Unsupported,
          describeErrorAt(
              tokens[i],
              fmt::format(
                  "{} cannot run inline PTX (asm) with the system's compiler, only with se-compile",
                  target)));
  return Error::success();
}

} // namespace streamexecutor::kit
