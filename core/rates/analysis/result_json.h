#pragma once

#include "rates/analysis/assessment.h"
#include "rates/analysis/networks.h"
#include "rates/analysis/pooling.h"

#include <nlohmann/json_fwd.hpp>

namespace ramify {

/// Scripts rely on these keys, which docs/reference/output.md lists.
nlohmann::ordered_json toJson(const RatesResult& rates, const RatesRequest& request);
nlohmann::ordered_json toJson(const Assessment& assessment);
/// With a dataset, each network says why it does not suit that.
nlohmann::ordered_json toJson(const std::vector<NetworkEntry>& networks, const Dataset* dataset,
                              const SamplingSettings& sampling);

} // namespace ramify
