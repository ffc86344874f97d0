ramify_benchmark(tree_view ramify_figures ramify_simulate fmt::fmt)
