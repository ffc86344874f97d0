find_library(NETTLE_LIBRARY nettle REQUIRED)
ramify_library(base PUBLIC fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE TBB::tbb ${NETTLE_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(ramify_base PRIVATE RAMIFY_VERSION="${PROJECT_VERSION}")
if(WIN32)
    target_sources(ramify_base PRIVATE platform/windows.cpp)
    # The macros of windows.h must not reach the other files.
    set_source_files_properties(platform/windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # Every program needs the manifest, which makes its arguments and file names UTF-8.
    enable_language(RC)
    add_library(ramify_manifest OBJECT "${PROJECT_SOURCE_DIR}/packaging/windows/ramify.rc")
    target_include_directories(ramify_manifest PRIVATE "${PROJECT_SOURCE_DIR}/packaging/windows")
    target_link_libraries(ramify_base INTERFACE $<TARGET_OBJECTS:ramify_manifest>)
    add_dependencies(ramify_base ramify_manifest)
    # packaging/windows/libraries makes these, and says why.
    find_library(MATH_LIBRARY ucrtmath REQUIRED)
    find_path(PATH_HEADER_FOLDER bits/fs_path.h REQUIRED)
    target_link_libraries(ramify_base PRIVATE ${MATH_LIBRARY})
    target_include_directories(ramify_base SYSTEM PUBLIC "${PATH_HEADER_FOLDER}")
else()
    target_sources(ramify_base PRIVATE platform/unix.cpp)
endif()
