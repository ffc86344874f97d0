# This folder also builds alone, with nothing but LibTorch: see docs/gpu.md.
cmake_minimum_required(VERSION 3.18)
project(RamifyTorch LANGUAGES C CXX)

find_package(Torch REQUIRED)

add_library(ramify_torch SHARED module.cpp)
target_link_libraries(ramify_torch PRIVATE torch ${CMAKE_DL_LIBS})
target_compile_options(ramify_torch PRIVATE -O2)

# The headers of recent versions of LibTorch need C++20, under which clang rejects those of version 1.
set(standard 20)
if(Torch_VERSION VERSION_LESS 2)
    set(standard 17)
endif()
set_target_properties(ramify_torch PROPERTIES
    CXX_STANDARD ${standard}
    UNITY_BUILD OFF
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/ramify")
