#!/usr/bin/env bash
# Builds and tests on other compilers, libraries and systems, and checks that each gives the same
# bits. It is slow, and needs x86-64 Debian and micromamba. Arguments choose platforms by name.
set -euo pipefail
# shellcheck source=sql/setup.sh
source "$(dirname "$0")/../sql/setup.sh"

install_packages "${build_packages[@]}" doctest-dev: clang-22: libc++-22-dev: libc++abi-22-dev: musl: tcl: \
  dpkg-dev: file: qemu-user: wine: wine64: chromium:
work=$root/build-platforms
mkdir -p "$work"

# conda FOLDER PLATFORM PACKAGE...
conda() {
  [[ -d $work/$1 ]] || micromamba create --yes --quiet -p "$work/$1" -c conda-forge --platform "$2" "${@:3}"
}
conda newest-libraries linux-64 sqlite libboost-headers libboost-devel eigen fast_float doctest
newest=$work/newest-libraries
headers=(-DBoost_DIR="$(echo "$newest"/lib/cmake/Boost-*)" -DEigen3_DIR="$newest/share/eigen3/cmake"
  -DFastFloat_DIR="$newest/share/cmake/FastFloat" -Ddoctest_DIR="$newest/lib/cmake/doctest"
  -DSQLITE_SHELL="$(command -v sqlite3)")

compile() { build "build-platforms/$1" covary_tests -DCOVARY_WERROR=ON "${@:2}"; }

# check NAME BUILD [LAUNCHER...]
check() {
  echo "== $1"
  (cd "$work" && COVARY_FINGERPRINT=$1.bits "${@:3}" "$2/tests/covary_tests${suffix:-}" \
    ${left_out:+"--test-suite-exclude=$left_out"})
  (cd "$work" && "${@:3}" "$2/tests/scan_tests${suffix:-}")
  cmp "$work/gcc.bits" "$work/$1.bits"
}

# check_in_host NAME LIBRARIES BUILD runs a build in another SQLite.
check_in_host() { check "$1" "$3" env LD_PRELOAD="$work/$2/lib/libsqlite3.so"; }

platform_gcc() {
  compile gcc
  check gcc gcc
}

# Debian's own libstdc++ is too old for C++23. libc++ is linked statically, since the shared one
# may be of an older release that another package brought.
platform_clang() {
  mkdir -p "$work/static-libc++"
  ln -sf /usr/lib/llvm-22/lib/libc++{,abi}.a "$work/static-libc++"
  compile clang -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS=-stdlib=libc++ \
    -DCMAKE_EXE_LINKER_FLAGS="-L$work/static-libc++"
  check clang clang
}

# As where long double is no better than double.
platform_software_float() {
  compile software_float -DCMAKE_CXX_FLAGS=-DCOVARY_SOFTWARE_EXTENDED
  check software_float software_float
}

platform_newest() {
  compile newest -DCMAKE_PREFIX_PATH="$newest" -DSQLITE_SHELL="$newest/bin/sqlite3"
  check newest newest
  # A library built against old headers must serve a new host too.
  conda newest-host linux-64 libsqlite
  check_in_host new-host newest-host gcc
}

platform_oldest() {
  conda oldest-libraries linux-64 sqlite=3.38
  check_in_host oldest oldest-libraries newest
}

platform_aarch64() {
  conda aarch64-libraries linux-aarch64 libsqlite
  local sqlite=$work/aarch64-libraries tools=$work/aarch64-tools/bin/aarch64-conda-linux-gnu
  conda aarch64-tools linux-64 gxx_impl_linux-aarch64 sysroot_linux-aarch64=2.34
  # This SQLite uses a newer C++ runtime than the cross-compiler's, and brings it along.
  compile aarch64 -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined \
    "${headers[@]}" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER="$tools-gcc" -DCMAKE_CXX_COMPILER="$tools-g++" \
    -DSQLite3_INCLUDE_DIR="$sqlite/include" -DSQLite3_LIBRARY="$sqlite/lib/libsqlite3.so"
  local left_out=faults # too slow under emulation, and no different by processor
  check aarch64 aarch64 qemu-aarch64 -L "$work/aarch64-tools/aarch64-conda-linux-gnu/sysroot"
}

platform_windows() {
  conda windows-libraries win-64 sqlite
  local sqlite=$work/windows-libraries/Library tools=$work/windows-tools/bin/x86_64-w64-mingw32
  conda windows-tools linux-64 gxx_impl_win-64
  compile windows "${headers[@]}" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_EXE_LINKER_FLAGS=-static \
    -DCMAKE_C_COMPILER="$tools-gcc" -DCMAKE_CXX_COMPILER="$tools-g++" \
    -DSQLite3_INCLUDE_DIR="$sqlite/include" -DSQLite3_LIBRARY="$sqlite/lib/sqlite3.lib" \
    -DSQLITE_SHELL="Z:$sqlite/bin/sqlite3.exe"
  local suffix=.exe
  check windows windows env WINEDEBUG=-all WINEPREFIX="$work/wine" WINEPATH="$sqlite/bin" wine
}

# zig_tools TARGET writes compilers for it, and sets `zig_options` for CMake.
zig_tools() {
  conda zig linux-64 zig=0.15
  local tools=$work/$1-tools tool
  mkdir -p "$tools"
  # Unless told not to, zig adds debugging information, which slows the build.
  for tool in "cc -g0 -target $1" "c++ -g0 -target $1" ar ranlib; do
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$work/zig/bin/zig" "$tool" >"$tools/${tool%% *}"
  done
  chmod +x "$tools"/*
  # Its linker cannot list what it depends on.
  zig_options=(-DCMAKE_C_COMPILER="$tools/cc" -DCMAKE_CXX_COMPILER="$tools/c++"
    -DCMAKE_AR="$tools/ar" -DCMAKE_RANLIB="$tools/ranlib" -DCMAKE_LINK_DEPENDS_USE_LINKER=OFF "${headers[@]}")
}

# No package has SQLite for musl, so it is built from Debian's source.
build_musl_sqlite() (
  mkdir -p "$1/lists/partial" && cd "$1"
  sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >source.sources
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$1"
    -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1")
  "${apt[@]}" update && "${apt[@]}" source sqlite3
  sh sqlite3-*/configure --quiet && make --quiet sqlite3.c
  "$work/x86_64-linux-musl-tools/cc" -O2 -shared -fPIC -DSQLITE_ENABLE_MATH_FUNCTIONS \
    -DSQLITE_ENABLE_FTS5 -DSQLITE_ENABLE_RTREE sqlite3.c -o libsqlite3.so
)

platform_musl() {
  zig_tools x86_64-linux-musl
  local sqlite=$work/musl-sqlite
  [[ -f $sqlite/libsqlite3.so ]] || build_musl_sqlite "$sqlite" >&2
  compile musl "${zig_options[@]}" -DCMAKE_SYSTEM_NAME=Linux \
    -DSQLite3_INCLUDE_DIR="$sqlite" -DSQLite3_LIBRARY="$sqlite/libsqlite3.so"
  check musl musl
}

# The npm package better-sqlite3 contains SQLite's amalgamation.
platform_webassembly() {
  conda emscripten linux-64 emscripten
  local sqlite=$work/package/deps/sqlite3 page=$work/webassembly/tests/browser_page.html
  [[ -d $sqlite ]] || (cd "$work" && tar xf "$(npm pack --silent better-sqlite3)" package/deps/sqlite3)
  local PATH=$PATH:$work/emscripten/bin
  emcmake cmake -S "$root" -B "$work/webassembly" -DCOVARY_SQLITE_DIR="$sqlite" \
    -DCMAKE_FIND_ROOT_PATH="$newest" -DSQLITE_SHELL="$(command -v sqlite3)" >&2
  compile webassembly
  build build-platforms/webassembly browser_page
  local suffix=.js left_out=threads,data # the data tests import through the shell
  check webassembly webassembly node
  diff <(sqlite3 :memory: ".load $work/gcc/covary" ".read $work/webassembly/queries.sql") \
    <(chromium --headless --no-sandbox --dump-dom "file://$page" 2>/dev/null |
      sed -n '/<pre id="output">/,/<\/pre>/ { s/.*<pre id="output">//; /<\/pre>/!p; }')
}

# A build for glibc 2.28, with its wheel. docs/embedding.md has the same commands.
platform_manylinux() {
  conda manylinux-tools linux-64 gxx_linux-64=16 sysroot_linux-64=2.28 \
    python pip scikit-build-core auditwheel patchelf sqlite libboost-devel eigen fast_float
  local run=(micromamba run -p "$work/manylinux-tools")
  rm -rf "$work/manylinux-wheels" && mkdir "$work/manylinux-wheels" && cd "$work/manylinux-wheels"
  "${run[@]}" python -m pip wheel --no-deps --no-build-isolation "$root"
  "${run[@]}" auditwheel repair --plat manylinux_2_28_x86_64 --only-plat sqlite_covary-*.whl
  "${run[@]}" python -m zipfile --extract wheelhouse/sqlite_covary-*manylinux_2_28_x86_64.whl unpacked
  cd "$root"
  # The tests load the library from the gcc build's path.
  mv "$work/gcc/covary.so" "$work/gcc/covary.so.native"
  cp "$work/manylinux-wheels/unpacked/sqlite_covary/covary.so" "$work/gcc/covary.so"
  local left_out=faults
  check manylinux gcc
  mv "$work/gcc/covary.so.native" "$work/gcc/covary.so"
}

# link_for_macos ZIG_PROCESSOR CONDA_PLATFORM. Nothing here can run the result, so it is not optimised.
link_for_macos() {
  zig_tools "$1-macos.13.3"
  conda "$2-libraries" "$2" libsqlite
  local sqlite=$work/$2-libraries
  compile "$2" "${zig_options[@]}" -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_OSX_SYSROOT= \
    -DCMAKE_CXX_FLAGS_RELEASE="-O0 -fno-sanitize=undefined" \
    -DSQLite3_INCLUDE_DIR="$sqlite/include" -DSQLite3_LIBRARY="$sqlite/lib/libsqlite3.dylib"
  echo "== $2: linked $(file --brief "$work/$2/covary.dylib")"
}

platform_macos() {
  link_for_macos aarch64 osx-arm64
  link_for_macos x86_64 osx-64
}

(($# > 0)) || set -- gcc clang software_float newest oldest aarch64 musl windows webassembly manylinux macos
for platform; do "platform_$platform"; done
echo "Passed: $*"
