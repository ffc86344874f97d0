ramify_benchmark(reading ramify_data)
