ramify_library(base PUBLIC fmt::fmt PRIVATE TBB::tbb)
target_compile_definitions(ramify_base PRIVATE RAMIFY_VERSION="${PROJECT_VERSION}")
