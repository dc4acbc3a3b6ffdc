add_executable(soak main.cpp rounds.cpp)
target_link_libraries(soak PRIVATE shapes_workload cyclegc::cyclegc cyclegc_warnings)
bench_timed(soak)

if(BUILD_TESTING)
  add_test(NAME soak_quick COMMAND soak --quick)
endif()
