# The frames that hold raw pointers are fully optimised in every build, and have AddressSanitizer's
# fake stacks where it is on.
add_library(roots_frames OBJECT frames.cpp c_frames.c)
target_link_libraries(roots_frames PRIVATE cyclegc::cyclegc cyclegc_warnings)
target_include_directories(roots_frames PRIVATE ..)
target_compile_options(roots_frames PRIVATE -O3)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_compile_options(roots_frames PRIVATE -fsanitize-address-use-after-return=runtime)
endif()

cyclegc_add_test(roots_tests placement_test.cpp ranges_test.cpp stack_test.cpp)
cyclegc_test_scans_the_stack(roots_tests)
target_link_libraries(roots_tests PRIVATE roots_frames)
if(NOT CYCLEGC_NATIVE_LINUX)
  return()
endif()
target_sources(roots_tests PRIVATE fiber_linux_test.cpp)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  foreach(fake_stacks 0 1)
    add_test(NAME Roots.WithFakeStacks${fake_stacks}
      COMMAND roots_tests --gtest_filter=Stack*/bounded*:Fibers*/bounded*)
    set_tests_properties(Roots.WithFakeStacks${fake_stacks} PROPERTIES
      ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=${fake_stacks})
  endforeach()
else()
  add_test(NAME Roots.UnderValgrind COMMAND
    valgrind --quiet --error-exitcode=1 $<TARGET_FILE:roots_tests> --gtest_filter=Stack*/bounded)
  set_tests_properties(Roots.UnderValgrind PROPERTIES LABELS long)
endif()
