find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
# libzip's CMake file needs its command-line tools, which Debian packages apart.
find_library(ZIP_LIBRARY zip REQUIRED)
ramify_library(io PUBLIC ramify_tree PRIVATE ICU::i18n ICU::uc pugixml::pugixml ZLIB::ZLIB ${CSV_LIBRARY} ${ZIP_LIBRARY})
