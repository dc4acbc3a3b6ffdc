add_executable(plain_host plain_host.cpp)
target_link_libraries(plain_host PRIVATE cyclegc::cyclegc cyclegc_warnings)
target_include_directories(plain_host PRIVATE ..)
target_compile_options(plain_host PRIVATE -fno-exceptions -fno-rtti -fno-sanitize=vptr -UNDEBUG)
add_test(NAME Hosts.NeedNoExceptionsOrRtti COMMAND plain_host)
set_tests_properties(Hosts.NeedNoExceptionsOrRtti PROPERTIES ENVIRONMENT CYCLEGC_OPTIONS=)

# The project's own C is C23, but an embedder's may be C11. Each header must compile by itself.
file(GLOB c_headers CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/include/cyclegc/*.h ${PROJECT_SOURCE_DIR}/include/cyclegc/c/*.h)
foreach(header IN LISTS c_headers)
  cmake_path(GET header STEM name)
  # ISO C forbids an empty translation unit, which a header of macros would give.
  file(CONFIGURE OUTPUT c11/${name}.c CONTENT "#include \"${header}\"\nint main(void);\n")
  add_test(NAME CHeaders.CompileAsC11/${name}
    COMMAND ${CMAKE_C_COMPILER} -std=c11 -pedantic-errors -Wall -Wextra -Wstrict-prototypes -Werror
      -fsyntax-only -I${PROJECT_SOURCE_DIR}/include c11/${name}.c)
endforeach()

if(NOT CYCLEGC_NATIVE_LINUX)
  return()
endif()

# The module has the headers but no copy of the library: it finds that in the program.
add_library(hosts_module MODULE module.cpp)
target_link_libraries(hosts_module PRIVATE cyclegc_warnings)
target_include_directories(hosts_module PRIVATE ${PROJECT_SOURCE_DIR}/include ..)
target_compile_definitions(hosts_module PRIVATE
  $<TARGET_PROPERTY:cyclegc,INTERFACE_COMPILE_DEFINITIONS>)
# A common choice, under which a module shares templates' data with its host but not their code.
set_target_properties(hosts_module PROPERTIES VISIBILITY_INLINES_HIDDEN ON
  PREFIX "" OUTPUT_NAME module)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # The coverage runtime leaks when it is unloaded.
  target_compile_options(hosts_module PRIVATE -fno-profile-instr-generate -fno-coverage-mapping)
  target_link_options(hosts_module PRIVATE -noprofilelib)
endif()

cyclegc_add_test(hosts_tests module_test.cpp)
target_link_libraries(hosts_tests PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(hosts_tests PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(hosts_tests hosts_module)
