find_package(hwy REQUIRED)

ramify_benchmark(inputs ramify_sequence ramify_families ramify_io)
target_include_directories(inputs_bench PRIVATE "${PROJECT_SOURCE_DIR}/tests")

ramify_benchmark(window ramify_shell ramify_support)
target_sources(window_bench PRIVATE ../../ui/window_driver.cpp)
set_target_properties(window_bench PROPERTIES AUTOMOC ON)

add_library(avx2_only MODULE avx2_only.cpp)
set_target_properties(avx2_only PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/testbin")
target_link_libraries(avx2_only PRIVATE hwy::hwy)
