// The types that pass between the library and a built program or plugin. Each becomes the parameter
// of an exported function, so that abidiff compares it and every type that it leads to.
#include <streamexecutor/Array.h>
#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/detail/Native.h>

using namespace streamexecutor;
using namespace streamexecutor::detail;

#define SE_TYPE(type)                                                                              \
  void share(type *) { static_assert(sizeof(type) > 0); }

// An unnamed enum, by one of its constants.
#define SE_CONSTANTS(one)                                                                          \
  extern "C" void share_##one(decltype(one) *) {}

SE_TYPE(ArgumentUse)
SE_TYPE(Capability)
SE_TYPE(ComputeCapability)
SE_TYPE(CopyRegion)
SE_TYPE(Device)
SE_TYPE(DeviceInfo)
SE_TYPE(DeviceStats)
SE_TYPE(Error)
SE_TYPE(Event)
SE_TYPE(Graph)
SE_TYPE(Expected<bool>)
SE_TYPE(GlobalDeviceMemoryBase)
SE_TYPE(KernelAttributes)
SE_TYPE(KernelBase)
SE_TYPE(LaunchOptions)
SE_TYPE(Module)
SE_TYPE(Module::Elements)
SE_TYPE(MultiKernelLoaderSpec)
SE_TYPE(MultiKernelLoaderSpec::PTXSpec)
SE_TYPE(Object)
SE_TYPE(PackedKernelArgumentArrayBase)
SE_TYPE(Platform)
SE_TYPE(Source)
SE_TYPE(Stream)
SE_TYPE(StreamOptions)

SE_TYPE(AllocationHeader)
SE_TYPE(AllocationRef)
SE_TYPE(ArgumentFault)
SE_TYPE(ArrayProgram)
SE_TYPE(ArrayView)
SE_TYPE(Callback)
SE_TYPE(CopyRequest)
SE_TYPE(Dimensions)
SE_TYPE(FieldInfo)
SE_TYPE(HostChunk)
SE_TYPE(HostCode)
SE_TYPE(LaunchShape)
SE_TYPE(NativeMemory)
SE_TYPE(ParameterInfo)
SE_TYPE(ProgramCall)
SE_TYPE(ReductionShape)
SE_TYPE(RegistrationHeader)
SE_TYPE(SnippetRange)
SE_TYPE(SnippetText)

SE_TYPE(SePlugin)
SE_TYPE(SeHostFunction)
SE_TYPE(SeHostScheduler)

SE_CONSTANTS(SE_OK)
SE_CONSTANTS(SE_DEVICE_OTHER)
SE_CONSTANTS(SE_CAN_GIVE_ADDRESSES)
SE_CONSTANTS(SE_ARGUMENT_VALUE)
SE_CONSTANTS(SE_ARGUMENT_UNKNOWN)
SE_CONSTANTS(SE_KERNEL_IMPLICIT_SHARED)
SE_CONSTANTS(SE_LAUNCH_COOPERATIVE)
SE_CONSTANTS(SE_EVENT_TIMED)
SE_CONSTANTS(SE_COPY_H2D)
SE_CONSTANTS(SE_TYPE_UNKNOWN)
SE_CONSTANTS(SE_COMPILE_OBJECT)
SE_CONSTANTS(SE_HOST_WAIT_BLOCK)
