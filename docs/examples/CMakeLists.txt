# The examples use most of the API, so linking them to a shared library finds a function that is
# not exported. In a static build, one is made from the same objects.
set(library cyclegc::cyclegc)
if(NOT BUILD_SHARED_LIBS AND NOT WIN32)
  set(library cyclegc_exports)
  add_library(cyclegc_exports SHARED $<TARGET_OBJECTS:cyclegc>)
  target_link_libraries(cyclegc_exports PUBLIC -pthread)
  target_include_directories(cyclegc_exports INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(cyclegc_exports INTERFACE $<TARGET_PROPERTY:cyclegc,INTERFACE_COMPILE_OPTIONS>)
  target_compile_definitions(cyclegc_exports INTERFACE
    $<TARGET_PROPERTY:cyclegc,INTERFACE_COMPILE_DEFINITIONS>)
endif()

set(example_options -UNDEBUG $<IF:$<CONFIG:Debug>,-O0,-O1>)
cyclegc_add_header(examples_header HEADERS <cyclegc/cyclegc.hpp> OPTIONS ${example_options})

function(cyclegc_add_example target source library)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ${library} cyclegc_warnings)
  target_compile_options(${target} PRIVATE ${example_options})
  if(source MATCHES "[.]cpp$")
    cyclegc_reuse_header(examples_header ${target})
  endif()
endfunction()

# Each example is a test: it passes by exiting with 0.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
# The event loop is left out where libuv is not installed.
find_library(CYCLEGC_LIBUV uv)
if(CMAKE_CROSSCOMPILING OR NOT CYCLEGC_LIBUV)
  list(FILTER sources EXCLUDE REGEX "/event_loop.cpp$")
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cyclegc_add_example(example_${name} ${source} ${library})
  # Even for C: only that way does Clang link the sanitizers' C++ runtime.
  set_target_properties(example_${name} PROPERTIES LINKER_LANGUAGE CXX)
  # The C++ examples have no `trace`, so without reflection they are only compiled.
  if(source MATCHES "[.]cpp$" AND NOT CYCLEGC_HAS_REFLECTION)
    continue()
  endif()
  add_test(NAME Example.${name} COMMAND example_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Example.${name} PROPERTIES ENVIRONMENT CYCLEGC_OPTIONS= TIMEOUT 300 LABELS long)
endforeach()

if(TARGET example_event_loop)
  target_link_libraries(example_event_loop PRIVATE ${CYCLEGC_LIBUV})
endif()

# They run large heaps, and their output is that of a release build.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING
   AND NOT CMAKE_BUILD_TYPE STREQUAL Debug AND CYCLEGC_HAS_REFLECTION)
  add_subdirectory(troubleshooting)
  set_property(DIRECTORY troubleshooting PROPERTY LABELS long)
endif()
