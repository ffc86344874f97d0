option(RAMIFY_FUZZ "Build the fuzz targets, which need Clang" OFF)
if(NOT RAMIFY_FUZZ)
    # They are still compiled and linted with the rest.
    add_library(fuzz_targets OBJECT tables_fuzz.cpp trees_fuzz.cpp)
    set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(fuzz_targets PRIVATE ramify_data)
    return()
endif()

# The readers are instrumented where they are built, so use a build folder of its own.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(library base tree io data)
    target_compile_options(ramify_${library} PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link -gline-tables-only -O1)
    target_compile_definitions(ramify_${library} PUBLIC _GLIBCXX_ASSERTIONS)
    target_link_options(ramify_${library} PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link)
endforeach()

foreach(name trees tables)
    add_executable(${name}_fuzz ${name}_fuzz.cpp)
    set_target_properties(${name}_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/testbin")
    target_link_libraries(${name}_fuzz PRIVATE ramify_data ${ZIP_LIBRARY})
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endforeach()
