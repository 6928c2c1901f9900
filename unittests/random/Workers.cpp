#include "Workers.h"

#include <fmt/format.h>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

namespace streamexecutor::random {
namespace {

/// A worker exits with this plus its failures, which no sanitizer's exit status resembles.
constexpr int finishedStatus = 100;

[[noreturn]] void die(const char *call) {
  std::perror(call);
  std::exit(2);
}

pid_t startWorker(SeedRange batch, unsigned timeoutSeconds,
                  const std::function<unsigned(SeedRange)> &check) {
  std::fflush(stdout);
  const pid_t worker = fork();
  if (worker < 0)
    die("fork");
  if (worker == 0) {
    alarm(timeoutSeconds);
    const unsigned failures = check(batch);
    std::fflush(stdout);
    std::_Exit(finishedStatus + static_cast<int>(failures));
  }
  return worker;
}

std::string describeDeath(int status) {
  if (WIFEXITED(status))
    return fmt::format("the process exited with status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM)
    return "timed out";
  return fmt::format("the process died: {}", strsignal(WTERMSIG(status)));
}

/// A batch that died, and whose seeds are being tried alone.
struct Retry {
  SeedRange batch;
  int status;
  std::uint64_t unfinished;
  bool diedAgain = false;
};

struct Job {
  SeedRange seeds;
  std::shared_ptr<Retry> retry{};
};

class JobQueue {
public:
  explicit JobQueue(SeedRange seeds) : rest_(seeds) {}

  bool hasJob() const { return rest_.count > 0 || !retries_.empty(); }
  std::uint64_t getFailures() const { return failures_; }

  Job takeJob(unsigned batch) {
    if (!retries_.empty()) {
      Job job = std::move(retries_.back());
      retries_.pop_back();
      return job;
    }
    const SeedRange seeds{rest_.first, std::min<std::uint64_t>(rest_.count, batch)};
    rest_ = {rest_.first + seeds.count, rest_.count - seeds.count};
    return {seeds};
  }

  void finish(const Job &job, int status) {
    const bool died = !WIFEXITED(status) || WEXITSTATUS(status) < finishedStatus;
    if (!died) {
      failures_ += WEXITSTATUS(status) - finishedStatus;
    } else if (job.seeds.count == 1) {
      report(fmt::format("seed {}", job.seeds.first), status);
    } else {
      const auto retry = std::make_shared<Retry>(Retry{job.seeds, status, job.seeds.count});
      for (std::uint64_t i = job.seeds.count; i-- > 0;)
        retries_.push_back({{job.seeds.first + i, 1}, retry});
    }

    if (Retry *retry = job.retry.get()) {
      retry->diedAgain |= died;
      if (--retry->unfinished == 0 && !retry->diedAgain)
        report(fmt::format("the {} seeds from {}, only as one batch", retry->batch.count,
                           retry->batch.first),
               retry->status);
    }
  }

private:
  void report(const std::string &what, int status) {
    fmt::print("{}\n  {}\n", what, describeDeath(status));
    ++failures_;
  }

  SeedRange rest_;
  std::vector<Job> retries_;
  std::uint64_t failures_ = 0;
};

} // namespace

std::uint64_t checkInWorkers(SeedRange seeds, const WorkerLimits &limits,
                             const std::function<unsigned(SeedRange)> &check) {
  JobQueue queue(seeds);
  std::map<pid_t, Job> running;
  while (queue.hasJob() || !running.empty()) {
    if (queue.hasJob() && running.size() < limits.jobs) {
      const Job job = queue.takeJob(limits.batch);
      running[startWorker(job.seeds, limits.timeoutSeconds, check)] = job;
      continue;
    }
    int status = 0;
    const pid_t worker = wait(&status);
    if (worker < 0)
      die("wait");
    if (const auto entry = running.extract(worker))
      queue.finish(entry.mapped(), status);
  }
  return queue.getFailures();
}

} // namespace streamexecutor::random
