#pragma once

// This is all that passes between Ramify and a network module. It is plain C, so the two may be built by different
// compilers. No exception crosses it, and neither side frees the other's memory.

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// This rises with every change to this file, or to what forward.h computes.
#define RAMIFY_DOOR_VERSION 1

/// The members are those of Layout in layout.h.
struct RamifyLayout {
    int32_t trunk, head, channels, width, extras, standardise, targets, branches;
};

/// The members are those of Batch in backend.h, and `rows` is the number of nodes. `pulls` may be null.
struct RamifyBatch {
    int64_t trees, rows;
    const float *trunk, *extras, *targets, *branchTargets, *pulls;
    const int64_t *segments, *parents;
};

/// The values are row-major.
struct RamifyArray {
    const char* name;
    int32_t rank;
    const int64_t* shape;
    const float* values;
};

/// A function that returns text returns null if it succeeded. Otherwise the text is the reason, and lasts until the
/// thread's next call. Only `predict` and `loss` may be called on one network from several threads at once.
struct RamifyModule {
    int32_t version;
    int32_t (*hasCuda)(void);
    const char* (*create)(const struct RamifyLayout* layout, const struct RamifyArray* weights, int32_t count,
                          int32_t cuda, void** network);
    void (*destroy)(void* network);
    const char* (*predict)(const void* network, const struct RamifyBatch* batch, float* trees, float* branches,
                           float* representation);
    const char* (*loss)(const void* network, const struct RamifyBatch* batch, double* loss);
    const char* (*train)(void* network, const struct RamifyBatch* batch, int64_t step, double learningRate,
                         int32_t rescale, double* loss);
    /// Hands each weight to `take`, and with `optimiser` each of the optimiser's arrays too.
    const char* (*save)(const void* network, int32_t optimiser, void (*take)(void* to, const struct RamifyArray* array),
                        void* to);
    const char* (*restore)(void* network, const struct RamifyArray* arrays, int32_t count);
};

/// A module exports this one function. In every version, the first member of its result is the version.
const struct RamifyModule* ramifyModule(void);

#ifdef __cplusplus
}
#endif
