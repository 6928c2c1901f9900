#include "array/KernelText.h"

namespace streamexecutor::detail {
namespace {

constexpr std::string_view cudaPrelude =
#include "ArrayPrelude.cuh.inc"
    ;
constexpr std::string_view openCLPrelude =
#include "ArrayPrelude.cl.inc"
    ;
constexpr std::string_view common =
#include "ArrayCommon.cuh.inc"
    ;
constexpr std::string_view shortFloats =
#include "ArrayHalf.cuh.inc"
    ;
constexpr std::string_view mapKernel =
#include "ArrayMap.cuh.inc"
    ;
constexpr std::string_view reduceKernel =
#include "ArrayReduce.cuh.inc"
    ;
constexpr std::string_view scanKernel =
#include "ArrayScan.cuh.inc"
    ;
constexpr std::string_view findKernel =
#include "ArrayFind.cuh.inc"
    ;
constexpr std::string_view scatterKernel =
#include "ArrayScatter.cuh.inc"
    ;
constexpr std::string_view scatterAddKernel =
#include "ArrayScatterAdd.cuh.inc"
    ;
constexpr std::string_view markKernel =
#include "ArrayMark.cuh.inc"
    ;
constexpr std::string_view indexChecks =
#include "ArrayIndex.cuh.inc"
    ;
constexpr std::string_view philoxFunctions =
#include "ArrayPhilox.cuh.inc"
    ;
constexpr std::string_view drawMacros =
#include "ArrayDraws.cuh.inc"
    ;
constexpr std::string_view cudaAtomics =
#include "ArrayAtomics.cuh.inc"
    ;
constexpr std::string_view openCLAtomics =
#include "ArrayAtomics.cl.inc"
    ;

} // namespace

const KindTraits &getTraits(ProgramKind kind) noexcept {
  // In the order of ProgramKind.
  static constexpr KindTraits traits[] = {
      {"expression", mapKernel},
      {"sum", reduceKernel},
      {"min", reduceKernel, Combiner::Min},
      {"max", reduceKernel, Combiner::Max},
      {"prefixSum", scanKernel},
      {"exclusivePrefixSum", scanKernel},
      {"any", reduceKernel, Combiner::Max},
      {"all", reduceKernel, Combiner::Min},
      {"countNonzero", reduceKernel},
      {"mean", reduceKernel},
      {"argMin", findKernel, Combiner::Min},
      {"argMax", findKernel, Combiner::Max},
      {"scatter", scatterKernel},
      {"scatterAdd", scatterAddKernel},
      {"copyIf", markKernel},
  };
  return traits[static_cast<int>(kind)];
}

std::string getKernelText(ProgramKind kind, Dialect dialect, KernelNeeds needs) {
  std::string text(dialect == Dialect::CUDA ? cudaPrelude : openCLPrelude);
  text += needs.shortFloats ? shortFloats : "";
  text += common;
  text += indexChecks;
  if (needs.randomNumbers)
    (text += philoxFunctions) += drawMacros;
  if (kind == ProgramKind::ScatterAdd)
    text += dialect == Dialect::CUDA ? cudaAtomics : openCLAtomics;
  return text += getTraits(kind).kernel;
}

} // namespace streamexecutor::detail
