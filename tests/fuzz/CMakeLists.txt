function(cyclegc_add_fuzzer name library)
  if(CYCLEGC_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    # For the linter and editors.
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${library} cyclegc_test_internals)
endfunction()

cyclegc_add_fuzzer(config cyclegc)
cyclegc_add_fuzzer(lox lox_interpreter)
cyclegc_add_fuzzer(model cyclegc_model)
