ramify_tests(base ramify_base)
