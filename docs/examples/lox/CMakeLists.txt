# The interpreter needs only cyclegc, so it is part of every top-level build.
file(GLOB sources CONFIGURE_DEPENDS syntax/*.cpp objects/*.cpp compiler/*.cpp vm/*.cpp)
add_library(lox_interpreter STATIC ${sources} command_line.cpp interpreter.cpp)
target_include_directories(lox_interpreter PUBLIC .)
target_link_libraries(lox_interpreter PUBLIC cyclegc::cyclegc PRIVATE cyclegc_warnings)
cyclegc_build_as_one_file(lox_interpreter)
# The dispatch loop is [[gnu::flatten]]. In the unity file it would inline every slow path too,
# which takes GCC minutes.
set_source_files_properties(vm/execute.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(lox main.cpp)
target_link_libraries(lox PRIVATE lox_interpreter cyclegc_warnings)
set_target_properties(lox PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

cyclegc_reuse_header(cyclegc_header lox_interpreter lox)
