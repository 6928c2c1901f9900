/// \file
/// The direction of a sort.
#pragma once

namespace streamexecutor {

/// Which keys come first. Either way, equal keys stay in the order that they had.
enum class Order { Ascending, Descending };

} // namespace streamexecutor
