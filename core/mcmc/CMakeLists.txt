ramify_library(mcmc PUBLIC ramify_model ramify_sequence PRIVATE ramify_io)
