# The install rules: the library, its headers, and what find_package and pkg-config read.
include(CMakePackageConfigHelpers)

install(TARGETS cyclegc EXPORT cyclegc)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cyclegc TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cyclegc)
install(FILES ${PROJECT_SOURCE_DIR}/src/diagnostics/gdb/cyclegc_printers.py
  DESTINATION ${CMAKE_INSTALL_DATADIR}/cyclegc)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cyclegc)
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/cyclegcConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(EXPORT cyclegc FILE cyclegcTargets.cmake NAMESPACE cyclegc:: DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cyclegcConfig.cmake ${version_file}
  DESTINATION ${package_dir})

# Its paths are relative to the file itself, so that an installed copy can be moved.
file(RELATIVE_PATH pc_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_definitions "$<TARGET_PROPERTY:cyclegc,INTERFACE_COMPILE_DEFINITIONS>")
set(pc_cflags "$<$<BOOL:${pc_definitions}>:-D$<JOIN:${pc_definitions}, -D>>")
set(pc_runtime "$<$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>:-l$<JOIN:${cxx_runtime}, -l> ${thread_flag}>")
if(CYCLEGC_HAS_REFLECTION)
  set(pc_reflection -freflection)
endif()
# C++ has its own module, because a C compiler rejects -std=c++26.
foreach(module cyclegc cyclegc-cxx)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${module}.pc.in ${module}.pc.in @ONLY)
  set(pc_file ${CMAKE_CURRENT_BINARY_DIR}/pkgconfig/$<CONFIG>/${module}.pc)
  file(GENERATE OUTPUT ${pc_file} INPUT ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc.in)
  install(FILES ${pc_file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
