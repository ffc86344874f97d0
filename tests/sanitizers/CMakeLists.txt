add_library(visible_threads OBJECT visible_threads.cpp)
target_link_libraries(visible_threads PRIVATE Qt6::Core ramify_base)
target_link_options(visible_threads INTERFACE
    LINKER:--wrap=_ZN6ramify11parallelForEmRKNS_3JobERKSt8functionIFvmEE
    LINKER:--wrap=_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL target_link_libraries ui_tests PRIVATE visible_threads)
endif()
