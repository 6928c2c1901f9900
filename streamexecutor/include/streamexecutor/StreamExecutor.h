/// \file
/// All of the library but arrays (Array.h), plugin/ and interop/.

/// \mainpage
/// The reference of every public class and function. The manual, in the project's `docs` folder,
/// has a tutorial, the rules of ordering, the plugin's C interface and what each release keeps.
///
/// | To | Start at |
/// |---|---|
/// | find a device | PlatformManager.h, Device.h |
/// | check for failure | Error.h |
/// | hold data | DeviceMemory.h, HostMemory.h, Array.h, Half.h |
/// | load code | MultiKernelLoaderSpec.h, Source.h, Module.h, Kernel.h |
/// | share a header with device code | DeviceCode.h |
/// | run work | Stream.h, Event.h, Graph.h |
/// | use other libraries | interop/CUDA.h, interop/OpenCL.h, interop/DLPack.h |
/// | add a platform | plugin/Plugin.h |
///
/// Some signatures use names from `detail`, which your code never needs to spell:
///
/// | Name | Pass |
/// |---|---|
/// | `detail::Text` | any string or string view; a null pointer is no text |
/// | `detail::PlainRange`, `detail::ByteRange` | a contiguous range, such as a vector or span |
/// | `detail::Amount` | a count of elements, or a CopyRegion |
/// | `detail::Number` | an integer type, `float`, `double`, `half` or `bfloat16` |
/// | `detail::Operand` | an array, a DeviceScalar, an expression or a number |
/// | `detail::ArrayOperand` | an array, or an expression that has one |

/// \namespace streamexecutor
/// All of the library. The manual calls it `se`.
#pragma once

#include <streamexecutor/CopyRegion.h>
#include <streamexecutor/Device.h>
#include <streamexecutor/DeviceFunction.h>
#include <streamexecutor/DeviceInfo.h>
#include <streamexecutor/DeviceMemory.h>
#include <streamexecutor/Error.h>
#include <streamexecutor/Event.h>
#include <streamexecutor/Graph.h>
#include <streamexecutor/Half.h>
#include <streamexecutor/HostMemory.h>
#include <streamexecutor/HostThread.h>
#include <streamexecutor/Kernel.h>
#include <streamexecutor/KernelArgumentTraits.h>
#include <streamexecutor/LaunchDimensions.h>
#include <streamexecutor/Module.h>
#include <streamexecutor/MultiKernelLoaderSpec.h>
#include <streamexecutor/PackedKernelArgumentArray.h>
#include <streamexecutor/Platform.h>
#include <streamexecutor/PlatformManager.h>
#include <streamexecutor/Source.h>
#include <streamexecutor/Stream.h>
#include <streamexecutor/Struct.h>
#include <streamexecutor/VectorTypes.h>
