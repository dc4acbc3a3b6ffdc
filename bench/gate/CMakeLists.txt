add_library(gate_operations_main OBJECT operations_worker.cpp)
target_link_libraries(gate_operations_main PUBLIC micro_operations)
bench_timed(gate_operations_main)
add_executable(gate_operations)
target_link_libraries(gate_operations PRIVATE gate_operations_main)

add_executable(gate main.cpp measure.cpp)
target_link_libraries(gate PRIVATE bench_common CLI11::CLI11)
target_compile_definitions(gate PRIVATE GATE_SHAPES_WORKER="$<TARGET_FILE:shapes_cyclegc>")
bench_untimed(gate)
add_dependencies(gate gate_operations shapes_cyclegc)

# The planted slowdown: one layer of the library again, with eight no-ops at the start of each
# function. The linker takes it in place of the archive's object file for that layer.
file(GLOB object_layer CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/object/*.cpp)
add_executable(gate_operations_planted ${object_layer})
cyclegc_build_as_one_file(gate_operations_planted)
target_include_directories(gate_operations_planted PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(gate_operations_planted PRIVATE -fpatchable-function-entry=8)
target_link_libraries(gate_operations_planted PRIVATE gate_operations_main)
set_target_properties(gate_operations_planted PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(BUILD_TESTING)
  add_test(NAME Gate.FailsOnAPlantedSlowdown
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test-planted $<TARGET_FILE:gate>)
  set_tests_properties(Gate.FailsOnAPlantedSlowdown PROPERTIES COST 100 TIMEOUT 600)
endif()
