# shellcheck shell=bash
# Sourced by the other scripts. Installs what is missing, from apt or else from conda-forge into
# .deps/, and puts the tools on PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps

# Runs apt-get, and fails if this machine or user cannot.
apt_install() {
  local -a as_root=()
  command -v apt-get >/dev/null || return 1
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing $*" >&2
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# conda_install NAME PACKAGE...: makes the environment .deps/NAME, unless it is there.
conda_install() {
  local prefix=$deps/$1 manager
  shift
  [[ ! -f $prefix/.complete ]] || return 0
  manager=$(type -P micromamba mamba conda | head -n 1) || true
  if [[ -z $manager ]]; then
    echo "error: cannot install $*; install micromamba, or these packages, and try again" >&2
    return 1
  fi
  echo "Installing $* from conda-forge" >&2
  rm -rf "$prefix"
  "$manager" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null && touch "$prefix/.complete"
}

has_debian_packages() {
  local states
  states=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null) && ! grep -qv '^installed$' <<<"$states"
}

debian_packages=(clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev llvm-22-tools libomp-22-dev libisl-dev
  libboost-context-dev libgtest-dev libopenmpi-dev openmpi-bin pkg-config cmake ninja-build make g++ python3
  meson autoconf automake libtool libeigen3-dev)
conda_packages=(clangdev=22.1 llvmdev=22.1 clangxx=22.1 llvm-openmp openmpi lit isl libboost-devel gtest pkg-config cmake ninja zlib
  meson autoconf automake libtool eigen)

if [[ ! -f $deps/llvm/.complete ]] && { has_debian_packages "${debian_packages[@]}" || apt_install "${debian_packages[@]}"; }; then
  llvm=$(llvm-config-22 --prefix)
else
  conda_install llvm "${conda_packages[@]}"
  llvm=$deps/llvm
fi
export PATH=$llvm/bin:$PATH:/usr/local/cuda/bin:$deps/cuda/bin

if ! command -v nvcc >/dev/null; then
  apt_install cuda-nvcc-13-0 cuda-cudart-dev-13-0 cuda-nvtx-13-0 libcublas-dev-13-0 libcurand-dev-13-0 2>/dev/null ||
    conda_install cuda cuda-nvcc-impl=13.0 cuda-cudart-dev=13.0 cuda-cudart-static=13.0 cuda-nvtx-dev=13.0 libcublas-dev=13 libcurand-dev
fi
