# The installation and its package. The program finds lib/ramify and share/ramify from its own place, so these folders
# are fixed, and the prefix can be moved.

install(TARGETS ramify DESTINATION bin)
install(DIRECTORY models resources/examples "${PROJECT_BINARY_DIR}/share/ramify/fonts" DESTINATION share/ramify)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/ramify)
install(DIRECTORY docs DESTINATION share/doc/ramify)
# Help > Manual reads these, in the build folder too.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/doc/ramify")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_BINARY_DIR}/share/doc/ramify/docs" SYMBOLIC)

if(RAMIFY_TRAINING)
    # A LibTorch outside the system's folders must still be found.
    set_target_properties(ramify_torch PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ramify-gpu-check DESTINATION bin COMPONENT training)
    install(TARGETS ramify_torch DESTINATION lib/ramify COMPONENT training)
    # The script finds the module's sources as it does in the checkout.
    install(PROGRAMS packaging/build-gpu-module DESTINATION share/ramify/packaging COMPONENT training)
    install(DIRECTORY core/rates/neural/torch DESTINATION share/ramify/core/rates/neural COMPONENT training)
endif()

set(CPACK_PACKAGE_NAME ramify)
set(CPACK_PACKAGE_CONTACT "The Ramify developers")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "speciation and extinction rates from dated trees and traits")
set(CPACK_PACKAGE_DESCRIPTION "A desktop application for evolutionary biologists, with a command line. It
estimates rates by likelihood and by neural networks, tests whether a trait
matters, and writes figures and a report for a paper.")
set(CPACK_STRIP_FILES ON)
set(CPACK_MONOLITHIC_INSTALL ON)
if(WIN32)
    include(cmake/InstallWindows.cmake)
else()
    include(cmake/InstallLinux.cmake)
endif()
include(CPack)
