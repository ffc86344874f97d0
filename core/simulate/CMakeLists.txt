ramify_library(simulate PUBLIC ramify_model ramify_tree)
