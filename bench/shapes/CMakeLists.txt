# workload/ is the shapes and their measurement, worker/ the programs that run one point each, and
# driver/ the program that runs the workers and reports.

add_library(shapes_workload STATIC
  workload/command_line.cpp workload/distribution.cpp workload/heap_summary.cpp workload/outcome.cpp)
target_link_libraries(shapes_workload PUBLIC bench_common PRIVATE cyclegc_warnings)

add_library(shapes_driver STATIC
  driver/contenders.cpp driver/curves.cpp driver/measure.cpp driver/plots.cpp driver/ratios.cpp
  driver/report.cpp driver/results.cpp driver/tables.cpp driver/targets.cpp)
target_link_libraries(shapes_driver PUBLIC shapes_workload)

add_executable(shapes driver/main.cpp)
target_link_libraries(shapes PRIVATE shapes_driver CLI11::CLI11)
bench_untimed(shapes shapes_driver)

foreach(worker cyclegc floor uncollected)
  add_executable(shapes_${worker} worker/${worker}.cpp)
  target_link_libraries(shapes_${worker} PRIVATE shapes_workload cyclegc_warnings)
  add_dependencies(shapes shapes_${worker})
endforeach()
target_sources(shapes_cyclegc PRIVATE worker/c/shapes.c worker/cyclegc_programs.cpp worker/report.cpp)
target_link_libraries(shapes_cyclegc PRIVATE cyclegc::cyclegc)
bench_timed(shapes_cyclegc)

if(BUILD_TESTING)
  cyclegc_add_test(shapes_tests workload/distribution_test.cpp driver/report_test.cpp)
  target_link_libraries(shapes_tests PRIVATE shapes_driver)
  target_compile_definitions(shapes_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
  add_test(NAME shapes_quick COMMAND shapes --quick)
endif()
