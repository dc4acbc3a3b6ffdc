# Each file here is a misuse that must not compile. Its `// expect: <text>` line is what the
# compiler must say.
set(flags -std=c++26 -I${PROJECT_SOURCE_DIR}/include)

if(CYCLEGC_HAS_REFLECTION)
  list(APPEND flags -freflection)
endif()

# Parsing the headers is most of each test's time. GCC uses a .gch file that it finds earlier in the
# include path than the header itself.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING)
  set(header ${PROJECT_SOURCE_DIR}/include/cyclegc/cyclegc.hpp)
  set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/cyclegc/cyclegc.hpp.gch)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cyclegc)
  add_custom_command(OUTPUT ${precompiled}
    COMMAND ${CMAKE_CXX_COMPILER} ${flags} -w -MD -MF ${precompiled}.d -MT ${precompiled}
      -x c++-header -c ${header} -o ${precompiled}
    DEPFILE ${precompiled}.d
    VERBATIM)
  add_custom_target(compile_fail_header ALL DEPENDS ${precompiled})
  list(PREPEND flags -I${CMAKE_CURRENT_BINARY_DIR})
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME CompileFail.${name}
    COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${flags}" -DSOURCE=${source}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_error.cmake)
endforeach()
