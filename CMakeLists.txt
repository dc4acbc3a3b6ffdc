cmake_minimum_required(VERSION 4.4)

file(STRINGS include/cyclegc/version.h cyclegc_version REGEX "^#define CYCLEGC_VERSION_[A-Z]+ [0-9]+$")
list(TRANSFORM cyclegc_version REPLACE ".* " "")
list(JOIN cyclegc_version . cyclegc_version)
project(cyclegc
  VERSION ${cyclegc_version}
  DESCRIPTION "Reference counting with cycle collection for language runtimes"
  LANGUAGES CXX)

include(src/cmake/toolchain.cmake)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory(src)

# As a subproject, cyclegc is the library and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

option(BUILD_TESTING "Build the tests and the manual's examples" ON)
option(CYCLEGC_BUILD_LONG_TESTS "With the tests, build those that take longest" ON)
option(CYCLEGC_BUILD_BENCHMARKS "Build the programs under bench/" OFF)
option(CYCLEGC_WERROR "Treat compiler warnings as errors" OFF)
option(CYCLEGC_FUZZ "Build the libFuzzer programs; needs Clang and -fsanitize=address" OFF)

if(CYCLEGC_INSTALL)
  include(src/cmake/archives.cmake)
endif()

# The library is C++; some tests, examples and benchmarks are C.
if(BUILD_TESTING OR CYCLEGC_BUILD_BENCHMARKS)
  enable_language(C)
  set(CMAKE_C_STANDARD 23)
  set(CMAKE_C_STANDARD_REQUIRED ON)
  set(CMAKE_C_EXTENSIONS OFF)
endif()

include(src/cmake/warnings.cmake)
include(src/cmake/unity.cmake)
include(src/cmake/precompile.cmake)
include(src/cmake/dependencies.cmake)
target_link_libraries(cyclegc PRIVATE $<BUILD_INTERFACE:cyclegc_warnings>)

add_subdirectory(docs/examples/lox)

if(CYCLEGC_FUZZ)
  # Cheap enough for the other tests to share these libraries. The preset `fuzz` instruments more.
  foreach(library cyclegc lox_interpreter)
    target_compile_options(${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_test(NAME Manual.QuotesOnlyTestedCode COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
    -P ${PROJECT_SOURCE_DIR}/docs/examples/check_excerpts.cmake)
  if(CYCLEGC_BUILD_LONG_TESTS)
    add_subdirectory(docs/examples)
  endif()
endif()

if(CYCLEGC_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
