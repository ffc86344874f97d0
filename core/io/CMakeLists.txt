find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
ramify_library(io PUBLIC ramify_tree PRIVATE ICU::i18n ICU::uc ZLIB::ZLIB ${CSV_LIBRARY})
