# The other collectors that bench/shapes and bench/retention measure. Only the targets
# `shapes_peers` and `retention_peers` build them.
set(workers ${PROJECT_BINARY_DIR}/bench/shapes)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${workers})

# install_peer_libraries in bench/common/setup.sh installs these.
set(prefix ${PROJECT_SOURCE_DIR}/build/tools/peers)
foreach(library gc mimalloc)
  add_library(peer_${library} INTERFACE)
  target_include_directories(peer_${library} SYSTEM INTERFACE ${prefix}/include)
  target_link_libraries(peer_${library} INTERFACE ${prefix}/lib/lib${library}.so)
endforeach()

add_executable(shapes_boehm EXCLUDE_FROM_ALL boehm/main.cpp)
target_link_libraries(shapes_boehm PRIVATE shapes_workload peer_gc cyclegc_warnings)

add_executable(shapes_shared EXCLUDE_FROM_ALL owned/shared.cpp)
target_link_libraries(shapes_shared PRIVATE shapes_workload cyclegc_warnings)
add_executable(shapes_manual EXCLUDE_FROM_ALL owned/manual.cpp)
target_link_libraries(shapes_manual PRIVATE shapes_workload peer_mimalloc cyclegc_warnings)

set(toolchains ${CMAKE_CURRENT_BINARY_DIR}/toolchains)
add_custom_command(OUTPUT toolchains.stamp
  COMMAND micromamba create --yes --quiet --prefix ${toolchains}
    --override-channels --channel conda-forge go-nocgo=1.26 nim=2.2.6
  COMMAND ${CMAKE_COMMAND} -E touch toolchains.stamp
  COMMENT "Installing Go and Nim with micromamba (--no-peers needs neither)"
  VERBATIM)

function(build_go program folder)
  file(GLOB go_sources CONFIGURE_DEPENDS ${folder}/*.go)
  add_custom_command(OUTPUT ${program}
    COMMAND ${CMAKE_COMMAND} -E env GOCACHE=${CMAKE_CURRENT_BINARY_DIR}/go-cache
      ${toolchains}/bin/go build -buildvcs=false -o ${program} .
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder}
    DEPENDS ${go_sources} toolchains.stamp
    VERBATIM)
endfunction()
build_go(${workers}/shapes_go go)

file(GLOB nim_sources CONFIGURE_DEPENDS nim/*)
add_custom_command(OUTPUT ${workers}/shapes_nim
  COMMAND ${toolchains}/bin/nim c -d:danger --mm:orc --threads:off --hints:off
    --gcc.exe:gcc --gcc.linkerexe:gcc --nimcache:nim-cache --out:${workers}/shapes_nim
    ${CMAKE_CURRENT_SOURCE_DIR}/nim/main.nim
  DEPENDS ${nim_sources} toolchains.stamp
  VERBATIM)

add_custom_target(shapes_peers DEPENDS ${workers}/shapes_go ${workers}/shapes_nim)
add_dependencies(shapes_peers shapes_boehm shapes_shared shapes_manual)

set(workers ${PROJECT_BINARY_DIR}/bench/retention)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${workers})
add_executable(retention_boehm EXCLUDE_FROM_ALL boehm/retention.cpp)
target_link_libraries(retention_boehm PRIVATE shapes_workload peer_gc cyclegc_warnings)
build_go(${workers}/retention_go go/retention)
add_custom_target(retention_peers DEPENDS ${workers}/retention_go)
add_dependencies(retention_peers retention_boehm)
