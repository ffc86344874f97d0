// This network module is plain C. It claims a GPU whose memory is full, and leaves the CPU to the real module.

#include "door.h"

#include <dlfcn.h>
#include <stddef.h>

static const struct RamifyModule* real;
static const char* const full = "CUDA out of memory";

static int32_t hasCuda(void) {
    return 1;
}

/// A network on the GPU is null. Making it succeeds, since its weights are small.
static const char* create(const struct RamifyLayout* layout, const struct RamifyArray* weights, int32_t count,
                          int32_t cuda, void** network) {
    return cuda ? NULL : real->create(layout, weights, count, 0, network);
}

static const char* predict(const void* network, const struct RamifyBatch* batch, float* trees, float* branches,
                           float* representation) {
    return network ? real->predict(network, batch, trees, branches, representation) : full;
}

static const char* train(void* network, const struct RamifyBatch* batch, int64_t step, double learningRate,
                         int32_t rescale, double* loss) {
    return network ? real->train(network, batch, step, learningRate, rescale, loss) : full;
}

const struct RamifyModule* ramifyModule(void) {
    static struct RamifyModule door;
    const struct RamifyModule* (*open)(void) = NULL;
    *(void**)&open = dlsym(dlopen(REAL_MODULE, RTLD_NOW), "ramifyModule");
    real = open();
    door = *real;
    door.hasCuda = hasCuda;
    door.create = create;
    door.predict = predict;
    door.train = train;
    return &door;
}
