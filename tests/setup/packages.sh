# shellcheck shell=bash
# Sourced at the top of the repository by the scripts that build: tests/run, tests/torture,
# bench/common/setup.sh and those in .ci.

# Tools that the system lacks are installed here, and only these scripts put them on the PATH.
tools_directory=$PWD/build/tools
PATH=$tools_directory/bin:$PATH

# install_packages [package...]
# On Debian and Ubuntu, installs whichever are missing of the build's packages and those given, and
# a current GCC and CMake. Elsewhere it does nothing, and CMake finds or fetches the libraries.
install_packages() {
  command -v apt-get >/dev/null || return 0
  install_debian_packages ca-certificates g++ cmake ninja-build libgtest-dev libgmock-dev \
    nlohmann-json3-dev libuv1-dev valgrind "$@"
  is_version_at_least 4.4 "$(cmake --version | sed -n '1s/.* //p')" || install_cmake
  # A compiler that the user has chosen is left for CMake to check.
  [[ -n ${CXX-} ]] || is_version_at_least 16 "$(c++ -dumpversion)" || install_gcc
}

# Adds what bench/ needs to build and to write its reports.
install_benchmark_packages() {
  install_packages libbenchmark-dev libfmt-dev libcli11-dev libboost-dev gnuplot-nox cmark-gfm time
}

# install_debian_packages package...
install_debian_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing missing packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # The lock serializes concurrent scripts.
  local apt=(flock /var/lib/apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One unreachable repository fails the update, yet the packages may well come from another.
  "${apt[@]}" update || true
  if ! "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null; then
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  fi
}

# install_conda_packages name package...
# Makes build/tools/<name> a conda-forge environment with those packages, unless it already is.
install_conda_packages() {
  local prefix=$tools_directory/$1 packages=("${@:2}")
  [[ $(cat "$prefix/packages.txt" 2>/dev/null) != "${packages[*]}" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Installing ${packages[*]} from conda-forge needs micromamba on the PATH; see docs/building.md." >&2
    return 1
  fi
  echo "Installing ${packages[*]} in build/tools/$1"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "${packages[@]}" && echo "${packages[*]}" >"$prefix/packages.txt"
}

# is_version_at_least min_version version
is_version_at_least() { printf '%s\n' "$@" | sort --version-sort --check=quiet; }

# write_wrapper name command... makes build/tools/bin/<name> run the command with further arguments.
write_wrapper() {
  local wrapper=$tools_directory/bin/$1
  shift
  mkdir -p "${wrapper%/*}"
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${*@Q}" >"$wrapper"
  chmod +x "$wrapper"
  hash -r
}

install_cmake() {
  install_conda_packages cmake cmake=4.4 || return
  local program
  for program in cmake ctest cpack; do write_wrapper $program "$tools_directory/cmake/bin/$program"; done
}

# conda-forge's GCC has a sysroot of its own. The wrappers select the system's C library and
# packages instead, and give Clang the same libstdc++.
install_gcc() {
  local platform=linux-64 architecture prefix=$tools_directory/gcc
  architecture=$(uname -m)
  [[ $architecture == x86_64 ]] || platform=linux-$architecture
  install_conda_packages gcc "gxx_impl_$platform=16" || return

  local driver=$prefix/bin/$architecture-conda-linux-gnu multiarch=$architecture-linux-gnu name
  local run_path=-Wl,-rpath,$prefix/lib
  local gcc_flags=(--sysroot=/ "-B/usr/lib/$multiarch" -idirafter "/usr/include/$multiarch" "$run_path")
  for name in cc gcc; do write_wrapper $name "$driver-gcc" "${gcc_flags[@]}"; done
  for name in c++ g++; do write_wrapper $name "$driver-g++" "${gcc_flags[@]}"; done

  local gcc_installation
  gcc_installation=--gcc-install-dir=$(dirname "$("$driver-gcc" -print-libgcc-file-name)")
  for name in clang-22 clang++-22; do
    write_wrapper $name /usr/bin/$name --start-no-unused-arguments "$gcc_installation" "$run_path" \
      --end-no-unused-arguments
  done
  write_wrapper clang-tidy-22 /usr/bin/clang-tidy-22 "--extra-arg=$gcc_installation"
}
