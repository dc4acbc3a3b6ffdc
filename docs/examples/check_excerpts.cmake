# Passes if every C, C++ or Lox block in ROOT's README and manual is a run of whole lines from one
# example or one file of the Lox interpreter. Only the indentation may differ.
cmake_minimum_required(VERSION 4.4)

function(read_unindented path result)
  file(READ ${path} text)
  string(REGEX REPLACE "\n +" "\n" text "\n${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE examples ${ROOT}/docs/examples/*.[ch]pp ${ROOT}/docs/examples/*.c
  ${ROOT}/docs/examples/*.lox)
set(tested_code "")
foreach(example IN LISTS examples)
  read_unindented(${example} code)
  string(APPEND tested_code "${code}<end of file>")
endforeach()

file(GLOB pages ${ROOT}/README.md ${ROOT}/docs/*.md)
foreach(page IN LISTS pages)
  read_unindented(${page} rest)
  while(rest MATCHES "\n```(c|cpp|lox|c\\+\\+)(\n.*)")
    set(rest "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} block)
    string(FIND "${tested_code}" "${block}" position)
    if(position EQUAL -1)
      message(SEND_ERROR "${page} shows code that is in no example and no file of the Lox interpreter:${block}")
    endif()
  endwhile()
endforeach()
