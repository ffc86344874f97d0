# The man page, the desktop's files, and the Debian package.

set(manPage "${PROJECT_BINARY_DIR}/ramify.1")
add_custom_command(OUTPUT "${manPage}" COMMAND ramify --man > "${manPage}" DEPENDS ramify)
add_custom_target(man ALL DEPENDS "${manPage}")

install(FILES "${manPage}" DESTINATION share/man/man1)
install(FILES packaging/ramify.desktop DESTINATION share/applications)
install(FILES packaging/ramify.xml DESTINATION share/mime/packages)
install(FILES resources/ramify.svg DESTINATION share/icons/hicolor/scalable/apps)
install(PROGRAMS packaging/slurm/ramify-array DESTINATION share/ramify/packaging/slurm)

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is opened while the program runs, and so is unknown to dpkg-shlibdeps. LibTorch alone would settle for the
# reference BLAS, which is far slower.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, libopenblas0, qt6-image-formats-plugins, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "hicolor-icon-theme, qt6-wayland, shared-mime-info")
