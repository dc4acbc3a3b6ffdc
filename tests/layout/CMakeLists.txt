set(check_layers -P ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake)
add_test(NAME Layout.IncludesPointDownTheLayers
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_layers})

# A tree with one violation shows that the check can fail.
set(tree ${CMAKE_CURRENT_BINARY_DIR}/upward_include)
file(WRITE ${tree}/docs/internals.md "| `upper/` | |\n| `lower/` | |\n")
file(WRITE ${tree}/src/lower/source.cpp "#include \"upper/header.hpp\"\n")
add_test(NAME Layout.AnUpwardIncludeIsReported COMMAND ${CMAKE_COMMAND} -DROOT=${tree} ${check_layers})
set_tests_properties(Layout.AnUpwardIncludeIsReported PROPERTIES
  PASS_REGULAR_EXPRESSION "src/lower/source.cpp: upper/ is a higher layer")
