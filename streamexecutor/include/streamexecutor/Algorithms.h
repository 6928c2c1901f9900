/// \file
/// Algorithms on arrays and expressions. They run on every platform, and are ordered across streams
/// as other array work is.
#pragma once

#include <streamexecutor/Array.h>
#include <streamexecutor/array/Compaction.h>
#include <streamexecutor/array/Histogram.h>
#include <streamexecutor/array/Indexing.h>
#include <streamexecutor/array/Sequences.h>
#include <streamexecutor/array/Sorting.h>
#include <streamexecutor/array/Statistics.h>
