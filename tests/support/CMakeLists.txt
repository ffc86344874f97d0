find_package(hwy REQUIRED)
ramify_library(support PUBLIC Qt6::Test ramify_base PRIVATE hwy::hwy)
set_source_files_properties(folders.cpp PROPERTIES
    COMPILE_DEFINITIONS "RAMIFY_TEST_DATA=\"${RAMIFY_TEST_DATA}\";RAMIFY_SOURCE=\"${PROJECT_SOURCE_DIR}\"")
