#include "base/results_folder.h"

#include "base/error.h"
#include "base/files.h"

#include <algorithm>

namespace ramify {
namespace {

/// Each line has a file's name, a tab and its checksum.
constexpr const char* resultListName = ".ramify-files";
constexpr const char* resultCommandName = ".ramify-command";

std::string commandOf(const std::filesystem::path& folder) {
    std::string command;
    std::ifstream(folder / resultCommandName) >> command;
    return command;
}

} // namespace

ResultsFolder::ResultsFolder(std::filesystem::path folder, Claim claim)
    : m_folder(std::move(folder)), m_claim(std::move(claim)), m_lock(m_folder) {
    const Listing own = ownFiles();
    if (const std::string other = commandOf(m_folder); !own.empty() && other != m_claim.command) {
        throw InputError({m_folder.string()}, "holds the results of {}, which {} would replace. Choose another folder.",
                         other.empty() ? "another analysis" : "ramify " + other, m_claim.command);
    }
    for (const std::string& name : m_claim.names) {
        refuseIfKept(name, own);
        if (own.contains(name)) {
            const AtomicFile trial(m_folder / name);
        }
    }
}

ResultsFolder::Listing ResultsFolder::ownFiles() const {
    Listing listed;
    std::ifstream list(m_folder / resultListName);
    for (std::string line; std::getline(list, line);) {
        const std::size_t tab = line.find('\t');
        listed.emplace(line.substr(0, tab), tab == std::string::npos ? "" : line.substr(tab + 1));
    }
    // Version 0.1.0 listed no checksums, and left out the sample and the fits of an inference.
    if (!listed.empty() && listed.begin()->second.empty() && commandOf(m_folder) == "infer") {
        for (const char* name : {"sample.trees", "saved.fit", "start.fit"}) {
            if (std::ranges::count(m_claim.names, name) > 0) {
                listed.emplace(name, "");
            }
        }
    }
    Listing own;
    for (const auto& [name, checksum] : listed) {
        if (std::error_code absent; own.contains(name) || !isPlainFileName(name) ||
                                    !std::filesystem::is_regular_file(m_folder / name, absent)) {
            continue;
        }
        if (const std::string found = checksumOf(readBytes(m_folder / name)); checksum.empty() || checksum == found) {
            own.emplace(name, found);
        }
    }
    return own;
}

bool ResultsFolder::holds(const std::string& name) const {
    return ownFiles().contains(name);
}

bool ResultsFolder::isInput(const std::string& name) const {
    return std::ranges::any_of(m_claim.inputs, [&](const auto& input) { return sameFile(input, m_folder / name); });
}

void ResultsFolder::refuseIfKept(const std::string& name, const Listing& own) const {
    const std::filesystem::path file = m_folder / name;
    if (isInput(name)) {
        throw InputError({file.string()}, "is an input, and a result would replace it. Choose another folder.");
    }
    if (std::error_code absent; !own.contains(name) && name != m_claim.copied && exists(symlink_status(file, absent))) {
        throw InputError(
            {file.string()},
            "is not as Ramify wrote it, and a result would replace it. Move it, or choose another folder.");
    }
}

void ResultsFolder::write(const std::string& name, std::string_view bytes) {
    NewFile& added = m_new.try_emplace(name, m_folder / name).first->second;
    added.file.write(bytes);
    added.checksum.add(bytes);
}

void ResultsFolder::commit() {
    const Listing own = ownFiles();
    // The list has both the earlier and the new files, so that either is known for Ramify's after a power cut.
    Listing listing = own;
    for (auto& [name, added] : m_new) {
        refuseIfKept(name, own);
        added.file.finish();
        listing.emplace(name, added.checksum.text());
    }
    std::string list;
    for (const auto& [name, checksum] : listing) {
        list += fmt::format("{}\t{}\n", name, checksum);
    }
    writeFile(m_folder / resultCommandName, m_claim.command + '\n');
    writeFile(m_folder / resultListName, list);
    // The new files are whole on disk. The outdated ones go first, so that a killed run leaves none beside them.
    for (const auto& entry : own) {
        if (std::error_code stays; !m_new.contains(entry.first) && !isInput(entry.first)) {
            std::filesystem::remove(m_folder / entry.first, stays);
        }
    }
    for (auto& entry : m_new) {
        entry.second.file.commit();
    }
    m_new.clear();
}

} // namespace ramify
