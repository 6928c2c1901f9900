#include "compiler/Limits.h"

#include "compiler/CpuAbi.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/thread.h>

#include <malloc.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>

namespace streamexecutor::compiler {
namespace {

constexpr unsigned stackMiB = 256;
constexpr unsigned backEndTimeFactor = 30;
constexpr unsigned backEndMemoryFactor = 4;

/// Written ahead, since a signal handler may not allocate.
struct Endings {
  std::string crash = "se-compile crashed\n", time, memory;
  int status = 1;
};
Endings &endings = *new Endings;

[[noreturn]] void giveUp(const std::string &message) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(endings.status);
}

void handleSignals() {
  static std::array<char, 1 << 16> room;
  const stack_t stack{room.data(), 0, room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int signal) { giveUp(signal == SIGPROF ? endings.time : endings.crash); };
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGPROF}) {
    sigaction(signal, &action, nullptr);
    sigaddset(&handled, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &handled, nullptr);
  std::set_new_handler([] { giveUp(endings.memory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { giveUp(endings.memory); });
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    giveUp(llvm::formatv("{0}{1}\n", endings.crash, reason));
  });
}

} // namespace

int runGuarded(llvm::function_ref<int()> work) {
  // A second thread's own heap would grow a page at a time, with a system call for each.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  int status = 1;
  llvm::thread(std::optional<unsigned>(stackMiB << 20), [&] {
    handleSignals();
    status = work();
  }).join();
  return status;
}

void enterPhase(Phase phase, const Options &options, llvm::StringRef source) {
  const bool isFront = phase == Phase::FrontEnd;
  const unsigned seconds = options.timeLimitSeconds * (isFront ? 1 : backEndTimeFactor);
  const rlim_t mebibytes = rlim_t{options.memoryLimitMiB} * (isFront ? 1 : backEndMemoryFactor);
  const std::string start =
      llvm::formatv("{0}: error: the compiler's {1} end", source, isFront ? "front" : "back");
  const char *const hint = isFront ? "; look for a macro or template that expands without end" : "";
  endings = {start + " crashed\n",
             llvm::formatv("{0} passed its time limit of {1} s{2}\n", start, seconds, hint),
             llvm::formatv("{0} passed its memory limit of {1} MiB{2}\n", start, mebibytes, hint),
             isFront ? overwhelmedStatus : 1};

  const itimerval timer{{}, {seconds, 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  rlimit memory{};
  getrlimit(RLIMIT_DATA, &memory);
  memory.rlim_cur = std::min(memory.rlim_max, (mebibytes + stackMiB) << 20);
  setrlimit(RLIMIT_DATA, &memory);
}

} // namespace streamexecutor::compiler
