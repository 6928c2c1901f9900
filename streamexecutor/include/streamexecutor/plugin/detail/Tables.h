/// \file
/// The ABI's function tables for one C++ platform class.
#pragma once

#include <streamexecutor/plugin/detail/Boundary.h>

#pragma GCC visibility push(hidden)
namespace streamexecutor::plugin::detail {

template <typename PlatformT> class Tables {
public:
  /// Null if the platform's constructor throws.
  static const SePlugin *get() noexcept {
    const SePlugin *result = nullptr;
    call([&] { result = &instance().plugin_; });
    return result;
  }

private:
  using U32 = std::uint32_t;
  using U64 = std::uint64_t;

  /// Never destroyed, since handles in static objects may outlive ours.
  static Tables &instance() {
    static auto *const tables = new Tables;
    return *tables;
  }

  static typename PlatformT::DeviceType &of(SeDevice *device) {
    return static_cast<typename PlatformT::DeviceType &>(
        *reinterpret_cast<OpenDevice *>(device)->device);
  }

  static SeDeviceTable makeDeviceTable() {
    SeDeviceTable t{};
    t.size = SE_DEVICE_TABLE_SIZE;
    t.getInfo = [](SeDevice *d, SeDeviceInfo *info) {
      return call([&] { fillSized(info, reinterpret_cast<OpenDevice *>(d)->getInfo()); });
    };
    t.allocate = [](SeDevice *d, U64 bytes, SeMemory **out) {
      return callInto(out, [&] { return of(d).allocate(bytes); });
    };
    t.free = [](SeDevice *d, SeMemory *memory) { call([&] { of(d).free(memory); }); };
    t.createStream = [](SeDevice *d, U32 priority, SeStream **out) {
      return create(out, [&] { return of(d).createStream(priority); });
    };
    t.destroyStream = [](SeDevice *d, SeStream *s) { call([&] { of(d).destroyStream(take(s)); }); };
    t.blockHostUntilDone = [](SeDevice *d, SeStream *s) {
      return call([&] { return of(d).blockHostUntilDone(from(s)); });
    };
    t.copyH2D = [](SeDevice *d, SeStream *s, const void *source, SeMemory *to, U64 at, U64 bytes) {
      return call([&] { return of(d).copyH2D(from(s), source, to, at, bytes); });
    };
    t.copyD2H = [](SeDevice *d, SeStream *s, SeMemory *source, U64 at, void *to, U64 bytes) {
      return call([&] { return of(d).copyD2H(from(s), source, at, to, bytes); });
    };
    t.copyD2D = [](SeDevice *d, SeStream *s, SeMemory *source, U64 sourceAt, SeMemory *to, U64 at,
                   U64 bytes) {
      return call([&] { return of(d).copyD2D(from(s), source, sourceAt, to, at, bytes); });
    };
    t.createEvent = [](SeDevice *d, U32 flags, SeEvent **out) {
      return create(out, [&] { return of(d).createEvent((flags & SE_EVENT_TIMED) != 0); });
    };
    t.destroyEvent = [](SeDevice *d, SeEvent *e) { call([&] { of(d).destroyEvent(take(e)); }); };
    t.recordEvent = [](SeDevice *d, SeStream *s, SeEvent *e) {
      return call([&] { return of(d).recordEvent(from(s), from(e)); });
    };
    t.waitEvent = [](SeDevice *d, SeStream *s, SeEvent *e) {
      return call([&] { return of(d).waitEvent(from(s), from(e)); });
    };
    t.queryEvent = [](SeDevice *d, SeEvent *e, U32 *done) {
      return callInto(done, [&] { return of(d).queryEvent(from(e)); });
    };
    t.holdStream = [](SeDevice *d, SeStream *s, SeHold **out) {
      return create(out, [&] { return of(d).holdStream(from(s)); });
    };
    t.releaseHold = [](SeDevice *, SeHold *hold) { take(hold).reset(); };
    t.loadModule = [](SeDevice *d, const char *format, const void *code, U64 size, SeModule **out) {
      return create(out, [&] {
        return of(d).loadModule(format, {static_cast<const std::byte *>(code), size});
      });
    };
    t.unloadModule = [](SeDevice *d, SeModule *m) { call([&] { of(d).unloadModule(take(m)); }); };
    t.getKernel = [](SeDevice *d, SeModule *m, const char *name, SeKernel **out,
                     SeKernelInfo *info) {
      return callThen([&] { return of(d).getKernel(from(m), name); },
                      [&](PlatformKernel *kernel) {
                        *out = reinterpret_cast<SeKernel *>(kernel);
                        SeKernelInfo known = kernel->info;
                        known.parameterCount = static_cast<U32>(kernel->parameters.size());
                        fillSized(info, known);
                      });
    };
    t.launch = [](SeDevice *d, SeStream *s, const SeLaunch *launch) {
      return call([&] { return of(d).launch(from(s), *launch); });
    };
    return t;
  }

  static SeMemoryTable makeMemoryTable() {
    SeMemoryTable t{};
    t.size = SE_MEMORY_TABLE_SIZE;
    t.getFreeMemory = [](SeDevice *d, U64 *out) {
      return callInto(out, [&] { return of(d).getFreeMemory(); });
    };
    t.getAddress = [](SeDevice *d, SeMemory *memory, U64 *out) {
      return callInto(out, [&] { return of(d).getAddress(memory); });
    };
    t.allocatePinned = [](SeDevice *d, U64 bytes, void **out) {
      return callInto(out, [&] { return of(d).allocatePinned(bytes); });
    };
    t.freePinned = [](SeDevice *d, void *p) { call([&] { of(d).freePinned(p); }); };
    t.registerPinned = [](SeDevice *d, void *p, U64 bytes) {
      return call([&] { return of(d).registerPinned(p, bytes); });
    };
    t.unregisterPinned = [](SeDevice *d, void *p) { call([&] { of(d).unregisterPinned(p); }); };
    t.fill = [](SeDevice *d, SeStream *s, const SeFill *fill) {
      return call([&] { return of(d).fill(from(s), *fill); });
    };
    t.copyPitched = [](SeDevice *d, SeStream *s, const SeCopy *copy) {
      return call([&] { return of(d).copyPitched(from(s), *copy); });
    };
    return t;
  }

  static SeStreamTable makeStreamTable() {
    SeStreamTable t{};
    t.size = SE_STREAM_TABLE_SIZE;
    t.resetStream = [](SeDevice *d, SeStream *s) {
      return call([&] { return of(d).resetStream(from(s)); });
    };
    t.blockOnEvent = [](SeDevice *d, SeEvent *e) {
      return call([&] { return of(d).blockOnEvent(from(e)); });
    };
    t.getElapsed = [](SeDevice *d, SeEvent *start, SeEvent *end, std::int64_t *out) {
      return callInto(out, [&] { return of(d).getElapsed(from(start), from(end)); });
    };
    t.endHolds = [](SeDevice *d) { call([&] { of(d).endHolds(); }); };
    t.getRunningStream = [](SeDevice *d) {
      return reinterpret_cast<SeStream *>(of(d).getRunningStream());
    };
    t.setBatching = [](SeDevice *d, SeStream *s, U32 mode) {
      return call([&] { return of(d).setBatching(from(s), mode); });
    };
    t.flushStream = [](SeDevice *d, SeStream *s) {
      return call([&] { return of(d).flushStream(from(s)); });
    };
    return t;
  }

  static SeModuleTable makeModuleTable() {
    SeModuleTable t{};
    t.size = SE_MODULE_TABLE_SIZE;
    t.getParameter = [](SeDevice *, SeKernel *kernel, U32 index, SeParameter *out) {
      return call([&] { fillParameter(out, from(kernel).parameters.at(index)); });
    };
    t.getOccupancy = [](SeDevice *d, SeKernel *kernel, U32 threads, U64 shared, U32 *out) {
      return callInto(out, [&] { return of(d).getOccupancy(from(kernel), threads, shared); });
    };
    t.getGlobal = [](SeDevice *d, SeModule *m, const char *name, SeMemory **memory, U64 *bytes) {
      return callThen([&] { return of(d).getGlobal(from(m), name); },
                      [&](const Global &global) {
                        *memory = global.memory;
                        *bytes = global.bytes;
                      });
    };
    t.getFunction = [](SeDevice *d, SeModule *m, const char *name, U64 *value, U32 *count) {
      return callThen([&] { return of(d).getFunction(from(m), name); },
                      [&](const Function *function) {
                        *value = function->value;
                        *count = static_cast<U32>(function->signature.size() - 1);
                      });
    };
    t.getFunctionParameter = [](SeDevice *d, SeModule *m, const char *name, U32 index,
                                SeParameter *out) {
      return callThen([&] { return of(d).getFunction(from(m), name); },
                      [&](const Function *f) { fillParameter(out, f->signature.at(index)); });
    };
    return t;
  }

  static SeCompilerTable makeCompilerTable() {
    SeCompilerTable t{};
    t.size = SE_COMPILER_TABLE_SIZE;
    t.getIdentity = [](SeDevice *d, const char *language, const char **out) {
      return callThen([&] { return of(d).getCompilerIdentity(language); },
                      [&](const std::string &identity) {
                        ThreadText::get().assign(identity);
                        *out = ThreadText::get().data();
                        if (identity != *out)
                          throw std::bad_alloc();
                      });
    };
    t.compile = [](SeDevice *d, const SeSource *source, const SeCodeSink *sink) {
      return callThen([&] { return of(d).compile(*source); },
                      [&](const Code &code) { writeCode(sink, code); });
    };
    t.measure = [](SeDevice *d, const SeSource *source, U32 count, const char *const *types,
                   const char *const *fields, U64 *offsets, U64 *sizes) {
      return callThen(
          [&] {
            std::vector<FieldQuery> queries(count);
            for (U32 i = 0; i < count; ++i)
              queries[i] = {types[i], fields[i]};
            return of(d).measure(*source, queries);
          },
          [&](const std::vector<FieldLayout> &layouts) {
            for (U32 i = 0; i < count; ++i) {
              offsets[i] = layouts.at(i).offset;
              sizes[i] = layouts.at(i).bytes;
            }
          });
    };
    t.link = [](SeDevice *d, U32 count, const void *const *objects, const U64 *bytes,
                const SeCodeSink *sink) {
      return callThen(
          [&] {
            std::vector<std::string_view> views(count);
            for (U32 i = 0; i < count; ++i)
              views[i] = {static_cast<const char *>(objects[i]), bytes[i]};
            return of(d).link(views);
          },
          [&](const Code &code) { writeCode(sink, code); });
    };
    return t;
  }

  static SeGraphTable makeGraphTable() {
    SeGraphTable t{};
    t.size = SE_GRAPH_TABLE_SIZE;
    t.createGraph = [](SeDevice *d, U32 count, const SeGraphNode *const *nodes, SeGraph **out) {
      return create(out, [&] { return of(d).createGraph({nodes, count}); });
    };
    t.destroyGraph = [](SeDevice *, SeGraph *graph) { take(graph).reset(); };
    t.updateGraph = [](SeDevice *d, SeGraph *graph, U32 count, const SeGraphNode *const *nodes) {
      return call([&] { return of(d).updateGraph(from(graph), {nodes, count}); });
    };
    t.launchGraph = [](SeDevice *d, SeStream *s, SeGraph *graph) {
      return call([&] { return of(d).launchGraph(from(s), from(graph)); });
    };
    return t;
  }

  static SeInteropTable makeInteropTable() {
    SeInteropTable t{};
    t.size = SE_INTEROP_TABLE_SIZE;
    t.getNative = [](SeDevice *d, const char *type, void *object, void **out) {
      return callInto(out, [&] { return of(d).getNative(type, object); });
    };
    t.wrapNative = [](SeDevice *d, const char *type, void *native, U64 bytes, void **out) {
      return callInto(out, [&] { return of(d).wrapNative(type, native, bytes); });
    };
    t.unwrapMemory = [](SeDevice *d, SeMemory *m) { call([&] { of(d).unwrapMemory(m); }); };
    t.pushRange = [](SeDevice *d, const char *name) { call([&] { of(d).pushRange(name); }); };
    t.popRange = [](SeDevice *d) { call([&] { of(d).popRange(); }); };
    return t;
  }

  static SeStatus initialize(U32 *count) {
    return callInto(count, [] { return instance().platform_.initialize(); });
  }

  static SeStatus openDevice(U32 index, SeDevice **out) {
    return callThen([&] { return instance().platform_.openDevice(index); },
                    [&](std::unique_ptr<PlatformDevice> &device) {
                      *out = reinterpret_cast<SeDevice *>(new OpenDevice(std::move(device)));
                    });
  }

  static const char *getErrorMessage() { return ThreadText::get().data(); }

  PlatformT platform_;
  const std::string name_ = platform_.getName();
  const SeDeviceTable device_ = makeDeviceTable();
  const SeMemoryTable memory_ = makeMemoryTable();
  const SeStreamTable stream_ = makeStreamTable();
  const SeModuleTable module_ = makeModuleTable();
  const SeCompilerTable compiler_ = makeCompilerTable();
  const SeGraphTable graph_ = makeGraphTable();
  const SeInteropTable interop_ = makeInteropTable();
  const SePlugin plugin_{SE_PLUGIN_SIZE, SE_ABI_MAJOR, name_.c_str(), &getErrorMessage, &initialize,
                         &openDevice,    &device_,     &memory_,      &stream_,         &module_,
                         &compiler_,     &graph_,      &interop_};
};

} // namespace streamexecutor::plugin::detail
#pragma GCC visibility pop
