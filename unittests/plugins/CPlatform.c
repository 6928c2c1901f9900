#include "CPlatform.h"

#include "CQueue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct SeDevice {
  char unused;
};
struct SeEvent {
  Mark *latest;
};
struct SeModule {
  SeHostFunction function;
};

static _Thread_local Outcome lastFailure;

SeStatus fail(SeStatus status, const char *message) {
  snprintf(lastFailure.message, sizeof lastFailure.message, "%s", message);
  return status;
}

static const char *getErrorMessage(void) { return lastFailure.message; }

static SeStatus initialize(uint32_t *deviceCount) {
  *deviceCount = 1;
  return SE_OK;
}

static SeStatus openDevice(uint32_t index, SeDevice **device) {
  static SeDevice only;
  *device = &only;
  return SE_OK;
}

static SeStatus getInfo(SeDevice *device, SeDeviceInfo *info) {
  static const char *const formats[] = {"host-function", NULL};
  const SeDeviceInfo ours = {.size = info->size < sizeof ours ? info->size : sizeof ours,
                             .name = "Plain C device",
                             .formats = formats,
                             .totalMemoryBytes = 1 << 30,
                             .maxSharedBytes = 1 << 15,
                             .maxParameterBytes = 4096,
                             .maxThreadsPerBlock = 256,
                             .maxBlock = {256, 256, 64},
                             .maxGrid = {1 << 30, 65535, 65535},
                             .computeUnits = 1,
                             .warpSize = 1};
  memcpy(info, &ours, ours.size);
  return SE_OK;
}

static SeStatus allocate(SeDevice *device, uint64_t bytes, SeMemory **memory) {
  void *block = NULL;
  if (posix_memalign(&block, 256, bytes) != 0)
    return fail(SE_OUT_OF_MEMORY, "the heap is full");
  *memory = block;
  return SE_OK;
}

static void freeMemory(SeDevice *device, SeMemory *memory) { free(memory); }

static SeStatus createStream(SeDevice *device, uint32_t priority, SeStream **stream) {
  *stream = startStream();
  return *stream ? SE_OK : fail(SE_OUT_OF_MEMORY, "no thread could be started");
}

static void destroyStream(SeDevice *device, SeStream *stream) { stopStream(stream); }

static SeStatus blockHostUntilDone(SeDevice *device, SeStream *stream) {
  Mark *end = createMark();
  queueReach(stream, end);
  readMark(end, 1, &lastFailure);
  releaseMark(end);
  return lastFailure.status;
}

static SeStatus resetStream(SeDevice *device, SeStream *stream) {
  queueReset(stream);
  return SE_OK;
}

typedef struct Copy {
  const void *from;
  void *to;
  uint64_t bytes;
} Copy;

static void runCopy(void *data, Outcome *outcome) {
  const Copy *copy = data;
  memcpy(copy->to, copy->from, copy->bytes);
}

static SeStatus copyD2H(SeDevice *device, SeStream *stream, SeMemory *from, uint64_t fromOffset,
                        void *to, uint64_t bytes) {
  Copy *copy = allocateOrAbort(sizeof(Copy));
  *copy = (Copy){(char *)from + fromOffset, to, bytes};
  queueWork(stream, runCopy, copy);
  return SE_OK;
}

static SeStatus copyD2D(SeDevice *device, SeStream *stream, SeMemory *from, uint64_t fromOffset,
                        SeMemory *to, uint64_t toOffset, uint64_t bytes) {
  return copyD2H(device, stream, from, fromOffset, (char *)to + toOffset, bytes);
}

static SeStatus copyH2D(SeDevice *device, SeStream *stream, const void *from, SeMemory *to,
                        uint64_t toOffset, uint64_t bytes) {
  return copyD2D(device, stream, (SeMemory *)from, 0, to, toOffset, bytes);
}

static SeStatus createEvent(SeDevice *device, uint32_t flags, SeEvent **event) {
  *event = allocateOrAbort(sizeof(SeEvent));
  return SE_OK;
}

static void destroyEvent(SeDevice *device, SeEvent *event) {
  releaseMark(event->latest);
  free(event);
}

static SeStatus recordEvent(SeDevice *device, SeStream *stream, SeEvent *event) {
  releaseMark(event->latest);
  event->latest = createMark();
  queueReach(stream, event->latest);
  return SE_OK;
}

static SeStatus waitEvent(SeDevice *device, SeStream *stream, SeEvent *event) {
  queueWait(stream, event->latest);
  return SE_OK;
}

static SeStatus queryEvent(SeDevice *device, SeEvent *event, uint32_t *done) {
  *done = readMark(event->latest, 0, &lastFailure);
  return lastFailure.status;
}

static SeStatus holdStream(SeDevice *device, SeStream *stream, SeHold **hold) {
  Mark *release = createMark();
  queueWait(stream, release);
  *hold = (SeHold *)release;
  return SE_OK;
}

static void releaseHold(SeDevice *device, SeHold *hold) {
  reachMark((Mark *)hold, &(Outcome){SE_OK, ""});
  releaseMark((Mark *)hold);
}

static SeStatus loadModule(SeDevice *device, const char *format, const void *code, uint64_t bytes,
                           SeModule **module) {
  if (bytes < sizeof(SeHostFunction))
    return fail(SE_INVALID_ARGUMENT, "the code is too short for an SeHostFunction");
  *module = memcpy(allocateOrAbort(sizeof(SeModule)), code, sizeof(SeHostFunction));
  return SE_OK;
}

static void unloadModule(SeDevice *device, SeModule *module) {
  module->function.destroy(module->function.context);
  free(module);
}

static SeStatus getKernel(SeDevice *device, SeModule *module, const char *name, SeKernel **kernel,
                          SeKernelInfo *info) {
  *kernel = (SeKernel *)&module->function;
  return SE_OK;
}

/* The start of one block, which goes on with the arrays and arguments that `call` points to. */
typedef struct Launch {
  const SeHostFunction *function;
  SeHostCall call;
} Launch;

static void runLaunch(void *data, Outcome *outcome) {
  Launch *launch = data;
  launch->call.message = outcome->message;
  launch->call.messageCapacity = sizeof outcome->message;
  outcome->status = launch->function->invoke(launch->function->context, &launch->call);
}

static size_t padded(size_t bytes) { return (bytes + 63) / 64 * 64; }

static void *append(char **end, const void *source, size_t bytes) {
  void *copy = source ? memcpy(*end, source, bytes) : *end;
  *end += padded(bytes);
  return copy;
}

static SeStatus launch(SeDevice *device, SeStream *stream, const SeLaunch *request) {
  const uint32_t count = request->argumentCount;
  size_t bytes = padded(sizeof(Launch)) + 3 * padded(count * sizeof(uint64_t));
  for (uint32_t i = 0; i < count; ++i)
    bytes += request->kinds[i] == SE_ARGUMENT_SHARED ? 0 : padded(request->sizes[i]);

  char *end = allocateOrAbort(bytes);
  Launch *copy = append(&end, NULL, sizeof(Launch));
  const void **addresses = append(&end, NULL, count * sizeof(void *));
  for (uint32_t i = 0; i < count; ++i) {
    if (request->kinds[i] == SE_ARGUMENT_SHARED)
      continue;
    void *argument = append(&end, request->addresses[i], request->sizes[i]);
    if (request->kinds[i] == SE_ARGUMENT_MEMORY && request->offsets[i] != 0)
      *(char **)argument += request->offsets[i];
    addresses[i] = argument;
  }
  copy->function = (const SeHostFunction *)request->kernel;
  SeHostCall *call = &copy->call;
  call->size = SE_HOST_CALL_SIZE;
  call->argumentCount = count;
  call->addresses = addresses;
  call->sizes = append(&end, request->sizes, count * sizeof(uint64_t));
  call->kinds = append(&end, request->kinds, count);
  memcpy(call->block, request->block, sizeof call->block);
  memcpy(call->grid, request->grid, sizeof call->grid);
  call->blockCount = (uint64_t)request->grid[0] * request->grid[1] * request->grid[2];
  queueWork(stream, runLaunch, copy);
  return SE_OK;
}

SePlugin makeCPlatform(void) {
  static const SeDeviceTable device = {
      SE_DEVICE_TABLE_SIZE, getInfo,   allocate,   freeMemory, createStream, destroyStream,
      blockHostUntilDone,   copyH2D,   copyD2H,    copyD2D,    createEvent,  destroyEvent,
      recordEvent,          waitEvent, queryEvent, holdStream, releaseHold,  loadModule,
      unloadModule,         getKernel, launch};
  static const SeStreamTable stream = {.size = SE_STREAM_TABLE_SIZE, .resetStream = resetStream};
  return (SePlugin){.size = SE_PLUGIN_SIZE,
                    .abiMajor = SE_ABI_MAJOR,
                    .getErrorMessage = getErrorMessage,
                    .initialize = initialize,
                    .openDevice = openDevice,
                    .device = &device,
                    .stream = &stream};
}
