# ramify_library(NAME [PUBLIC ...] [PRIVATE ...]) makes the static library ramify_NAME from this folder's sources.
#
# Headers are included by their path below core/ or ui/, through a link that only this target's dependants see. So
# including a header of a folder that is not linked fails to compile, which keeps the dependencies pointing one way.
function(ramify_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    set(includeRoot "${PROJECT_BINARY_DIR}/include/${name}")
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    string(REGEX REPLACE "^(core|ui|tests)/" "" folder "${folder}")
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY "${includeRoot}/${parent}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${includeRoot}/${folder}" SYMBOLIC)
    add_library(ramify_${name} STATIC ${sources})
    target_include_directories(ramify_${name} PUBLIC "${includeRoot}")
    target_link_libraries(ramify_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# ramify_tests(NAME LIBRARY...) makes the program NAME_tests from this folder's sources. Each STEM_test.cpp holds one
# Qt Test class, registered with RAMIFY_TEST, and becomes the CTest test NAME/STEM, unless `testsLeftOut` lists it.
function(ramify_tests name)
    file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
    list(REMOVE_ITEM sources "" ${testsLeftOut})
    add_executable(${name}_tests ${sources})
    set_target_properties(${name}_tests PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/testbin")
    target_link_libraries(${name}_tests PRIVATE ramify_support ${ARGN})
    foreach(source IN LISTS sources)
        if(source MATCHES "([a-z0-9_]+)_test\\.cpp$")
            add_test(NAME ${name}/${CMAKE_MATCH_1} COMMAND ${name}_tests ${CMAKE_MATCH_1})
        endif()
    endforeach()
endfunction()

# ramify_benchmark(NAME LIBRARY...) makes the program NAME_bench from NAME_bench.cpp. It is never run as a test.
function(ramify_benchmark name)
    add_executable(${name}_bench ${name}_bench.cpp)
    set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/testbin")
    target_link_libraries(${name}_bench PRIVATE ${ARGN})
endfunction()

# Adds every folder below this one that has a CMakeLists.txt.
function(ramify_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()
