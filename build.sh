#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu, builds, and runs the demo, tests or benchmarks.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: ./build.sh demo|test|bench [-DOPTION=VALUE...] [ARGUMENT...]

  demo   runs saxpy on every device found
  test   runs the tests; arguments go to ctest, as in: -R conformance
  bench  runs the benchmarks; arguments go to each, as in: --benchmark_filter=launch

-D options go to CMake. The build folder is SE_BUILD_DIR, or else build/.
TEXT
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${SE_BUILD_DIR:-$root/build}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
packages=(g++ cmake ninja-build libfmt-dev libxxhash-dev nlohmann-json3-dev libtbb-dev
  libboost-context-dev)
compiler_packages=(libclang-19-dev libclang-cpp19-dev llvm-19-dev liblld-19-dev libsleef-dev
  libzstd-dev zlib1g-dev libclc-19)
opencl_packages=(ocl-icd-opencl-dev pocl-opencl-icd)

command=${1:-}
shift || true
options=()
arguments=()
for argument in "$@"; do
  if [[ $argument == -D?*=* ]]; then options+=("$argument"); else arguments+=("$argument"); fi
done

# The last setting counts, and CMake remembers that of an earlier run.
wants_compiler() {
  local setting value=ON
  for setting in "$(grep -s ^SE_WITH_COMPILER: "$build/CMakeCache.txt")" "${options[@]#-D}"; do
    if [[ $setting == SE_WITH_COMPILER[:=]* ]]; then value=${setting#*=}; fi
  done
  [[ ! ${value^^} =~ ^(0|OFF|NO|N|FALSE|)$ ]]
}

install_packages() {
  local install=$root/streamexecutor/tools/install-packages.sh
  "$install" "${packages[@]}" "$@"
  # Not every distribution has LLVM 19.
  if wants_compiler && ! "$install" "${compiler_packages[@]}"; then
    echo "Going on without se-compile's packages. With -DSE_WITH_COMPILER=OFF they are not tried." >&2
  fi
}

# configure TESTS BENCHMARKS
configure() {
  local generator=()
  if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  cmake -S "$root" -B "$build" "${generator[@]}" -DSE_UNITY_BUILD=ON -DSE_BUILD_EXAMPLES=ON \
    -DSE_BUILD_TESTS="$1" -DSE_BUILD_BENCHMARKS="$2" "${options[@]}"
}

run_demo() {
  # The OpenCL headers are of use only where a driver is installed.
  if compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null; then packages+=(ocl-icd-opencl-dev); fi
  install_packages
  configure OFF OFF
  cmake --build "$build" --target saxpy se-info
  local devices device status=0
  devices=$("$build/bin/se-info" --list)
  if [[ -z $devices ]]; then
    "$build/bin/se-info" >&2
    return 1
  fi
  for device in $devices; do SE_DEVICE=$device "$build/bin/saxpy" || status=1; done
  return $status
}

run_tests() {
  install_packages libgtest-dev libdlpack-dev "${opencl_packages[@]}"
  configure ON OFF
  cmake --build "$build"
  ctest --test-dir "$build" --output-on-failure --no-tests=error \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" "${arguments[@]}"
}

run_benchmarks() {
  install_packages libbenchmark-dev libboost-dev libclblast-dev "${opencl_packages[@]}"
  configure OFF ON
  cmake --build "$build" --target se_benchmarks
  local program status=0
  for program in "$build"/bin/se-bench-*; do
    # Some program has to match a filter, but not each.
    if [[ -n $("$program" "${arguments[@]}" --benchmark_list_tests 2>/dev/null || echo bad) ]]; then
      "$program" "${arguments[@]}" || status=1
      matched=yes
    fi
  done
  [[ -n ${matched:-} ]] || { echo "No benchmark matches: ${arguments[*]}" >&2 && return 1; }
  return $status
}

case $command in
demo)
  ((${#arguments[@]} == 0)) || { usage >&2 && exit 2; }
  run_demo
  ;;
test) run_tests ;;
bench) run_benchmarks ;;
help | -h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
