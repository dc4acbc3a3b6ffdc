# shellcheck shell=bash
# Sourced by bench/run and by each part's `run`, which then work at the top of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/setup/packages.sh
install_benchmark_packages

# build target...
build() {
  cmake --preset release --log-level=WARNING >/dev/null
  cmake --build --preset release --parallel "$(nproc)" --target "$@"
}

# bench/peers/CMakeLists.txt links these from build/tools/peers.
install_peer_libraries() {
  install_conda_packages peers bdw-gc=8.2.12 mimalloc=3.4.1
}

# install_cpython version...
install_cpython() {
  local version
  for version in "$@"; do
    install_conda_packages "cpython/$version" "python=$version=*_cp314"
  done
}
