/// \file
/// The sub-buffers of one buffer, which are kept because the same slices tend to be used again.
///
/// A driver with mixesUpSubBuffers is safe only if they nest and are destroyed innermost first. So
/// there each one reaches to the end of the buffer, and they are released together, from the
/// highest offset down. That waits until no command uses any of them, since the driver would
/// destroy such a one later, out of order:
///
///     subBuffers.makeRoom();
///     SubBuffers::Loan loan = subBuffers.borrow(offset, bytes, status);
///     clEnqueue...(queue, loan.get(), ...);
///     SubBuffers::noteUse({&loan, 1}, queue);
#pragma once

#include "opencl/runtime/Context.h"

#include <condition_variable>
#include <map>
#include <span>

namespace streamexecutor::opencl {

class SubBuffers {
  using SharedBuffer = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

public:
  /// Keeps a sub-buffer alive until a command that uses it has been queued.
  class Loan {
  public:
    /// Null if the driver refused.
    cl_mem get() const { return buffer_.get(); }

  private:
    friend SubBuffers;
    struct End {
      void operator()(SubBuffers *lender) const;
    };
    std::unique_ptr<SubBuffers, End> lender_; ///< Null unless the order of release matters.
    SharedBuffer buffer_;                     ///< Dropped before the lender hears of it.
  };

  struct Leave {
    void operator()(SubBuffers *subBuffers) const;
  };
  /// The last share releases the sub-buffers. Drop it before the buffer.
  using Share = std::unique_ptr<SubBuffers, Leave>;

  /// Those of `buffer`, however many times it has been wrapped.
  static Share of(const Context &context, cl_mem buffer);

  SubBuffers(const Context &context, cl_mem buffer);
  ~SubBuffers();

  /// Releases the sub-buffers if there are too many. It may wait for the work that uses them, and
  /// for other threads' loans, so the caller must hold no loan.
  void makeRoom();
  /// A buffer that starts at `offset`, and has `bytes` or, with mixesUpSubBuffers, all the rest.
  Loan borrow(std::size_t offset, std::size_t bytes, cl_int &status);
  /// Must follow a command that uses `loans`, before they end.
  static void noteUse(std::span<const Loan> loans, cl_command_queue queue);

private:
  bool isOrdered() const { return context_.workarounds.mixesUpSubBuffers; }
  bool areUsesComplete() const;
  void releaseAll();

  const Context &context_;
  cl_mem buffer_;
  const std::size_t bytes_;
  std::size_t shares_ = 0; ///< Guarded by the lock of the registry in `of`.

  std::mutex mutex_;                                                     ///< Guards the rest.
  std::map<std::pair<std::size_t, std::size_t>, SharedBuffer> byRegion_; ///< By offset and size.
  std::map<cl_command_queue, Owned<cl_event>> lastUses_;
  std::size_t loans_ = 0;
  std::condition_variable loansEnded_;
};

} // namespace streamexecutor::opencl
