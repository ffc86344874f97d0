ramify_library(analysis
    PUBLIC ramify_data ramify_families ramify_fitting ramify_neural PRIVATE nlohmann_json::nlohmann_json)
