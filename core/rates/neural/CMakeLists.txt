find_package(ZLIB REQUIRED)

add_subdirectory(encode)

ramify_library(neural
    PUBLIC ramify_encode ramify_model
    PRIVATE ramify_families ramify_io Eigen3::Eigen nlohmann_json::nlohmann_json ZLIB::ZLIB ${CMAKE_DL_LIBS})
if(RAMIFY_TRAINING)
    add_subdirectory(torch)
    add_dependencies(ramify_neural ramify_torch)
endif()
set_source_files_properties(backend.cpp PROPERTIES COMPILE_OPTIONS -O3)
