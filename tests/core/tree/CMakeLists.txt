ramify_tests(tree ramify_io)
