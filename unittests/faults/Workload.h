#pragma once

#include "conformance/suite/SuiteTest.h"

namespace streamexecutor::test {

/// Uses every feature of a device. Once it is made it allocates nothing itself, and it stops at the
/// first error. A wrong result with no error is the error "wrong result".
class Workload {
public:
  explicit Workload(const Device &device);

  /// Streams, memory, copies, events, callbacks and graphs.
  Error runStreams();
  /// Compiling, linking, layout checks, globals and functions.
  Error runSource();
  /// Makes the next runSource miss the cache.
  void changeSource();

private:
  Error runCopies(Stream &stream);
  Error runOrdering(Stream &stream, const Affine &affine);
  Error runGraph(Stream &stream, const Affine &affine);
  Error runRecovery();

  Device device_;
  Device other_;
  MultiKernelLoaderSpec spec_;
  Source kernels_;
  Source library_;
  const Words input_ = makeWords(3 * mebibyte / sizeof(Word));
  Words output_ = Words(input_.size());
  Words registered_ = Words(64);
  Error wrong_ = make_error("wrong result");
  Error planned_ = make_error(ErrorCode::NotFound, "planned");
};

} // namespace streamexecutor::test
