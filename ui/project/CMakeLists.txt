ramify_library(project PUBLIC ramify_report)
set_target_properties(ramify_project PROPERTIES AUTOMOC ON)
