#include "Support.h"
#include "Targets.h"
#include "code/Signature.h"
#include "code/cache/DiskCache.h"
#include <streamexecutor/kit/CodeBundle.h>

#ifdef SE_FUZZ_OPENCL
#include "opencl/compiler/Symbols.h"
#endif

#include <cstring>

namespace streamexecutor::fuzz {
namespace {

constexpr detail::Hash entryKey{1, 2};

/// Puts the right checksum at the start, which no fuzzer could guess.
std::string sealEntry(std::string_view input) {
  std::string entry(input);
  if (entry.size() >= sizeof(detail::Hash)) {
    const detail::Hash checksum = entryKey.with({"entry 1", input.substr(sizeof checksum)});
    std::memcpy(entry.data(), &checksum, sizeof checksum);
  }
  return entry;
}

void checkDamageIsSeen(std::string entry) {
  using detail::decodeEntry;
  const detail::Hash random = entryKey.with({entry});
  const std::size_t place = random.low % entry.size();
  require(!decodeEntry({}, entry), "an entry is for one key");
  require(!decodeEntry(entryKey, entry.substr(0, place)), "a short entry is refused");
  require(!decodeEntry(entryKey, entry + '\0'), "a long entry is refused");
  entry[place] = static_cast<char>(entry[place] ^ 1 << random.high % 8);
  require(!decodeEntry(entryKey, entry), "a changed bit is seen");
}

void checkStoredSignature(const kit::Symbol &symbol) {
  using namespace detail;
  std::vector<DeviceParameter> device;
  for (const plugin::Parameter &stored : symbol.parameters)
    device.push_back(readParameter({sizeof(SeParameter), stored.kind, stored.typeClass,
                                    stored.typeBytes, stored.typeName.c_str(), stored.access}));
  static constexpr ParameterInfo kernel[] = {
      {KernelArgumentType::GLOBAL_DEVICE_MEMORY, &typeInfo<std::array<float, 3>>},
      {KernelArgumentType::VALUE, &typeInfo<float (*)(float)>},
      {KernelArgumentType::VALUE, &typeInfo<int *>},
      {KernelArgumentType::SHARED_DEVICE_MEMORY, &typeInfo<float>}};
  const auto checkVerdict = [&](const Error &error, std::size_t hostCount) {
    require(error ? error.getCode() == ErrorCode::SignatureMismatch : device.size() == hostCount,
            "a signature that is accepted has the host's length");
  };
  checkVerdict(checkKernelSignature(symbol.name, kernel, device, {false, false}).error, 4);
  checkVerdict(checkKernelSignature(symbol.name, kernel, device, {true, true}).error, 3);
  // The core takes an empty list for a signature that is not known.
  if (!device.empty())
    checkVerdict(
        checkFunctionSignature(symbol.name, SignatureInfo<float(float)>::get(), device).error, 2);
}

void checkStoredProduct(std::string_view bytes) {
  const Expected<kit::CodeBundle> product = kit::CodeBundle::unpack(bytes);
  if (!product)
    return;
  require(product->pack() == bytes, "a product has one encoding");
  for (const auto *symbols : {&product->kernels, &product->functions}) {
    for (const kit::Symbol &symbol : *symbols) {
      const Error error = kit::findSymbol(*symbols, symbol.name, "symbol").takeError();
      require(!error || error.getCode() != ErrorCode::NotFound, "a listed symbol is found");
      checkStoredSignature(symbol);
    }
  }
  kit::CodeBundle linked = *product;
  linked.addSymbolsOf(*product);
  require(linked.pack() == bytes, "linking lists no symbol twice");
#ifdef SE_FUZZ_OPENCL
  if (!opencl::checkSymbols(linked.globals) && opencl::bindFunctions(linked))
    require(std::ranges::count(linked.functions, 0u, &kit::Symbol::value) == 0,
            "no function has the null value");
#endif
}

} // namespace

void checkCacheEntry(std::string_view input) {
  const std::string whole = detail::encodeEntry(entryKey, {"format", std::string(input)});
  require(sealEntry(whole) == whole, "sealEntry computes the cache's checksum");
  const std::optional<detail::CompiledCode> read = detail::decodeEntry(entryKey, whole);
  require(read && read->format == "format" && read->bytes == input, "an entry is read back");
  checkDamageIsSeen(whole);

  const std::string entry = sealEntry(input);
  if (const std::optional<detail::CompiledCode> product = detail::decodeEntry(entryKey, entry)) {
    require(detail::encodeEntry(entryKey, *product) == entry, "an entry has one encoding");
    checkStoredProduct(product->bytes);
  }
}

} // namespace streamexecutor::fuzz
