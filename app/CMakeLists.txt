file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ramify ${sources})
target_link_libraries(ramify
    PRIVATE ramify_shell Boost::program_options
        nlohmann_json::nlohmann_json)

add_executable(ramify-gpu-check gpu_check/main.cpp)
target_link_libraries(ramify-gpu-check PRIVATE ramify_analysis)
