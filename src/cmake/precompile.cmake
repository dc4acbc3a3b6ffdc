# Parsing the standard headers takes longer than compiling most source files, so targets that have
# the same flags share a precompiled header.

# cyclegc_add_header(<name> HEADERS <header>... [OPTIONS <option>...] [LIBRARIES <library>...])
# It is built only if a target that reuses it is.
function(cyclegc_add_header name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;OPTIONS;LIBRARIES")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PUBLIC cyclegc::cyclegc cyclegc_warnings ${arg_LIBRARIES})
  target_compile_options(${name} PUBLIC ${arg_OPTIONS})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
endfunction()

# cyclegc_reuse_header(<name> <target>...) also gives each target the header's compile options.
function(cyclegc_reuse_header name)
  foreach(target IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE $<COMPILE_ONLY:${name}>)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
      target_precompile_headers(${target} REUSE_FROM ${name})
      get_target_property(c_sources ${target} SOURCES)
      list(FILTER c_sources INCLUDE REGEX "[.]c$")
      set_source_files_properties(${c_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# For targets with the flags of the build type.
cyclegc_add_header(cyclegc_header HEADERS <cyclegc/cyclegc.hpp>)
