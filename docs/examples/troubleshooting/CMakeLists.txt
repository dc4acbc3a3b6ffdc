# Each planted fault is built as it is, and again with the fix that the page gives for it.
set(page ${PROJECT_SOURCE_DIR}/docs/troubleshooting.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)

add_custom_target(troubleshooting)
add_dependencies(troubleshooting lox example_leak example_wrong_trace example_long_pause)

foreach(name leak wrong_trace long_pause)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cpp)
  if(NOT text MATCHES "```diff\n--- ${name}.cpp\n-([^\n]*)\n[+]([^\n]*)\n```")
    message(FATAL_ERROR "${page} has no one-line fix for ${name}.cpp")
  endif()
  file(READ ${name}.cpp source)
  string(REPLACE "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}" source "${source}")
  file(CONFIGURE OUTPUT ${name}_fixed.cpp CONTENT "${source}" @ONLY)

  cyclegc_add_example(example_${name} ${name}.cpp cyclegc::cyclegc)
  cyclegc_add_example(example_${name}_fixed ${CMAKE_CURRENT_BINARY_DIR}/${name}_fixed.cpp
    cyclegc::cyclegc)
  set_target_properties(example_${name} example_${name}_fixed PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_test(NAME Troubleshooting.${name}_is_fixed COMMAND example_${name}_fixed)
  set_tests_properties(Troubleshooting.${name}_is_fixed PROPERTIES ENVIRONMENT CYCLEGC_OPTIONS=)
endforeach()

add_test(NAME Troubleshooting.ShowsRealOutput
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/replay ${page} ${PROJECT_BINARY_DIR})
