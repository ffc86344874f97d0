ramify_library(analysis
    PUBLIC ramify_checks ramify_data ramify_inference ramify_likelihood ramify_neural ramify_summary
    PRIVATE ramify_encode ramify_io nlohmann_json::nlohmann_json)
