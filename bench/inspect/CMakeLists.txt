add_executable(inspect main.cpp)
target_link_libraries(inspect PRIVATE bench_common cyclegc::cyclegc cyclegc_warnings)
bench_timed(inspect)
