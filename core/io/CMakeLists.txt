find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(MAGIC_LIBRARY magic REQUIRED)
# libzip's CMake file needs its command-line tools, which Debian packages apart.
find_library(ZIP_LIBRARY zip REQUIRED)
ramify_library(io PUBLIC ramify_tree
    PRIVATE ICU::uc pugixml::pugixml ZLIB::ZLIB ${CSV_LIBRARY} ${DEFLATE_LIBRARY} ${MAGIC_LIBRARY} ${ZIP_LIBRARY})
target_compile_definitions(ramify_io PRIVATE ZLIB_CONST)
if(MINGW)
    # These libraries are static there, so what libmagic and libzip need comes after them.
    target_compile_definitions(ramify_io PUBLIC U_STATIC_IMPLEMENTATION ZIP_STATIC)
    find_library(REGEX_LIBRARY tre REQUIRED)
    target_link_libraries(ramify_io PRIVATE ${REGEX_LIBRARY} shlwapi z)
endif()
