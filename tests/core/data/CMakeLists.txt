ramify_tests(data ramify_data ${ZIP_LIBRARY})
