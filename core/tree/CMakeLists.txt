ramify_library(tree PUBLIC ramify_base)
