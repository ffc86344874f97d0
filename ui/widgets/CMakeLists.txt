ramify_library(widgets PUBLIC Qt6::Widgets ramify_project)
set_target_properties(ramify_widgets PROPERTIES AUTOMOC ON)
