include(GNUInstallDirs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_library(cyclegc ${sources})
add_library(cyclegc::cyclegc ALIAS cyclegc)

# Few translation units, because parsing and instantiating the standard headers dominates the build.
# Editors and clang-tidy need a command for each file, but only when cyclegc is the project.
set(separate_layers "os|object")  # Tests intercept or replace these.
set(api_sources "api/|c_api/|config/")
if(CMAKE_UNITY_BUILD OR "${CMAKE_BUILD_TYPE}${CMAKE_CONFIGURATION_TYPES}" MATCHES "^(Debug)?$")
  # One unit then has every caller of std::format, which takes seconds to compile in each.
  string(APPEND api_sources "|diagnostics/|roots/root_ranges")
else()
  string(APPEND separate_layers "|diagnostics")  # Merged, the API runs more instructions.
endif()
foreach(source IN LISTS sources)
  set(group core)
  if(source MATCHES "^(${separate_layers})/")
    set(group ${CMAKE_MATCH_1})
  elseif(source MATCHES "^(${api_sources})")
    set(group api)
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
if(NOT (PROJECT_IS_TOP_LEVEL AND CMAKE_EXPORT_COMPILE_COMMANDS))
  set_target_properties(cyclegc PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

# CMake rejects a C++ feature in a directory that has only C enabled, where the compiler's id is empty.
target_compile_features(cyclegc PRIVATE cxx_std_26 INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_26>)
# The headers use reflection where the compiler of the including file has it.
set(has_reflection "$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,16>>")
target_compile_options(cyclegc PUBLIC "$<${has_reflection}:-freflection>")
target_include_directories(cyclegc
  PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

# Public, because the inline code checks for misuse too and must agree with the library. So it is
# settled here where possible: once installed, $<CONFIG> would ask about the user's build instead.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(CMAKE_CONFIGURATION_TYPES)
  target_compile_definitions(cyclegc PUBLIC $<$<CONFIG:Debug>:CYCLEGC_CHECKED=1>)
elseif(build_type STREQUAL "DEBUG")
  target_compile_definitions(cyclegc PUBLIC CYCLEGC_CHECKED=1)
endif()

# Errors are thrown from inside the library, even for a host that builds with -fno-exceptions.
target_compile_options(cyclegc PRIVATE -fexceptions)
# C++26 zeroes uninitialized locals, and each trial has edge buffers of several KiB on the stack.
target_compile_options(cyclegc PRIVATE -ftrivial-auto-var-init=uninitialized)

# Valgrind's header is optional, so that building the library needs only a compiler and CMake.
include(CheckIncludeFileCXX)
check_include_file_cxx(valgrind/memcheck.h CYCLEGC_HAS_VALGRIND_HEADER)
if(CYCLEGC_HAS_VALGRIND_HEADER)
  target_compile_definitions(cyclegc PRIVATE CYCLEGC_HAS_VALGRIND_HEADER)
else()
  message(STATUS "cyclegc: without valgrind/memcheck.h, memcheck will not see individual objects")
  unset(CYCLEGC_HAS_VALGRIND_HEADER CACHE)  # The next configuration checks again.
endif()

# Unconditional, because a package built on glibc 2.34, whose libc has pthreads, may be linked on
# an older one. FindThreads would omit the flag.
set(thread_flag -pthread)
target_link_libraries(cyclegc PRIVATE ${thread_flag})

# A C program that links the static library needs the C++ runtime, which its linker leaves out.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc[+][+]|c[+][+]|m)$")
if(NOT BUILD_SHARED_LIBS)
  foreach(library IN LISTS cxx_runtime)
    target_link_libraries(cyclegc INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
endif()

# Position independent, so that the static library can go into a runtime's own shared library.
set_target_properties(cyclegc PROPERTIES
  DEFINE_SYMBOL CYCLEGC_BUILDING_SHARED
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

option(CYCLEGC_INSTALL "Install cyclegc and its CMake package" ${PROJECT_IS_TOP_LEVEL})
if(CYCLEGC_INSTALL)
  include(cmake/install.cmake)
endif()
