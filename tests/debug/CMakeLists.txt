cyclegc_add_test(debug_tests graph_test.cpp verify_test.cpp c_test.cpp)
cyclegc_test_scans_the_stack(debug_tests)

# The snapshot's tests need a JSON parser, which a cross build lacks, and Linux's ways to fail.
if(CYCLEGC_NATIVE_LINUX)
  cyclegc_require(nlohmann_json)
  target_sources(debug_tests PRIVATE snapshot_linux_test.cpp)
  target_link_libraries(debug_tests PRIVATE nlohmann_json::nlohmann_json)
endif()
