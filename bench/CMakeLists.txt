cyclegc_require(CLI11 fmt nlohmann_json)

set(common_headers <algorithm> <chrono> <filesystem> <fstream> <functional> <map> <random> <ranges>
  <thread> <unordered_map> <fmt/format.h>)
cyclegc_add_header(bench_timed_header
  HEADERS ${common_headers} <cyclegc/cyclegc.hpp> LIBRARIES fmt::fmt)
cyclegc_add_header(bench_untimed_header
  HEADERS ${common_headers} <iostream> <CLI/CLI.hpp> <nlohmann/json.hpp>
  OPTIONS -O0 LIBRARIES CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

# bench_timed(<target>...) is for timed code that uses cyclegc. It keeps the build type's flags and
# its translation units, so that the compiler inlines as it would in a host.
function(bench_timed)
  cyclegc_reuse_header(bench_timed_header ${ARGN})
endfunction()

# bench_untimed(<target>...) is for code that starts workers or writes reports. Nothing in it is
# timed, and it compiles several times faster unoptimised.
function(bench_untimed)
  cyclegc_reuse_header(bench_untimed_header ${ARGN})
  foreach(target IN LISTS ARGN)
    cyclegc_build_as_one_file(${target})
  endforeach()
endfunction()

# Each directory with a CMakeLists.txt is added; common/ goes first because the others link it.
file(GLOB directories CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM directories REPLACE "/.*" "")
if(common IN_LIST directories)
  list(PREPEND directories common)
  list(REMOVE_DUPLICATES directories)
endif()
foreach(directory IN LISTS directories)
  add_subdirectory(${directory})
  # Like every test that only `tests/run --all` runs.
  set_property(DIRECTORY ${directory} PROPERTY LABELS slow)
endforeach()
