// Each marked line must fail to compile, with one error that contains the text after "error:".
#include <streamexecutor/Device.h>

#include <array>
#include <string>
#include <vector>

namespace se = streamexecutor;
using Floats = se::GlobalDeviceMemory<float>;

/// Gives writable elements even when it is const, as a view does, but owns them.
struct Owner {
  std::unique_ptr<float[]> elements;
  float *begin() const { return elements.get(); }
  float *end() const { return elements.get() + 1; }
};

void refused(se::Stream &s, const se::Device &device, const se::Kernel<float, Floats> &k,
             const se::Kernel<int> &counting, const Floats &x, const se::GlobalDeviceMemory<int> &i,
             const se::GlobalDeviceMemorySlice<const float> &readOnly, float *pointer,
             std::vector<float> &v, se::SharedDeviceMemory<float> shared) {
  s.thenLaunch(1, 1, k, 2.0F, x).thenLaunchFor(1, k, 2, x.asSlice()).thenCopyD2H(readOnly, v);

  s.thenLaunch(1, 1, k, 2.0F);             // error: number of arguments
  s.thenLaunchFor(1, k, 2.0F, x, 3);       // error: number of arguments
  s.thenLaunch(1, 1, k, x, x);             // error: type is not its parameter's
  s.thenLaunch(1, 1, k, 2.0F, i);          // error: type is not its parameter's
  s.thenLaunch(1, 1, k, 2.0F, v);          // error: type is not its parameter's
  s.thenLaunch(1, 1, k, 2.0F, shared);     // error: type is not its parameter's
  s.thenLaunch(1, 1, k, std::string(), x); // error: type is not its parameter's
  s.thenLaunch(1, 1, k, 2.0, x);           // error: would be narrowed
  s.thenLaunch(1, 1, counting, 2.0F);      // error: would be narrowed
  s.thenLaunch(1, 1, k, 2.0F, pointer);    // error: a plain pointer
  s.thenLaunch(1, 1, k, 2.0F, readOnly);   // error: read-only memory

  s.thenCopyH2D(x, x);                                           // error: source goes first
  s.thenCopyH2D(v, i);                                           // error: same element type
  s.thenCopyH2D(pointer, x);                                     // error: needs a count
  s.thenCopyD2H(x, std::vector<float>(1));                       // error: must not be a temporary
  s.thenFill(readOnly, 1);                                       // error: writable device memory
  (void)device.registerHostMemory(std::vector<float>(1));        // error: cannot be registered
  s.thenCopyD2H(x, std::array<float, 1>());                      // error: must not be a temporary
  s.thenCopyD2H(x, Owner());                                     // error: must not be a temporary
  (void)device.registerHostMemory(std::array<float, 1>());       // error: cannot be registered
  (void)device.registerHostMemory(std::array<const float, 1>{}); // error: cannot be registered
  (void)device.registerHostMemory(Owner());                      // error: cannot be registered
}
