file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ramify ${sources})
target_link_libraries(ramify PRIVATE ramify_data ramify_likelihood ramify_neural Boost::program_options nlohmann_json::nlohmann_json)
