# FBX goes through assimp. Only its headers are used here: the program opens the library by name
# when a file needs it.
option(BILLOW_ASSIMP "Read FBX, where assimp is installed" ON)
if(BILLOW_ASSIMP AND UNIX)
  pkg_check_modules(assimp QUIET assimp>=5.1)
endif()
if(BILLOW_ASSIMP AND assimp_FOUND)
  file(GLOB assimp_sonames RELATIVE ${assimp_LIBDIR}
    ${assimp_LIBDIR}/libassimp.so.[0-9] ${assimp_LIBDIR}/libassimp.[0-9].dylib)
endif()

file(GLOB fbx_sources CONFIGURE_DEPENDS src/formats/fbx_*.c)
if(assimp_sonames)
  list(GET assimp_sonames -1 assimp_soname)
  list(FILTER fbx_sources EXCLUDE REGEX "/fbx_absent\\.c$")
  target_include_directories(billow_tools SYSTEM PRIVATE ${assimp_INCLUDE_DIRS})
  target_link_libraries(billow_tools PUBLIC ${CMAKE_DL_LIBS})
  set_source_files_properties(src/formats/fbx_read.c PROPERTIES
    COMPILE_DEFINITIONS BILLOW_ASSIMP_LIBRARY="${assimp_soname}")
else()
  list(FILTER fbx_sources INCLUDE REGEX "/fbx_absent\\.c$")
endif()
target_sources(billow_tools PRIVATE ${fbx_sources})
