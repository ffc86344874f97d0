find_package(ZLIB REQUIRED)
ramify_tests(io ramify_io ZLIB::ZLIB ${ZIP_LIBRARY})
