ramify_library(shell PUBLIC ramify_pages ramify_storage)
qt_add_resources(ramify_shell shell BASE "${PROJECT_SOURCE_DIR}/resources"
    PREFIX / FILES "${PROJECT_SOURCE_DIR}/resources/window.qss" "${PROJECT_SOURCE_DIR}/resources/ramify.png")
