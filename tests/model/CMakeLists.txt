file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(/main|_test)[.]cpp$")
add_library(cyclegc_model STATIC ${sources})
target_link_libraries(cyclegc_model PUBLIC cyclegc_test_internals)
# It runs millions of operations, so it is optimized in every build.
target_compile_options(cyclegc_model PRIVATE -O1)
# One unit compiles the library's headers once, and lets the driver inline.
cyclegc_build_as_one_file(cyclegc_model)
if(CYCLEGC_FUZZ)
  cyclegc_reuse_header(cyclegc_header cyclegc_model)  # Those presets compile it with -O1 too.
endif()

cyclegc_add_test(model_tests model_test.cpp)
cyclegc_test_scans_the_stack(model_tests)
target_link_libraries(model_tests PRIVATE cyclegc_model)

if(CYCLEGC_NATIVE_LINUX)
  add_executable(model main.cpp)
  target_link_libraries(model PRIVATE cyclegc_model)
  target_compile_options(model PRIVATE -O0)
  add_test(NAME Model.RandomPrograms COMMAND model run $<IF:$<CONFIG:Debug>,500000,5000000> 20)
  add_test(NAME Model.SequencesOnTwoObjects COMMAND model exhaust 2 2/$<$<CONFIG:Debug>:resurrection>)
  add_test(NAME Model.SequencesOnThreeObjects COMMAND model exhaust $<IF:$<CONFIG:Debug>,1,2> 3/plain)
  set_tests_properties(Model.SequencesOnTwoObjects Model.SequencesOnThreeObjects PROPERTIES LABELS long)
endif()
