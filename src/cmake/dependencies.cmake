# What the tests and benchmarks depend on. The library itself needs none of it.
include(FetchContent)

FetchContent_Declare(GTest
  URL https://github.com/google/googletest/archive/refs/tags/v1.18.0.tar.gz
  URL_HASH SHA256=6e3191c1455468b3fc35a417fb565c1c5071aee1b7e7f85e30cf48a98d37d8b5
  SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(benchmark
  URL https://github.com/google/benchmark/archive/refs/tags/v1.10.0.tar.gz
  URL_HASH SHA256=acc5c7c0fbed855c4aaa2d7c3c36fb82b0c15c28f4e151e3f679c2fc0aa404af
  SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(fmt
  URL https://github.com/fmtlib/fmt/archive/refs/tags/12.2.0.tar.gz
  URL_HASH SHA256=8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0
  SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(CLI11
  URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.7.2.tar.gz
  URL_HASH SHA256=46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da
  SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(nlohmann_json
  URL https://github.com/nlohmann/json/releases/download/v3.12.0/json.tar.xz
  URL_HASH SHA256=42f6e95cad6ec532fd372391373363b62a14af6d771056dbfc86160e6dfff7aa
  SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(Boost
  URL https://archives.boost.io/release/1.92.0/source/boost_1_92_0.tar.bz2
  URL_HASH SHA256=5c1d40cb8e19adbf740a4ec2da35b3e58f3f5804b1dce44deb53df72193cbc6c
  SYSTEM EXCLUDE_FROM_ALL FIND_PACKAGE_ARGS CONFIG)

# Makes each named package available, installed or else fetched, with these targets:
#   GTest      GTest::gmock            fmt    fmt::fmt        nlohmann_json  nlohmann_json::nlohmann_json
#   benchmark  benchmark::benchmark    CLI11  CLI11::CLI11    Boost          Boost::headers
function(cyclegc_require)
  # Options of the fetched projects, local to this function.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(BUILD_SHARED_LIBS OFF)
  set(INSTALL_GTEST OFF)
  set(FMT_INSTALL OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  # A package is found only once, so its targets must be visible in every directory.
  set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
  FetchContent_MakeAvailable(${ARGN})
  # Boost's archive has no CMakeLists.txt.
  if(Boost IN_LIST ARGN AND NOT TARGET Boost::headers)
    add_library(Boost::headers INTERFACE IMPORTED GLOBAL)
    target_include_directories(Boost::headers INTERFACE ${boost_SOURCE_DIR})
  endif()
endfunction()
