/// \file
/// Carries results, errors and exceptions of C++ plugin methods across the C ABI.
#pragma once

#include <streamexecutor/plugin/PlatformDevice.h>

#include <algorithm>
#include <cstring>
#include <exception>

// Hidden, so that plugins built with default visibility do not share this state.
#pragma GCC visibility push(hidden)
namespace streamexecutor::plugin::detail {

/// Text that outlives the call that returns it. It has no destructor, because calls still arrive
/// from static destructors; long text is freed by a separate guard when the thread ends.
class ThreadText {
public:
  static ThreadText &get() noexcept {
    static thread_local ThreadText text;
    return text;
  }

  void assign(std::string_view text) noexcept {
    struct Guard {
      ~Guard() { get().releaseLong(); }
    };
    releaseLong();
    if (text.size() >= short_.size()) {
      static thread_local const Guard guard;
      long_ = new (std::nothrow) char[text.size() + 1];
    }
    char *target = long_ ? long_ : short_.data();
    const std::size_t count = long_ ? text.size() : std::min(text.size(), short_.size() - 1);
    target[text.copy(target, count)] = '\0';
  }

  const char *data() const noexcept { return long_ ? long_ : short_.data(); }

private:
  void releaseLong() noexcept { delete[] std::exchange(long_, nullptr); }

  std::array<char, 256> short_{};
  char *long_ = nullptr;
};

[[gnu::cold]] inline SeStatus fail(ErrorCode code, std::string_view message) noexcept {
  ThreadText::get().assign(message);
  return static_cast<SeStatus>(code);
}

/// Runs `body`, which returns an Error or nothing.
template <typename Body> SeStatus call(Body &&body) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else if (const Error error = body()) [[unlikely]] {
      return fail(error.getCode(), error.getMessage());
    }
    return SE_OK;
  } catch (const std::bad_alloc &) {
    return fail(ErrorCode::OutOfMemory, "out of host memory");
  } catch (const std::exception &exception) {
    return fail(ErrorCode::Internal, exception.what());
  } catch (...) {
    return fail(ErrorCode::Internal, "the plugin threw an unknown exception");
  }
}

/// Runs `body`, which returns an Expected, and passes its value to `use`.
template <typename Body, typename Use> SeStatus callThen(Body &&body, Use &&use) noexcept {
  return call([&] {
    auto result = body();
    if (result)
      use(*result);
    return result.takeError();
  });
}

template <typename Body, typename Out> SeStatus callInto(Out *out, Body &&body) noexcept {
  return callThen(body, [&](auto &value) { *out = value; });
}

/// Runs `body`, which returns an Expected unique_ptr, and hands the object to the core.
template <typename Body, typename Handle> SeStatus create(Handle **out, Body &&body) noexcept {
  return callThen(body, [&](auto &owner) { *out = reinterpret_cast<Handle *>(owner.release()); });
}

/// Fills the caller's struct, which may be shorter or longer than ours.
template <typename Struct> void fillSized(Struct *out, Struct value) noexcept {
  value.size = std::min<std::uint32_t>(out->size, sizeof(Struct));
  std::memcpy(out, &value, value.size);
}

inline void fillParameter(SeParameter *out, const Parameter &in) noexcept {
  fillSized(out, {0, in.kind, in.typeClass, in.typeBytes,
                  in.typeName.empty() ? nullptr : in.typeName.c_str(), in.access});
}

inline void writeCode(const SeCodeSink *sink, const Code &code) {
  sink->write(sink->context, code.format.c_str(), code.bytes.data(), code.bytes.size());
}

inline PlatformStream &from(SeStream *p) { return *reinterpret_cast<PlatformStream *>(p); }
inline PlatformEvent &from(SeEvent *p) { return *reinterpret_cast<PlatformEvent *>(p); }
inline PlatformHold &from(SeHold *p) { return *reinterpret_cast<PlatformHold *>(p); }
inline PlatformModule &from(SeModule *p) { return *reinterpret_cast<PlatformModule *>(p); }
inline PlatformKernel &from(SeKernel *p) { return *reinterpret_cast<PlatformKernel *>(p); }
inline PlatformGraph &from(SeGraph *p) { return *reinterpret_cast<PlatformGraph *>(p); }

/// Takes an object back from the core.
template <typename Handle> auto take(Handle *handle) {
  return std::unique_ptr<std::remove_reference_t<decltype(from(handle))>>(&from(handle));
}

/// What an SeDevice points to: the device, and the storage behind its SeDeviceInfo.
struct OpenDevice {
  explicit OpenDevice(std::unique_ptr<PlatformDevice> opened)
      : device(std::move(opened)), description(device->getInfo()) {
    for (const std::string &format : description.formats)
      formats.push_back(format.c_str());
    formats.push_back(nullptr);
  }

  SeDeviceInfo getInfo() const {
    const DeviceDescription &d = description;
    return {0,
            d.kind,
            d.name.c_str(),
            d.driver.c_str(),
            formats.data(),
            d.capabilities,
            d.totalMemoryBytes,
            d.maxAllocationBytes,
            d.maxSharedBytes,
            d.maxParameterBytes,
            d.maxThreadsPerBlock,
            {d.maxBlock[0], d.maxBlock[1], d.maxBlock[2]},
            {d.maxGrid[0], d.maxGrid[1], d.maxGrid[2]},
            d.computeUnits,
            d.warpSize,
            d.architectureMajor,
            d.architectureMinor,
            d.sliceAlignment,
            d.fillPatternSizes,
            d.maxStreamPriority};
  }

  std::unique_ptr<PlatformDevice> device;
  DeviceDescription description;
  std::vector<const char *> formats;
};

} // namespace streamexecutor::plugin::detail
#pragma GCC visibility pop
