/// \file
/// What the translator knows of types and names: enough to place address spaces, and to see where C
/// differs from C++. The OpenCL compiler checks everything else.
#pragma once

#include "opencl/translate/EarlyExits.h"
#include "opencl/translate/Output.h"
#include "opencl/translate/Scalars.h"

#include <list>
#include <map>

namespace streamexecutor::opencl::translate {

using Fact = EarlyExits::Fact;
struct Record;

struct Type {
  /// '*' for a pointer and '[' for an array, outermost first: `float *rows[4]` is "[*".
  std::string shape;
  /// Where the innermost pointer points. Any others point to a thread's own memory.
  Space pointee = Space::None;
  Record *record = nullptr;
  std::string_view name = {};      ///< That of what the pointers and arrays hold, if it has one.
  Scalar scalar = Scalar::Unknown; ///< That too.
  Scalar lane = Scalar::Unknown;   ///< Of a vector's fields.
  bool isArithmetic = false;

  bool isBool() const { return scalar == Scalar::Bool; }
  bool isEnum() const { return isArithmetic && record; }
  /// Unknown for a pointer or an array.
  Scalar getNumber() const { return shape.empty() ? scalar : Scalar::Unknown; }
  std::size_t countPointers() const { return std::ranges::count(shape, '*'); }
};

/// A struct or union.
struct Record {
  std::map<std::string_view, Type> fields;
  bool isLegalParameter = true; ///< OpenCL takes none that holds a bool or a pointer.
};

/// One of the functions that share a name.
struct Overload {
  std::vector<Type> parameters;
  std::string signature; ///< Equal for two declarations of one function.
  std::vector<std::pair<const Overload *, const Token *>> calls; ///< Those that are certain.
};

/// What a name stands for.
struct Entity {
  enum class Kind { Variable, Enumerator, Type, Function };
  Kind kind = Kind::Variable;
  const Token *name = nullptr;
  std::string spelling;
  Type type; ///< For a function, that of its result.
  std::size_t scope = 0;

  // Variables.
  Space storage = Space::Private;
  Fact varies = EarlyExits::never; ///< Between a block's threads. For a function: its result.
  bool isDynamicShared = false;
  /// A shared variable's declaration, which must move to the top of each kernel that uses it.
  Pieces hoisted;
  const Entity *hoistedInto = nullptr;
  /// A constant's value, since C cannot use its name as an array's size, and the names in it.
  std::string value;
  std::vector<const Entity *> valueNames;

  // Functions. Overloads share one entity.
  std::map<std::size_t, Space> pointees;     ///< By parameter.
  std::vector<std::size_t> heads;            ///< Where each declaration starts in the output.
  std::map<std::size_t, Fact> argumentsVary; ///< By parameter.
  std::list<Overload> overloads;
  std::string signature; ///< As it was last written.
  Fact hasBarrier = EarlyExits::never;
  bool isKernel = false;
  bool isInternal = false;
  bool isOverloaded = false;
};

/// The part of a declaration before its first declarator. Storage words are not in `pieces`.
struct Specifiers {
  Pieces pieces;
  Type type;
  std::string_view typeName; ///< If the type has a name of the user's.
  Space storage = Space::Private;
  bool isTypedef = false;
  bool isExtern = false;
  bool isStatic = false;
  bool isInline = false;
  bool isKernel = false;
  bool isConst = false;
  bool isAnnotated = false; ///< With SE_GLOBAL.
  bool hasBody = false;     ///< It defines a struct, union or enum.
};

struct Declarator {
  Pieces pieces; ///< With an empty one for a missing name.
  std::size_t nameIndex = 0;
  const Token *name = nullptr;
  Type type;
  Space qualifier = Space::None; ///< To write before the specifiers.
};

/// The result of an expression.
struct Value {
  Type type;
  Space storage = Space::None;     ///< Where it lives, if it is an object.
  Fact varies = EarlyExits::never; ///< That of the thread's own variable that it is part of.
  bool isCopiedInC = false;        ///< A conditional, or part of one. C++ can assign to those.

  /// Where it points, as a pointer. None if it is neither a pointer nor an array.
  Space getTarget() const {
    if (type.shape.empty())
      return Space::None;
    return type.shape[0] == '['        ? storage
           : type.countPointers() == 1 ? type.pointee
                                       : Space::Private;
  }
  /// What the `pointee` of a pointer must be for this to be assigned to it.
  Space getInnermostTarget() const { return type.countPointers() > 0 ? type.pointee : getTarget(); }
};

inline Value makeNumber(Scalar scalar) { return {Type{.shape = {}, .scalar = scalar}}; }

} // namespace streamexecutor::opencl::translate
