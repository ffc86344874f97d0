ramify_library(project PUBLIC ramify_report PRIVATE ramify_io)
set_target_properties(ramify_project PROPERTIES AUTOMOC ON)
