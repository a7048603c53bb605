# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The Python and Node packages install only this component, into their own folders.
install(TARGETS covary LIBRARY DESTINATION . COMPONENT binding EXCLUDE_FROM_ALL)
install(FILES NOTICES DESTINATION . COMPONENT binding EXCLUDE_FROM_ALL)

install(TARGETS covary LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS covary_static EXPORT covary-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES extension/include/covary.h TYPE INCLUDE)
install(FILES LICENSE NOTICES TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/covary)
write_basic_package_version_file(covary-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT covary-targets NAMESPACE covary:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/covary-config.cmake
              ${PROJECT_BINARY_DIR}/covary-config-version.cmake DESTINATION ${package_folder})

# Its paths are relative, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN cxx_runtime " -l" cxx_runtime_flags)
configure_file(${CMAKE_CURRENT_LIST_DIR}/covary.pc.in covary.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/covary.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The covary authors")
set(CPACK_PACKAGE_DESCRIPTION "A loadable extension, a static library and a C header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "sqlite3 (>= 3.38), libsqlite3-dev")
include(CPack)
