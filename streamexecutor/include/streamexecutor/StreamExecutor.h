/// \file
/// All of the library but arrays (Array.h), plugin/ and interop/.
#pragma once

#include <streamexecutor/CopyRegion.h>
#include <streamexecutor/Device.h>
#include <streamexecutor/DeviceFunction.h>
#include <streamexecutor/DeviceInfo.h>
#include <streamexecutor/DeviceMemory.h>
#include <streamexecutor/Error.h>
#include <streamexecutor/Event.h>
#include <streamexecutor/Graph.h>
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
