find_package(QCustomPlotQt6 REQUIRED)

ramify_library(figures PUBLIC Qt6::Gui ramify_request PRIVATE QCustomPlotQt6::QCustomPlotQt6)
