# `roots` runs the workers, one process for each run. It measures throughput with those of shapes.
add_executable(roots main.cpp)
target_link_libraries(roots PRIVATE shapes_workload cyclegc_warnings)
bench_untimed(roots)

add_executable(roots_cyclegc cyclegc.cpp)
target_link_libraries(roots_cyclegc PRIVATE shapes_workload cyclegc::cyclegc cyclegc_warnings)
add_dependencies(roots roots_cyclegc shapes_cyclegc)
bench_timed(roots_cyclegc)

add_executable(roots_boehm EXCLUDE_FROM_ALL boehm.cpp)
target_link_libraries(roots_boehm PRIVATE shapes_workload peer_gc cyclegc_warnings)

if(BUILD_TESTING)
  add_test(NAME roots_quick COMMAND roots --quick)
endif()
