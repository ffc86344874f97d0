// Loaded through LD_PRELOAD, this keeps the kernels of any release to AVX2, which is what most laptops have.

#include <hwy/targets.h>

namespace {

[[maybe_unused]] const bool narrowed = [] {
    // Highway gives the better instruction sets the lower bits.
    hwy::DisableTargets(HWY_AVX2 - 1);
    return true;
}();

} // namespace
