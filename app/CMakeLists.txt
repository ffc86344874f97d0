file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ramify ${sources})
target_link_libraries(ramify PRIVATE ramify_base ramify_data Boost::program_options nlohmann_json::nlohmann_json)
