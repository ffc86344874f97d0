#pragma once

#include "command.h"
#include "report/report_folder.h"

namespace ramify {

void addOutOption(po::options_description& options);
/// Before the work: refuses an --out that is no folder, or that holds the results of another command.
void checkOutFolder(const Arguments& arguments);

/// If there is an --out, writes the document's tables, figures and report there, in the last tenth of the job.
void writeOut(const Arguments& arguments, const Job& job, const std::function<Document()>& makeDocument,
              const CompanionWriter& writeCompanions = {});

} // namespace ramify
