/// \file
/// Structs, vector types, private arrays and constant tables.
#pragma once

#include "Context.h"

namespace streamexecutor::random {

/// Adds structs and `__constant__` tables to the kernel's text.
void defineGlobals(Context &c);

Aggregate pickVectorType(Context &c);
unsigned getVectorBytes(const Aggregate &vector);
/// Has no NaN, so it may be stored.
std::string makeVectorValue(Context &c, const Aggregate &vector);

/// Makes the fields of an existing object into variables of the innermost scope.
void addObject(Context &c, const Object &object);
/// Declares an object with this value, and gives its name.
std::string declareObject(Context &c, const Aggregate &type, const std::string &value);
/// The name of an object of this type, which is declared first if there is none.
std::string findOrDeclareObject(Context &c, const Aggregate &type);

bool writeObjectDeclaration(Context &c);
bool writeObjectCopy(Context &c);
bool writeArrayDeclaration(Context &c);
bool writeArrayStore(Context &c);

} // namespace streamexecutor::random
