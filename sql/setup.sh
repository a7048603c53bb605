# shellcheck shell=bash
# Sourced by the scripts that build covary: installs missing system packages, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each entry is "Debian package:Homebrew formula". An empty formula is not needed there.
# shellcheck disable=SC2034 # used by the scripts that source this one
build_packages=(g++: make: cmake:cmake sqlite3:sqlite libsqlite3-dev:sqlite libboost-dev:boost
  libeigen3-dev:eigen libfast-float-dev:fast_float)

install_packages() {
  local entry missing=() as_root=()
  if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
    for entry in "$@"; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "${entry%%:*}" 2>/dev/null) == installed* ]] ||
        missing+=("${entry%%:*}")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing with apt: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
  elif command -v brew >/dev/null; then
    for entry in "$@"; do
      [[ -z ${entry#*:} ]] || brew list --formula "${entry#*:}" >/dev/null 2>&1 ||
        missing+=("${entry#*:}")
    done
    if ((${#missing[@]} > 0)); then
      echo "Installing with Homebrew: ${missing[*]}" >&2
      brew install "${missing[@]}" >&2
    fi
    # Apple's sqlite3 cannot load extensions.
    PATH="$(brew --prefix sqlite)/bin:$PATH"
    CMAKE_PREFIX_PATH=$(brew --prefix sqlite)
    export PATH CMAKE_PREFIX_PATH
  else
    echo "Found neither apt nor Homebrew. covary needs these, as Debian names them: ${*%%:*}" >&2
  fi
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
  local folder=$1 target=$2
  shift 2
  cmake -S "$root" -B "$root/$folder" --log-level=WARNING "$@" >&2
  cmake --build "$root/$folder" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)" >&2
}
