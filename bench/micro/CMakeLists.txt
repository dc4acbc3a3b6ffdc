cyclegc_require(benchmark Boost)
find_package(Threads REQUIRED)
set(libraries
  bench_common cyclegc::cyclegc benchmark::benchmark Boost::headers Threads::Threads cyclegc_warnings)

# The catalogue of public operations, which `micro` times and the gate counts.
file(GLOB operations CONFIGURE_DEPENDS operations/*.cpp)
add_library(micro_operations STATIC ${operations})
target_link_libraries(micro_operations PUBLIC ${libraries} PRIVATE lox_interpreter)

add_executable(micro_instructions harness/instructions_worker.cpp)
target_link_libraries(micro_instructions PRIVATE ${libraries})

# Each file here is one topic, which registers itself.
file(GLOB topics CONFIGURE_DEPENDS *.cpp)
add_executable(micro ${topics} harness/main.cpp harness/topic.cpp)
target_link_libraries(micro PRIVATE micro_operations)
add_dependencies(micro micro_instructions)
bench_timed(micro micro_instructions micro_operations)
