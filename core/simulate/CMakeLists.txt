ramify_library(simulate PUBLIC ramify_model ramify_tree)
set_source_files_properties(simulator.cpp PROPERTIES COMPILE_OPTIONS -O3)
