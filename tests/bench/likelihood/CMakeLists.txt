ramify_benchmark(fitting ramify_analysis fmt::fmt)
ramify_benchmark(scaling ramify_fitting ramify_families fmt::fmt)
ramify_benchmark(verdict ramify_analysis ramify_families fmt::fmt)
ramify_benchmark(tree_alone ramify_analysis fmt::fmt)
