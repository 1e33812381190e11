# What `cmake --install` and CPack deliver. No installed file names the prefix, so the tree can be moved.
if(NOT PROJECT_IS_TOP_LEVEL)
  # A project that fetches this one builds only the layers that the library needs.
  set_property(DIRECTORY src PROPERTY EXCLUDE_FROM_ALL ON)
endif()
option(WARPBROT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT WARPBROT_INSTALL)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS warpbrot_library EXPORT warpbrot INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/warpbrot TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpbrot)
install(EXPORT warpbrot NAMESPACE warpbrot:: FILE warpbrot-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(warpbrot-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES tools/cmake/warpbrot-config.cmake ${PROJECT_BINARY_DIR}/warpbrot-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/cmake/warpbrot.pc.in warpbrot.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/warpbrot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET warpbrot_jni)
  install(TARGETS warpbrot_jni)
  install_jar(warpbrot_jar DESTINATION ${CMAKE_INSTALL_DATADIR}/java)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(TARGETS warpbrot)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples images TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES tools/completion/warpbrot.bash RENAME warpbrot
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES tools/completion/warpbrot.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
foreach(folder site-functions vendor-completions)  # under /usr, Debian's zsh reads only the second
  install(FILES tools/completion/warpbrot.zsh RENAME _warpbrot DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME warpbrot-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Warpbrot maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The warpbrot program, its C library and header, and shell completion.
A GPU is optional, and needs only NVIDIA's driver.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see the libraries that are loaded when needed.
set(codec_packages "")
foreach(file IN LISTS WARPBROT_CODEC_FILES)
  file(REAL_PATH ${file} file)
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  list(APPEND codec_packages ${owner})
endforeach()
if(WARPBROT_HAS_WINDOW)
  list(APPEND codec_packages libfontconfig1)  # which brings a font
endif()
list(JOIN codec_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # also runs ldconfig on installation
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_SOURCE_IGNORE_FILES /\\\\.git ^${PROJECT_SOURCE_DIR}/build _cache/ __pycache__)
include(CPack)
