add_library(curves_json STATIC json.cpp)
target_link_libraries(curves_json
  PUBLIC bench_common cyclegc::cyclegc
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(curves_pairs pairs.cpp recorder.cpp)
target_link_libraries(curves_pairs PRIVATE curves_json cyclegc_warnings)
bench_timed(curves_pairs)

add_executable(curves
  main.cpp plan.cpp plots.cpp published.cpp results.cpp shape.cpp tables.cpp targets.cpp)
target_link_libraries(curves PRIVATE curves_json CLI11::CLI11)
bench_untimed(curves curves_json)
add_dependencies(curves curves_pairs)
