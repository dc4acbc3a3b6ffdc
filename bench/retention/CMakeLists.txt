# `retention` runs the workers, one process for each run. Boehm's and Go's are in bench/peers.
add_executable(retention main.cpp runs.cpp)
target_link_libraries(retention PRIVATE bench_common)
bench_untimed(retention)

foreach(worker cyclegc malloc)
  add_executable(retention_${worker} ${worker}.cpp)
  target_link_libraries(retention_${worker} PRIVATE shapes_workload cyclegc_warnings)
  add_dependencies(retention retention_${worker})
endforeach()
target_link_libraries(retention_cyclegc PRIVATE cyclegc::cyclegc)
bench_timed(retention_cyclegc)

if(BUILD_TESTING)
  add_test(NAME retention_quick COMMAND retention --quick)
endif()
