#include "code/Measure.h"

#include "code/LoadedModule.h"
#include "code/cache/CodeCache.h"
#include "code/toolchain/Toolchain.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace streamexecutor::detail {
namespace {

using Indices = std::span<const std::size_t>;

/// Declares a type called `name`, whose size tells what kind of number the field is, or is 1.
std::string writeNumberProbe(const FieldQuery &query, const std::string &name) {
  const std::string field =
      fmt::format("(({} *)0)->{}{}", query.type, query.path, query.numberPath);
  if (query.numberBytes == 2)
    return fmt::format("#ifdef __CUDA_FP16_TYPES_EXIST__\n"
                       "__device__ char (&{1}_of(const volatile void *))[1];\n"
                       "__device__ char (&{1}_of(const volatile __half *))[2];\n"
                       "__device__ char (&{1}_of(const volatile struct __nv_bfloat16 *))[3];\n"
                       "typedef struct {{ char c[sizeof({1}_of(&{0}))]; }} {1};\n"
                       "#else\ntypedef struct {{ char c; }} {1};\n#endif\n",
                       field, name);
  // A floating-point number keeps its size when the other operand is added, and an integer does
  // not. That holds in C and in C++.
  return fmt::format(
      "typedef struct {{ char c[sizeof({0}) == {1} ? sizeof({0} + {2}) : 1]; }} {3};\n", field,
      query.numberBytes, query.numberBytes == 4 ? "0L" : "0.0f", name);
}

FieldLayout::Number readNumberProbe(const FieldQuery &query, std::uint64_t bytes) {
  using enum FieldLayout::Number;
  if (bytes == 1)
    return Unknown;
  if (query.numberBytes == 2)
    return bytes == 2 ? Half : BFloat;
  return bytes == query.numberBytes ? Float : Integer;
}

/// The compiler answers all queries or none, so finding one that it cannot answer takes a search.
class Measurer {
public:
  Measurer(const Toolchain &toolchain, const TranslationUnit &unit,
           std::span<const FieldQuery> queries)
      : toolchain_(toolchain), unit_(unit), queries_(queries), layouts_(queries.size()) {}

  Expected<std::vector<FieldLayout>> run() {
    std::vector<std::size_t> all(queries_.size());
    std::iota(all.begin(), all.end(), 0);
    if (ask(all, true))
      return layouts_;

    const auto select = [&](auto wanted) {
      std::vector<std::size_t> some;
      std::ranges::copy_if(all, std::back_inserter(some), wanted);
      return some;
    };
    const auto required = select([&](std::size_t i) { return !queries_[i].isOptional; });
    if (ask(required, false)) {
      askWhatCompiles(select([&](std::size_t i) { return queries_[i].isOptional; }), false);
      const auto isNumber = [&](std::size_t i) {
        return queries_[i].numberBytes != 0 && layouts_[i].state == FieldLayout::State::Measured;
      };
      askWhatCompiles(select(isNumber), true);
    } else if (ask(select([&](std::size_t i) { return queries_[i].path.empty(); }), false)) {
      findFirstMissing(required);
    } else if (!fault_) {
      return make_error(ErrorCode::NotFound, "the types cannot be measured");
    }
    if (fault_)
      return fault_;
    return layouts_;
  }

private:
  /// Leaves out only the queries that fail alone.
  void askWhatCompiles(Indices indices, bool aboutNumbers) {
    if (indices.empty() || ask(indices, aboutNumbers) || indices.size() == 1)
      return;
    askWhatCompiles(indices.first(indices.size() / 2), aboutNumbers);
    askWhatCompiles(indices.subspan(indices.size() / 2), aboutNumbers);
  }

  void findFirstMissing(Indices candidates) {
    while (candidates.size() > 1) {
      const std::size_t half = candidates.size() / 2;
      candidates =
          ask(candidates.first(half), false) ? candidates.subspan(half) : candidates.first(half);
    }
    layouts_[candidates[0]].state = FieldLayout::State::Missing;
  }

  /// True if the compiler answered.
  bool ask(Indices indices, bool aboutNumbers) {
    if (fault_)
      return false;
    TranslationUnit unit = unit_;
    std::vector<FieldQuery> asked;
    for (const std::size_t index : indices)
      asked.push_back(queries_[index]);
    for (const std::size_t index : indices) {
      const FieldQuery &query = queries_[index];
      if (!aboutNumbers || query.numberBytes == 0)
        continue;
      asked.push_back({fmt::format("se_number_{}", index), ""});
      unit.text += writeNumberProbe(query, asked.back().type);
    }

    std::vector<plugin::FieldQuery> fields;
    fields.reserve(asked.size());
    for (const FieldQuery &query : asked)
      fields.push_back({query.type, query.path});
    const Expected<Toolchain::Layouts> answers = toolchain_.measure(unit, fields);
    if (const Error error = answers.takeError()) {
      if (error.getCode() != ErrorCode::CompileFailed)
        fault_ = error;
      return false;
    }

    std::size_t probe = indices.size();
    for (std::size_t i = 0; i < indices.size(); ++i) {
      FieldLayout &layout = layouts_[indices[i]];
      layout = {(*answers)[i].offset, (*answers)[i].bytes, FieldLayout::State::Measured};
      if (!aboutNumbers || asked[i].numberBytes == 0)
        continue;
      layout.number = readNumberProbe(asked[i], (*answers)[probe++].bytes);
    }
    return true;
  }

  const Toolchain &toolchain_;
  const TranslationUnit &unit_;
  std::span<const FieldQuery> queries_;
  std::vector<FieldLayout> layouts_;
  Error fault_; ///< A failure that is not about the code.
};

} // namespace

Expected<std::vector<FieldLayout>> measureFields(TimelineDevice &device,
                                                 const TranslationUnit &unit,
                                                 std::span<const FieldQuery> queries) {
  std::vector<FieldLayout> layouts(queries.size());
  const std::size_t bytes = layouts.size() * sizeof(FieldLayout);

  BuildStep step{"the struct layouts of " + unit.name, unit.key, [&]() -> Expected<CompiledCode> {
                   const Toolchain::Result toolchain = Toolchain::find(device, unit.language);
                   if (!toolchain)
                     return toolchain.takeError();
                   const auto measured = Measurer(**toolchain, unit, queries).run();
                   if (!measured)
                     return measured.takeError();
                   return CompiledCode{
                       "layouts",
                       std::string(reinterpret_cast<const char *>(measured->data()), bytes)};
                 }};
  for (const FieldQuery &query : queries) {
    if (step.key)
      step.key = step.key->with({"measure", query.type, query.path, query.numberPath,
                                 std::to_string(query.numberBytes), query.isOptional ? "?" : ""});
  }
  const auto unpack = [&](const CompiledCode &compiled) {
    if (compiled.bytes.size() != bytes)
      return make_error("a cached struct layout has the wrong size");
    std::memcpy(layouts.data(), compiled.bytes.data(), bytes);
    return Error::success();
  };
  if (Error error = useCompiledCode(device, step, unpack))
    return error;
  return layouts;
}

} // namespace streamexecutor::detail
