# shellcheck shell=bash disable=SC2034
# What every stage starts with.
set -euo pipefail
export LC_ALL=C.UTF-8

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# Outside the checkout, so that consumers cannot lean on it.
work=${SE_CI_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/streamexecutor-ci}
# What .ci/test builds, and later stages read.
build=${SE_BUILD_DIR:-$work/build}
jobs=$(nproc)
mkdir -p "$work"
cd "$root" || exit

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$jobs
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work
export SE_CACHE_DIR=$work/kernel-cache
unset SE_DEVICE SE_PLUGIN_PATH SE_COMPILER SE_HOST_CXX SE_HOST_SHAPES

fail() {
  echo "error: $*" >&2
  exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
}
