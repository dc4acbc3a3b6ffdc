# compare/ runs workloads/ under the interpreter, Lua and CPython. The top level adds interpreter/.

add_executable(lox_compare compare/main.cpp compare/measure.cpp compare/report.cpp)
target_link_libraries(lox_compare PRIVATE bench_common CLI11::CLI11)
bench_untimed(lox_compare)
target_compile_definitions(lox_compare PRIVATE
  LOX_PROGRAM="$<TARGET_FILE:lox>"
  LOX_PYTHON="${PROJECT_SOURCE_DIR}/build/tools/cpython/3.14.8/bin/python"
  LOX_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")
add_dependencies(lox_compare lox)

if(BUILD_TESTING)
  cyclegc_add_test(lox_compare_tests compare/report_test.cpp compare/report.cpp)
  target_link_libraries(lox_compare_tests PRIVATE bench_common)
endif()
