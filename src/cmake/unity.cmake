# cyclegc_build_as_one_file(<target>) compiles headers and templates once for the whole target, so
# its file-local names must be distinct. Editors and clang-tidy still get a command for each file.
function(cyclegc_build_as_one_file target)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()
