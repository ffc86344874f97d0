#include "out_folder.h"

#include "base/error.h"
#include "base/files.h"
#include "shell/application.h"
#include "terminal.h"

#include <fmt/core.h>

namespace ramify {
namespace {

/// Holds the name of the command that wrote the folder's report.
constexpr const char* folderOwnerName = ".ramify-command";

} // namespace

void addOutOption(po::options_description& options) {
    options.add_options()("out", textValue("DIR"), "write the tables, figures and report here");
}

void checkOutFolder(const Arguments& arguments) {
    if (!arguments.has("out")) {
        return;
    }
    const std::filesystem::path folder = arguments.get<std::string>("out");
    if (std::error_code unreadable; folder.empty() || std::filesystem::is_regular_file(folder, unreadable)) {
        throw UsageError(fmt::format("--out takes a folder, and '{}' is not one", folder.string()));
    }
    std::string owner;
    std::ifstream(folder / folderOwnerName) >> owner;
    // A shard writes no report, and so replaces none.
    if (holdsReport(folder) && owner != arguments.command() && !arguments.has("shard")) {
        throw InputError({folder.string()},
                         fmt::format("holds the results of {}, which {} would replace. Give --out another folder.",
                                     owner.empty() ? "another analysis" : "ramify " + owner, arguments.command()));
    }
}

void writeOut(const Arguments& arguments, const Job& job, const std::function<Document()>& makeDocument,
              const CompanionWriter& writeCompanions) {
    if (arguments.has("out")) {
        const std::filesystem::path folder = arguments.get<std::string>("out");
        writeFile(folder / folderOwnerName, arguments.command() + '\n');
        const Offscreen offscreen;
        writeReportFolder(makeDocument(), folder, job.part(0.9, 1, "Writing the report"), writeCompanions);
        printAside("Report", (folder / "report.html").string());
    }
}

} // namespace ramify
