# The libraries that Windows lacks, and the installer and the zip. packaging/windows/build runs this.

set(libraries "$ENV{RAMIFY_WINDOWS_PREFIX}")
set(windowsFiles "${PROJECT_SOURCE_DIR}/packaging/windows")
install(TARGETS ramify-window DESTINATION bin)

# Each of these is stripped as it is installed, which CPack does only for the project's own targets.
function(ramify_install_library file folder)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH "${file}" file)
    install(FILES "${file}" DESTINATION "${folder}" RENAME "${name}")
    install(CODE "execute_process(COMMAND ${CMAKE_STRIP} \"\${CMAKE_INSTALL_PREFIX}/${folder}/${name}\")")
endfunction()
foreach(name libstdc++-6 libgcc_s_seh-1 libwinpthread-1 zlib1)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${name}.dll
        OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
    ramify_install_library("${file}" bin)
endforeach()
foreach(name Qt6Core Qt6Gui Qt6Widgets Qt6PrintSupport libQCustomPlotQt6 libtbb12)
    ramify_install_library("${libraries}/bin/${name}.dll" bin)
endforeach()
ramify_install_library("${libraries}/plugins/platforms/qwindows.dll" bin/platforms)
ramify_install_library("${libraries}/plugins/imageformats/qtiff.dll" bin/imageformats)
install(FILES "${windowsFiles}/qt.conf" DESTINATION bin)
install(DIRECTORY "${libraries}/licences" DESTINATION share/doc/ramify)
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION share/doc/ramify/licences RENAME dejavu.txt)

set(CPACK_GENERATOR NSIS ZIP)
set(CPACK_PACKAGE_FILE_NAME "ramify-${PROJECT_VERSION}-windows")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_NSIS_MUI_ICON "${windowsFiles}/ramify.ico")
# CPack's own script asks for an administrator, so it is given the one in this folder.
set(CPACK_MODULE_PATH "${windowsFiles}")
