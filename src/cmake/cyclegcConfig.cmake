# What find_package(cyclegc) reads. The library has no dependencies to find.
include("${CMAKE_CURRENT_LIST_DIR}/cyclegcTargets.cmake")
