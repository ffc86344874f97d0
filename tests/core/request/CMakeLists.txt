ramify_tests(request ramify_request)
