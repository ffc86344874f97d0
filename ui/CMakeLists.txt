# Qt's headers take far longer to compile than the code that uses them, so each folder is compiled as one file.
set(CMAKE_UNITY_BUILD ON)
# The time of this code is spent inside Qt, so optimising it further would only lengthen the build.
add_compile_options($<$<CONFIG:Release>:-O1>)

ramify_subfolders()
