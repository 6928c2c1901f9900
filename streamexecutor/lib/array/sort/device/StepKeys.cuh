// The order of keys. Steps handle a key as its bits, so they need no floating-point unit, and no
// device's treatment of subnormals or NaNs can show.
#ifndef SE_STEP_KEYS
#define SE_STEP_KEYS

namespace streamexecutor::detail::steps {

/// A floating-point key. An integer key is the unsigned type of its size.
template <typename Bits> struct FloatKey { Bits bits; };

struct KeyOrder {
  u64 flip;     ///< The sign bit of a signed integer. For descending order, its complement.
  u64 infinity; ///< The bits of that value, for a floating-point key.
};

/// An unsigned number that is less just if the key comes earlier.
template <typename Bits> SE_DEVICE Bits getRank(Bits key, KeyOrder order) {
  return key ^ Bits(order.flip);
}
template <typename Bits> SE_DEVICE Bits getRank(FloatKey<Bits> key, KeyOrder order) {
  constexpr Bits sign = Bits(1) << (8 * sizeof(Bits) - 1);
  const Bits size = key.bits & Bits(sign - 1);
  const Bits negative = Bits(0) - Bits(key.bits >> (8 * sizeof(Bits) - 1));
  const Bits number = sign + Bits((size ^ negative) - negative);
  return (size > Bits(order.infinity) ? Bits(-1) : number) ^ Bits(order.flip);
}

/// As `a != b` for the keys' own type.
template <typename Bits> SE_DEVICE bool differ(Bits a, Bits b, KeyOrder) { return a != b; }
template <typename Bits> SE_DEVICE bool differ(FloatKey<Bits> a, FloatKey<Bits> b, KeyOrder order) {
  const Bits doubled = a.bits << 1;
  return (doubled > Bits(order.infinity << 1)) |
         ((a.bits != b.bits) & (Bits(doubled | b.bits << 1) != 0));
}

} // namespace streamexecutor::detail::steps

#endif
