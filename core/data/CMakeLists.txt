ramify_library(data PUBLIC ramify_io)
