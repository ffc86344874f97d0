#pragma once

#include "analysis/batch.h"
#include "report/document.h"

namespace ramify {

Document batchDocument(const std::vector<BatchEntry>& batch);

Document traitsDocument(const TraitBatch& batch);

} // namespace ramify
