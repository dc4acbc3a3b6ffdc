# The workloads allocate gigabytes through inline code, so they are optimized in every build.
add_executable(bounds main.cpp workload.cpp)
target_link_libraries(bounds PRIVATE cyclegc_test_internals)
target_compile_options(bounds PRIVATE -O1)
cyclegc_build_as_one_file(bounds)
if(NOT CMAKE_BUILD_TYPE STREQUAL Debug AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Bounds.HoldForGeneratedWorkloads COMMAND bounds 0 4)
  set_tests_properties(Bounds.HoldForGeneratedWorkloads PROPERTIES ENVIRONMENT CYCLEGC_OPTIONS=)
endif()
