if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(environment
  CC=${CMAKE_C_COMPILER} "CFLAGS=${CMAKE_C_FLAGS}"
  CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}"
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}" CMAKE_BUILD_TYPE= CYCLEGC_OPTIONS=)
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_directory)

set(ways installed archive shared subproject)
find_program(DPKG_DEB dpkg-deb)
if(DPKG_DEB)
  list(APPEND ways deb)
endif()

foreach(way IN LISTS ways)
  add_test(NAME Packaging.${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
  # COST starts these, the longest tests, first.
  set_tests_properties(Packaging.${way} PROPERTIES COST 100 TIMEOUT 900
    ENVIRONMENT "${environment}" ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${cmake_directory})
endforeach()
# These compile the library again.
set_tests_properties(Packaging.shared Packaging.subproject PROPERTIES LABELS slow)

# The system's own GCC, where that is an older one.
find_program(CYCLEGC_OLD_GCC NAMES g++-15 g++-14 g++-13 g++-12)
if(CYCLEGC_OLD_GCC)
  add_test(NAME Packaging.old_compiler
    COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B old_compiler -G ${CMAKE_GENERATOR}
      -DCMAKE_CXX_COMPILER=${CYCLEGC_OLD_GCC})
  set_tests_properties(Packaging.old_compiler PROPERTIES
    PASS_REGULAR_EXPRESSION "cyclegc: C[+][+]26 needs GCC 16 or Clang 22")
endif()
