#pragma once

#include "analysis/assessment.h"
#include "report/document.h"

namespace ramify {

Document assessmentDocument(const Assessment& assessment);

} // namespace ramify
