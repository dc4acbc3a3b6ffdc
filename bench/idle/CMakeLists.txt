add_executable(idle main.cpp workloads.cpp)
target_link_libraries(idle PRIVATE bench_common cyclegc::cyclegc cyclegc_warnings)
bench_timed(idle)

if(BUILD_TESTING)
  add_test(NAME idle_quick COMMAND idle --quick)
endif()
