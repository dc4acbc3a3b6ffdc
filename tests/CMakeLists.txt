cyclegc_require(GTest)

# Tests of fork, dlopen and /proc need the real thing: an emulator's /proc describes the emulator.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  set(CYCLEGC_NATIVE_LINUX ON)
endif()

# The library with its private headers, for any test code.
add_library(cyclegc_test_internals INTERFACE)
target_include_directories(cyclegc_test_internals INTERFACE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cyclegc_test_internals INTERFACE cyclegc::cyclegc cyclegc_warnings)
if(BUILD_SHARED_LIBS)
  # Tests reach internals that the shared library hides.
  target_link_libraries(cyclegc_test_internals INTERFACE $<TARGET_OBJECTS:cyclegc>)
endif()

# Every GoogleTest program must compile with these flags to share the precompiled header.
# Optimizing the tests' own code would take far longer than it saves.
add_library(cyclegc_test_main OBJECT setup/main.cpp setup/mapping_limit.cpp)
target_link_libraries(cyclegc_test_main PUBLIC cyclegc_test_internals GTest::gmock)
target_compile_options(cyclegc_test_main PUBLIC -O0)
target_compile_definitions(cyclegc_test_main PUBLIC CYCLEGC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(cyclegc_test_main PRIVATE
  <gmock/gmock.h> <gtest/gtest.h> <algorithm> <chrono> <functional> <map> <memory> <optional>
  <random> <ranges> <span> <string> <unordered_map> <variant> <vector>
  <format> <fstream> <filesystem> <list> <deque> <thread> <cyclegc/cyclegc.hpp>)

# The mangled name of os::map(size_t, size_t), which setup/mapping_limit.cpp intercepts.
set(map_symbol _ZN7cyclegc6detail2os3mapEmm)
if(WIN32)
  set(map_symbol _ZN7cyclegc6detail2os3mapEyy)
endif()
target_compile_definitions(cyclegc_test_main PUBLIC CYCLEGC_MAP_SYMBOL="${map_symbol}")
target_link_options(cyclegc_test_main INTERFACE LINKER:--wrap=${map_symbol})

# GoogleTest filters for the cases that take seconds each, which get the label `long`.
set(long_cases_of_collect_tests CrossHeap.CyclesOfAnySize*)
set(long_cases_of_containers_tests ContainerPauses.*)
set(long_cases_of_policy_tests
  Bounded.WorkPerSlice* Bounded.CyclesThatOwnExternalMemory* Bounded.SlicesLengthen*)
set(long_cases_of_schedule_tests Resident.Falls*)

# Linked after cyclegc_test_main, it overrides -O0.
add_library(cyclegc_test_optimization INTERFACE)
target_compile_options(cyclegc_test_optimization INTERFACE -O1)

# cyclegc_add_test(<name> <source>...) builds a GoogleTest program and gives ctest its cases.
function(cyclegc_add_test name)
  # These files run millions of iterations of inline code, so optimizing them saves time overall.
  set(stems "bounded|debt")
  if(NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    string(APPEND stems "|scale|injection")  # A Debug build runs far fewer iterations of these.
  endif()
  set(sources ${ARGN})
  set(optimized_sources ${ARGN})
  list(FILTER optimized_sources INCLUDE REGEX "(^|/)(${stems})_test[.]cpp$")
  list(REMOVE_ITEM sources ${optimized_sources})

  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE cyclegc_test_main)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM cyclegc_test_main)
  endif()
  cyclegc_build_as_one_file(${name})

  if(optimized_sources)
    # An object library precedes the program's own objects on the link line. The linker keeps the
    # first copy of each inline function, which is then the optimized one.
    add_library(${name}_optimized OBJECT ${optimized_sources})
    target_link_libraries(${name}_optimized PRIVATE cyclegc_test_main)
    target_include_directories(${name}_optimized PRIVATE $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
    target_link_libraries(${name}_optimized PRIVATE cyclegc_test_optimization)
    cyclegc_build_as_one_file(${name}_optimized)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_optimized>)
  endif()

  if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
    # An emulator or a sanitizer is too slow to start for each case.
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    return()
  endif()
  include(GoogleTest)  # Here, because what it sets would not reach the callers under bench/.
  set(options DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
  if(DEFINED long_cases_of_${name})
    list(JOIN long_cases_of_${name} : filter)
    gtest_discover_tests(${name} TEST_FILTER -${filter} ${options})
    gtest_discover_tests(${name} TEST_FILTER ${filter} ${options} LABELS long)
  else()
    gtest_discover_tests(${name} ${options})
  endif()
endfunction()

# With pages larger than the host's, qemu-user leaves the main thread's stack out of /proc/self/maps,
# where the C library looks for its bounds.
function(cyclegc_test_scans_the_stack name)
  if(CMAKE_CROSSCOMPILING)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT QEMU_PAGESIZE=4096)
  endif()
endfunction()

# A directory's *_test.cpp files make the program <directory>_tests, unless it has a CMakeLists.txt.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  */*_test.cpp */CMakeLists.txt)
if(NOT CYCLEGC_NATIVE_LINUX)
  list(FILTER test_files EXCLUDE REGEX "_linux_test[.]cpp$")
endif()
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE directories)
list(REMOVE_DUPLICATES directories)
set(long_directories bounds compile_fail debug failure hosts lox packaging timeline)
if(NOT CYCLEGC_BUILD_LONG_TESTS)
  list(REMOVE_ITEM directories ${long_directories})
endif()
foreach(directory IN LISTS directories)
  if("${directory}/CMakeLists.txt" IN_LIST test_files)
    add_subdirectory(${directory})
    if(directory IN_LIST long_directories)
      set_property(DIRECTORY ${directory} PROPERTY LABELS long)
    endif()
  else()
    set(sources ${test_files})
    list(FILTER sources INCLUDE REGEX "^${directory}/")
    # Every suite in a scale_test.cpp is long.
    set(scale_source ${directory}/scale_test.cpp)
    if(NOT CYCLEGC_BUILD_LONG_TESTS)
      list(REMOVE_ITEM sources ${scale_source})
    elseif(scale_source IN_LIST sources)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scale_source})
      file(STRINGS ${scale_source} filters REGEX "^(TYPED_)?TEST(_[FP])?[(]")
      list(TRANSFORM filters REPLACE "^[A-Z_]+[(]([A-Za-z0-9]+).*" "*\\1*.*")
      list(REMOVE_DUPLICATES filters)
      list(APPEND long_cases_of_${directory}_tests ${filters})
    endif()
    cyclegc_add_test(${directory}_tests ${sources})
  endif()
endforeach()
