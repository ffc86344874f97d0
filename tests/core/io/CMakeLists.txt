ramify_tests(io ramify_io)
