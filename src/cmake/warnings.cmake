# Link this target to compile with the project's warnings. It never reaches the library's users.
add_library(cyclegc_warnings INTERFACE)
target_compile_features(cyclegc_warnings INTERFACE cxx_std_26)
target_compile_options(cyclegc_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
  $<IF:$<COMPILE_LANGUAGE:C>,-Wstrict-prototypes,-Wold-style-cast>
  $<$<BOOL:${CYCLEGC_WERROR}>:-Werror>)

# A false positive of the cross compilers, in std::vector::push_back after std::erase_if.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  target_compile_options(cyclegc_warnings INTERFACE -Wno-free-nonheap-object)
endif()
