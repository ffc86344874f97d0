find_package(hwy REQUIRED)
ramify_library(process PUBLIC ramify_model PRIVATE Eigen3::Eigen hwy::hwy)
# Old instruction sets would only add to the build, and vectors of unknown size cannot be kept in arrays.
target_compile_definitions(ramify_process PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Highway includes these files once for each instruction set, and their small fixed loops must be unrolled.
set_source_files_properties(kernel.cpp class_kernel.cpp diversity_kernel.cpp time_kernel.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
set_source_files_properties(simulator.cpp diffusion.cpp neutral_trait.cpp PROPERTIES COMPILE_OPTIONS -O3)
