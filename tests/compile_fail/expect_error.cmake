# Passes if COMPILER rejects SOURCE with an error that holds the text of its `// expect:` line.
cmake_minimum_required(VERSION 4.4)

file(READ ${SOURCE} code)
if(NOT code MATCHES "(^|\n)// expect: ([^\n]+)")
  message(FATAL_ERROR "${SOURCE} has no line `// expect: <text>`")
endif()
set(expected "${CMAKE_MATCH_2}")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILER} ${FLAGS} -fsyntax-only ${SOURCE}
  RESULT_VARIABLE status ERROR_VARIABLE diagnostics)
if(status EQUAL 0)
  message(FATAL_ERROR "${SOURCE} compiled, but must not")
endif()

# Only the errors count: the compiler also quotes source lines, which may hold the text by chance.
string(REGEX MATCHALL "error: [^\n]*" errors "${diagnostics}")
string(FIND "${errors}" "${expected}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "no error says \"${expected}\":\n${diagnostics}")
endif()
