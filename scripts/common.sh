# shellcheck shell=bash
# What ./dev and the scripts beside this file share. Each sources it after `set -euo pipefail`.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build
tools=$build/tools
llvm=/usr/lib/llvm-22

# Debian package | a command or file that shows it to be there | what it is for
build_needs=(
  "cmake|cmake|configures the build"
  "ninja-build|ninja|runs the build"
  "ccache|ccache|makes rebuilds quick"
  "clang-22|clang++-22|compiles gpuls"
  "lld-22|$llvm/bin/ld.lld|links gpuls"
  "llvm-22-dev|$llvm/include/llvm/Support/Path.h|LLVM's libraries"
  "libclang-22-dev|$llvm/include/clang/AST/Decl.h|Clang's libraries, which read HIP"
  "libzstd-dev|/usr/include/zstd.h|LLVM's CMake files ask for it"
  "zlib1g-dev|/usr/include/zlib.h|LLVM's CMake files ask for it"
  "nlohmann-json3-dev|/usr/include/nlohmann/json.hpp|reads and writes JSON"
  "libboost1.81-dev|/usr/include/boost/asio/experimental/awaitable_operators.hpp|the language server's event loop"
  "catch2|/usr/include/catch2/catch.hpp|the test framework"
  "flang-22|flang-22|compiles CUDA Fortran kernels"
  "libamdhip64-dev|/usr/include/hip/hip_runtime.h|HIP's headers"
  "rocm-device-libs|/usr/lib/*/amdgcn/bitcode/ocml.bc|the libraries that AMD kernels link with"
)

say() { printf 'dev: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

is_present() {
  if [[ $1 == /* ]]; then compgen -G "$1"; else command -v "$1"; fi >/dev/null
}

# LLVM 22 is in this part of Debian 12, which the installer turns on and debootstrap does not.
# shellcheck disable=SC2016 # apt expands it.
security_archive() { apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm-security' | sed -n 1p; }

# install_packages NEED...: each is written as in build_needs. Ends the script if one cannot be had.
install_packages() {
  local need package probe purpose missing=() reasons=()
  for need in "$@"; do
    IFS='|' read -r package probe purpose <<<"$need"
    if ! is_present "$probe"; then
      missing+=("$package")
      reasons+=("$(printf '  %-20s %s' "$package" "$purpose")")
    fi
  done
  ((${#missing[@]})) || return 0

  say "these packages are missing:"
  printf '%s\n' "${reasons[@]}" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  if is_present apt-get && is_present "${apt[0]}"; then
    say "installing them with apt-get"
    "${apt[@]}" update || say "some package lists could not be updated"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" && return
    [[ -n $(security_archive) ]] || say "on Debian 12, LLVM 22 is in bookworm-security: add that suite to apt's sources"
  fi
  say "cannot install them here. The names are Debian 12's; with the same software in place,"
  say "docs/install.md shows how to build with CMake alone."
  exit 2
}

# install_from_conda NAME PURPOSE PACKAGE...: puts conda-forge's packages in build/tools/NAME, once.
# Fails, having said why, if they cannot be had; the caller says what is lost.
install_from_conda() {
  local prefix=$tools/$1 purpose=$2 conda
  shift 2
  [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$*" ]] && return
  for conda in micromamba mamba conda; do
    is_present "$conda" || continue
    say "installing conda-forge's $* in ${prefix#"$root"/}, $purpose"
    rm -rf "$prefix"
    "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" </dev/null >&2 || break
    echo "$*" >"$prefix/.installed"
    return
  done
  say "cannot install conda-forge's $*, $purpose: that takes a working micromamba, mamba or conda on PATH"
  return 1
}

has_cuda_tools() {
  local prefix ptxas prefixes=("$tools/cuda" "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda)
  if ptxas=$(command -v ptxas); then prefixes+=("$(dirname "$(readlink -f "$ptxas")")/.."); fi
  for prefix in "${prefixes[@]}"; do
    if [[ -x $prefix/bin/ptxas && -f $prefix/nvvm/libdevice/libdevice.10.bc ]]; then return 0; fi
  done
  return 1
}

# gpuls works without these, so it is no failure when they cannot be had.
install_cuda_tools() {
  has_cuda_tools || install_from_conda cuda "for NVIDIA kernels' figures" cuda-nvcc-impl=12.9 cuda-profiler-api ||
    say "without ptxas, kernels get no figures for NVIDIA targets. A CUDA toolkit in CUDA_HOME will do too."
}

# configure FOLDER [CMAKE_OPTION...]: sets up a build folder, once.
configure() {
  local folder=$1
  shift
  [[ ! -f $folder/build.ninja ]] || return 0
  say "building in ${folder#"$root"/}/; the first time takes some minutes"
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -DCMAKE_PREFIX_PATH=$llvm "$@"
}

build_targets() {
  configure "$build"
  (cd "$build" && ninja -j "$(nproc)" "$@")
}

# prepare TARGET...: installs what the build needs, and builds.
# Standard input and output belong to the program that runs afterwards.
prepare() {
  install_packages "${build_needs[@]}"
  install_cuda_tools
  build_targets "$@"
} </dev/null >&2
