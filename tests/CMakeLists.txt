if(WIN32)
    # The other tests and the benchmarks drive Unix processes and terminals.
    add_subdirectory(support)
    add_subdirectory(core)
else()
    ramify_subfolders()
endif()
