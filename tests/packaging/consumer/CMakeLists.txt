cmake_minimum_required(VERSION 4.4)
# C alone, as in a runtime written in C. Only cpp/ enables C++.
project(consumer C)

if(CYCLEGC_CHECKOUT)
  add_subdirectory(${CYCLEGC_CHECKOUT} _deps/cyclegc-build)  # FetchContent's binary directory.
elseif(CYCLEGC_URL)
  include(FetchContent)
  FetchContent_Declare(cyclegc GIT_REPOSITORY ${CYCLEGC_URL} GIT_TAG release)
  FetchContent_MakeAvailable(cyclegc)
else()
  find_package(cyclegc 0.1 REQUIRED)
endif()

if(cyclegc_SOURCE_DIR)
  get_directory_property(folders DIRECTORY ${cyclegc_SOURCE_DIR} SUBDIRECTORIES)
  if(NOT folders STREQUAL "${cyclegc_SOURCE_DIR}/src" OR NOT CMAKE_BUILD_TYPE STREQUAL "")
    message(FATAL_ERROR "cyclegc added ${folders} and left the build type '${CMAKE_BUILD_TYPE}'")
  endif()
endif()

get_target_property(imposed cyclegc::cyclegc INTERFACE_COMPILE_OPTIONS)
list(FILTER imposed EXCLUDE REGEX "-freflection")
if(imposed)
  message(FATAL_ERROR "cyclegc imposes ${imposed} on its users")
endif()

add_executable(c_consumer main.c)
target_link_libraries(c_consumer PRIVATE cyclegc::cyclegc)

add_subdirectory(cpp)
