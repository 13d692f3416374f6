# `cmake --install` and `cpack`. Every path in what is installed is relative, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/billow)
set(libraries billow)
if(TARGET billow_shared)
  list(APPEND libraries billow_shared)
endif()
install(TARGETS ${libraries} EXPORT billow INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/billow TYPE INCLUDE)
install(EXPORT billow NAMESPACE billow:: FILE billow-targets.cmake DESTINATION ${package_folder})

write_basic_package_version_file(${PROJECT_BINARY_DIR}/billow-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/billow-config.cmake ${PROJECT_BINARY_DIR}/billow-config-version.cmake
  DESTINATION ${package_folder})

# A linker takes the shared library where both lie side by side, so the static one has its own file.
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" pc_libdir ${pc_libdir})
set(system_libraries "")
if(UNIX)
  set(system_libraries -lm ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
  list(TRANSFORM system_libraries PREPEND -l REGEX "^[^-]")
  list(JOIN system_libraries " " system_libraries)
endif()

function(billow_install_pkg_config name pc_libs pc_private_libs)
  configure_file(cmake/billow.pc.in ${name}.pc.in @ONLY)
  file(GENERATE OUTPUT ${name}.pc INPUT ${PROJECT_BINARY_DIR}/${name}.pc.in)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
billow_install_pkg_config(billow "-L\${libdir} -lbillow" "${system_libraries}")
billow_install_pkg_config(billow-static
  "\${libdir}/$<TARGET_FILE_NAME:billow> ${system_libraries}" "")

# Builds what is installed, and no test.
add_custom_target(billow_installed)
add_dependencies(billow_installed ${libraries})
if(TARGET billow_program)
  add_dependencies(billow_installed billow_program)
  install(TARGETS billow_program)
endif()
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# A game that installs billow with its own files has its own package.
if(NOT billow_is_top_level)
  return()
endif()
set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  find_program(BILLOW_SHLIBDEPS dpkg-shlibdeps)
  if(BILLOW_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
endif()
set(CPACK_PACKAGE_FILE_NAME billow-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VENDOR billow)
set(CPACK_PACKAGE_CONTACT billow CACHE STRING "The maintainer that a .deb names")
set(CPACK_PACKAGE_DESCRIPTION "The C library, static and shared, with its headers and tools.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are opened by name when they are first needed, so no tool can see that they are used.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, libglfw3, libassimp5, fonts-dejavu-core")
include(CPack)
