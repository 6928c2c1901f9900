// Prints the seconds that a new process takes for its first hundred launches through the library,
// and for as many through the driver. With an argument, the driver goes first.
#include "TwinStreams.h"

#include <chrono>

int main(int argc, char **) {
  using namespace streamexecutor::bench;
  dieIfError(Updates::get().takeError());
  const Updates &updates = *Updates::get();
  TwinStreams twins(updates, Sequence::loop(4, 100, false));
  // The driver has one-time costs of its own, which would fall on whichever side went first.
  TwinStreams(updates, Sequence::loop(4, 100, false)).runRaw();

  const auto time = [&](void (TwinStreams::*run)()) {
    const auto start = std::chrono::steady_clock::now();
    (twins.*run)();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const bool isRawFirst = argc > 1;
  const double first = time(isRawFirst ? &TwinStreams::runRaw : &TwinStreams::runOurs);
  const double second = time(isRawFirst ? &TwinStreams::runOurs : &TwinStreams::runRaw);
  if (twins.readOurs() != twins.readRaw())
    return 1;
  fmt::print("{} {}\n", isRawFirst ? second : first, isRawFirst ? first : second);
  return 0;
}
