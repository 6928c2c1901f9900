/// \file
/// Arrays on a device, and arithmetic on them that runs as one kernel:
///
///     auto a = getOrDie(se::DeviceArray<float>::fromHost(stream, first));
///     auto b = getOrDie(se::DeviceArray<float>::fromHost(stream, second));
///     se::DeviceArray<float> c = 2.0f * a + 3.0f * b;
///     c += where(a < b, sqrt(a), 0.0f);
///     float total = getOrDie(sum(c * c));
///
/// Operators only build an expression, which runs when it becomes an array, is assigned or is
/// reduced. Only a call that gives a value to the host waits for the device.
#pragma once

#include <streamexecutor/Device.h>
#include <streamexecutor/PlatformManager.h>
#include <streamexecutor/array/DeviceArray.h>
#include <streamexecutor/array/DeviceScalar.h>
#include <streamexecutor/array/ElementwiseKernel.h>
#include <streamexecutor/array/HostArgument.h>
#include <streamexecutor/array/Math.h>
#include <streamexecutor/array/Operators.h>
#include <streamexecutor/array/Printing.h>
#include <streamexecutor/array/ReductionKernel.h>
#include <streamexecutor/array/Reductions.h>
