# Install and package rules. Nothing that is installed names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS roost EXPORT roost INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# The folders below these hold what the modules share with each other.
file(GLOB headers CONFIGURE_DEPENDS m2/include/roost/*.h runtime/include/roost/*.h)
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/roost)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program roost_command roost-view)
    if(TARGET ${program})
        set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
        install(TARGETS ${program})
    endif()
endforeach()

install(EXPORT roost NAMESPACE roost:: FILE roostConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/roost)
# Releases never break a program, so any later one will do.
write_basic_package_version_file(package/roostConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/roostConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/roost)

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX}/)
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_static_libraries "")
if(ROOST_STATIC)
    foreach(library ${roost_system_libraries})
        string(APPEND pc_static_libraries " -l${library}")
    endforeach()
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/roost.pc.in package/roost.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/roost.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# MSVC looks for the import library under this name.
if(MINGW AND NOT ROOST_STATIC)
    install(FILES $<TARGET_LINKER_FILE:roost> DESTINATION ${CMAKE_INSTALL_LIBDIR} RENAME roost.lib)
endif()
set(ROOST_LICENSES "" CACHE PATH "A folder with the licences of the libraries that are linked in")
if(ROOST_LICENSES)
    install(DIRECTORY ${ROOST_LICENSES}/ DESTINATION ${CMAKE_INSTALL_DATADIR}/roost/licenses)
endif()

if(PROJECT_IS_TOP_LEVEL AND WIN32)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_STRIP_FILES ON)
    include(CPack)
elseif(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "Roost maintainers")
    set(CPACK_PACKAGE_DESCRIPTION "The library with its headers, the roost command and the viewer.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig on installation
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
    set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
        GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    include(CPack)
endif()
