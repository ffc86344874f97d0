ramify_tests(app)
add_dependencies(app_tests ramify)
