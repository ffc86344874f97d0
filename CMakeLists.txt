cmake_minimum_required(VERSION 3.25)
project(Ramify VERSION 0.2.0 LANGUAGES C CXX)

option(RAMIFY_WERROR "Treat compiler warnings as errors" OFF)
option(RAMIFY_TRAINING "Build the module that trains networks, which needs LibTorch" ON)
set(RAMIFY_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data"
    CACHE PATH "Reference data for the tests; those that need it are skipped where it is absent")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: stopping is better than a wrong number.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-Wall -Wextra $<$<BOOL:${RAMIFY_WERROR}>:-Werror>)

find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS PrintSupport Test Widgets)
find_package(TBB REQUIRED)

include(cmake/Targets.cmake)
enable_testing()

# The build folder is laid out like an installation, so the program finds its data the same way in both.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/ramify")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/models" "${PROJECT_BINARY_DIR}/share/ramify/models" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/resources/examples" "${PROJECT_BINARY_DIR}/share/ramify/examples" SYMBOLIC)
# Figures are laid out in this font, so it comes with the program.
find_path(RAMIFY_FONTS DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu NO_CMAKE_FIND_ROOT_PATH REQUIRED)
foreach(face Sans Sans-Bold Sans-Oblique Sans-BoldOblique SansMono)
    file(COPY "${RAMIFY_FONTS}/DejaVu${face}.ttf" DESTINATION "${PROJECT_BINARY_DIR}/share/ramify/fonts")
endforeach()

ramify_subfolders()
include(cmake/Install.cmake)
