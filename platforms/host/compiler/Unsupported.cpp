#include "host/compiler/Dialect.h"

#include "host/compiler/Headers.h"

#include <fmt/core.h>

#include <set>

namespace streamexecutor::host {
namespace {

using common::Token;
using common::tokenAt;
using common::Tokens;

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
      startsWithAny(header, {"cuda_fp", "cuda_bf", "cuda_pipeline", "cuda_awbarrier", "mma.h",
                             "curand", "cub/", "thrust/", "cuda/", "cooperative_groups/memcpy"}))
    return fmt::format("the CUDA toolkit's <{}>", header);
  if (token.is("<<<") || (token.is("<<") && next.is("<") && !next.afterSpace &&
                          !tokenAt(tokens, index - 1).is("operator")))
    return "a launch from device code (<<< >>>)";
  if (!token.isIdentifier())
    return "";
  if (token.isAnyOf({"asm", "__asm", "__asm__"}) && hasInstructions(tokens, index))
    return "inline PTX (asm)";
  if (token.isAnyOf({"cudaTextureObject_t", "cudaSurfaceObject_t"}) ||
      (next.isAnyOf({"<", "("}) &&
       startsWithAny(token.text,
                     {"tex1D", "tex2D", "tex3D", "texCubemap", "surf1D", "surf2D", "surf3D"})) ||
      (token.isAnyOf({"texture", "surface"}) && next.is("<") &&
       (index == 0 || tokens[index - 1].isAnyOf({";", "}", "static"}))))
    return fmt::format("textures and surfaces ({})", token.text);
  if (token.isAnyOf({"__cluster_dims__", "this_cluster"}))
    return fmt::format("thread-block clusters ({})", token.text);
  return "";
}

/// Whether the statement sets one element of a volatile array from another.
bool combinesVolatileElements(Tokens statement, const std::set<std::string_view> &arrays) {
  for (std::size_t i = 0; i < statement.size(); ++i) {
    if (!arrays.contains(statement[i].text) || !tokenAt(statement, i + 1).is("["))
      continue;
    const std::size_t close = common::findClosing(statement, i + 1);
    if (!tokenAt(statement, close + 1).isAnyOf({"=", "+=", "-=", "*=", "|=", "&=", "^="}))
      continue;
    const Tokens target = statement.subspan(i, close + 1 - i);
    for (std::size_t j = close + 2; j < statement.size(); ++j) {
      const Tokens other = statement.subspan(j, std::min(target.size(), statement.size() - j));
      if (statement[j].is(target[0].text) && tokenAt(statement, j + 1).is("[") &&
          !std::ranges::equal(target, other, {}, &Token::text, &Token::text))
        return true;
    }
    return false;
  }
  return false;
}

/// Old reductions finish with `s[t] += s[t + 16]; s[t] += s[t + 8]; ...` on a volatile pointer,
/// and count on a warp's lanes moving in step. Here each lane would run to its end in turn.
const Token *findLockstepCode(Tokens tokens) {
  std::set<std::string_view> arrays;
  const Token *pending = nullptr;
  for (std::size_t i = 0, start = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("volatile")) {
      std::size_t end = i + 1;
      while (tokenAt(tokens, end).isIdentifier() || tokenAt(tokens, end).isAnyOf({"*", "::"}))
        ++end;
      arrays.insert(tokens[end - 1].text);
    }
    if (!tokens[i].is(";"))
      continue;
    const Tokens statement = tokens.subspan(start, i - start);
    start = i + 1;
    if (pending && std::ranges::none_of(statement, [](const Token &token) {
          return token.is("sync") || token.text.starts_with("__sync");
        }))
      return pending;
    pending = combinesVolatileElements(statement, arrays) ? &tokens[i] : nullptr;
  }
  return pending;
}

Error refuse(const Token &token, std::string_view construct) {
  return make_error(ErrorCode::Unsupported,
                    describeErrorAt(token, fmt::format("the host cannot run {}", construct)));
}

} // namespace

Error checkSupported(Tokens tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (const std::string construct = findGpuConstruct(tokens, i); !construct.empty())
      return refuse(tokens[i], construct);
  if (const Token *token = findLockstepCode(tokens))
    return refuse(*token, "warp-synchronous code on volatile memory; put __syncwarp() between its "
                          "reads and writes, or use __shfl_down_sync");
  return Error::success();
}

} // namespace streamexecutor::host
