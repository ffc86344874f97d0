find_package(hwy REQUIRED)
ramify_tests(likelihood ramify_data ramify_likelihood ramify_simulate Boost::headers hwy::hwy)
