ramify_library(analysis
    PUBLIC ramify_checks ramify_data ramify_likelihood ramify_neural
    PRIVATE ramify_encode ramify_io nlohmann_json::nlohmann_json)
