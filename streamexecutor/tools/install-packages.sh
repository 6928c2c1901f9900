#!/usr/bin/env bash
# install-packages.sh PACKAGE...: installs those Debian packages that are missing, saying so.
# With SE_SKIP_INSTALL set, or without apt, it installs nothing.
set -euo pipefail

[[ -z ${SE_SKIP_INSTALL:-} ]] || exit 0
if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here. If the build fails, install your system's equivalent of: $*"
  exit 0
fi

is_present() {
  # A program counts wherever it came from.
  case $1 in
  cmake | git | ccache) command -v "$1" >/dev/null ;;
  ninja-build) command -v ninja >/dev/null ;;
  # Any version serves, and a second would remove the first, with the Mesa drivers that need it.
  libclc-*) [[ -f /usr/lib/clc/nvptx64--nvidiacl.bc ]] ;;
  *) dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null ;;
  esac
}

missing=()
for package in "$@"; do is_present "$package" || missing+=("$package"); done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing, and there is no sudo. As root, run:" >&2
    echo "  apt-get update && apt-get install ${missing[*]}" >&2
    echo "If you have them from elsewhere, set SE_SKIP_INSTALL=1." >&2
    exit 1
  fi
  as_root=(sudo)
fi

echo "Installing missing packages${as_root[*]:+ with sudo}: ${missing[*]}"
# One unreachable source fails the update, though the packages may be in another.
"${as_root[@]}" apt-get update -qq || true
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
