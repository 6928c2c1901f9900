/// \file
/// Device code as text, with all that its compiler needs to know:
///
///     auto module = device.compile(se::Source::cuda(text)
///                                      .define("RADIUS", 3)
///                                      .declare<Particle>()
///                                      .exportKernel("fill<float3>"));
///
/// The chained calls report nothing: compiling reports what is wrong. Included files are read then,
/// so each compile sees their current content.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/Export.h>
#include <streamexecutor/detail/Text.h>
#include <streamexecutor/detail/TypeInfo.h>

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>

namespace streamexecutor {
namespace detail {
struct SourceData;
}

/// A plain value that belongs to no device, and owns copies of all that it is given.
class SE_API Source {
public:
  /// The most that one file may hold, and a source with all that it includes.
  static constexpr std::size_t maxBytes = std::size_t{64} << 20;

  /// Has no text, so compiling it is InvalidArgument.
  Source() noexcept;
  /// Later changes to either do not affect the other.
  Source(const Source &other);
  /// Leaves `other` with no text.
  Source(Source &&other) noexcept;
  /// As the copy constructor.
  Source &operator=(const Source &other);
  /// As the move constructor.
  Source &operator=(Source &&other) noexcept;
  ~Source();

  /// CUDA C++. `name` stands for the file in the compiler's log. A quoted include is looked for in
  /// the working directory first.
  static Source cuda(detail::Text text, detail::Text name = "source.cu");
  /// The same for OpenCL C.
  static Source openCL(detail::Text text, detail::Text name = "source.cl");
  /// Reads the file now. Its extension, in any case, gives the language: .cu or .cuh, .cl or .ocl.
  /// It may be UTF-8, UTF-16, UTF-32 or Latin-1, with any line endings.
  static Expected<Source> fromFile(const std::filesystem::path &path) noexcept;

  /// Defines a macro, in place of any earlier definition.
  Source &define(detail::Text name, detail::Text value = "1");
  /// Defines a macro as a literal with exactly this value, whatever the locale.
  template <typename Number>
  requires(std::integral<Number> || std::same_as<Number, float> ||
           std::same_as<Number, double>) Source &define(detail::Text name, Number value) {
    if constexpr (std::floating_point<Number>)
      return defineFloat(name, value, std::same_as<Number, float>);
    else
      return define(
          name,
          std::to_string(+value) +
              (sizeof value == 8 && value > 0 && static_cast<std::int64_t>(value) < 0 ? "UL" : ""));
  }

  /// A folder to look for headers in, after those added earlier.
  Source &addIncludeDirectory(const std::filesystem::path &directory);
  /// Options for the compiler, split at spaces that are not within quotes.
  Source &addOption(detail::Text text) { return addOption("", text); }
  /// Options for one platform's compiler, which other platforms ignore.
  Source &addOption(detail::Text platform, detail::Text text);

  /// Declares a struct that SE_STRUCT describes, and those in it, ahead of the text. Its name there
  /// has no namespace.
  template <typename Struct> Source &declare() {
    static_assert(detail::Described<Struct>, "declare<T>() needs SE_STRUCT(T, fields...) first");
    return addDeclaration(detail::typeInfo<Struct>);
  }

  /// Instantiates a kernel template, for Module::getKernel in the same spelling: "fill<float3>".
  /// Other kernels need no export.
  Source &exportKernel(detail::Text name);
  /// Builds only the kernels that exportKernel names, so that the others cannot refuse the source.
  /// Module::getKernel gives NotFound for those.
  Source &keepOnlyExports();
  /// For Module::getGlobal, a variable whose name needs C++ to resolve: "filter::weights<5>".
  Source &exportGlobal(detail::Text name);
  /// For Module::getFunction and createFunctionTable, which check `Signature` against the code.
  template <typename Signature> Source &exportFunction(detail::Text name) {
    return addFunction(name, detail::SignatureInfo<Signature>::get());
  }

private:
  friend struct detail::Access;
  Source &defineFloat(std::string_view name, double value, bool isSingle);
  Source &addDeclaration(const detail::TypeInfo &type);
  Source &addFunction(std::string_view name, detail::FunctionSignature signature);

  std::unique_ptr<detail::SourceData> impl_;
};

} // namespace streamexecutor
