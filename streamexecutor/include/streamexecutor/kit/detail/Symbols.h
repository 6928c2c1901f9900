/// \file
/// Reads the names that C++ compilers give to symbols.
#pragma once

#include <string>
#include <string_view>

namespace streamexecutor::kit {

/// A function's or variable's name as source spells it, with its named namespaces but without
/// parameters or template arguments: "_ZN2ns4stepEPf" gives "ns::step". A C name is unchanged.
std::string getSourceName(std::string_view symbol);

/// The whole declaration that `symbol` encodes, or `symbol` if it encodes none.
std::string demangle(std::string_view symbol);

} // namespace streamexecutor::kit
