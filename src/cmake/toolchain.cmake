# Stops with one message on a compiler that would otherwise fail with pages of errors.
block()
  set(min_version_GNU 16)
  set(min_version_Clang 22)
  if(CMAKE_CROSSCOMPILING)
    # Packaged cross compilers are a release behind.
    set(min_version_GNU 15)
  endif()

  set(min_version ${min_version_${CMAKE_CXX_COMPILER_ID}})
  if(NOT min_version OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS min_version)
    message(FATAL_ERROR
      "cyclegc: C++26 needs GCC ${min_version_GNU} or Clang ${min_version_Clang} or later, but "
      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
      "Set CMAKE_CXX_COMPILER in a new build directory; see docs/building.md.")
  endif()

  # Clang uses the system's libstdc++, which may be far older than Clang is.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(CMAKE_CXX_STANDARD 26)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(has_current_library SOURCE_FROM_CONTENT library_version.cpp "
      #include <version>
      #if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < ${min_version_GNU}
      #error
      #endif\n" NO_CACHE)
    if(NOT has_current_library)
      message(FATAL_ERROR
        "cyclegc: ${CMAKE_CXX_COMPILER} uses a libstdc++ older than that of GCC ${min_version_GNU}. "
        "Add --gcc-install-dir=<directory> to CMAKE_CXX_FLAGS; see docs/building.md.")
    endif()
  endif()
endblock()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
  set(CYCLEGC_HAS_REFLECTION ON)
endif()
