#pragma once

#include "analysis/batch.h"
#include "report/document.h"

namespace ramify {

Document batchDocument(const std::vector<TreeEstimate>& batch);

} // namespace ramify
