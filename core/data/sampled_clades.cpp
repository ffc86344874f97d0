#include "data/sampled_clades.h"
#include "base/wording.h"
#include "data/tip_names.h"
#include "io/remedies.h"
#include "io/table_file.h"
#include "io/words.h"
#include "io/zip_archive.h"

#include <algorithm>

namespace ramify {
namespace {

class CladeFinder {
public:
    CladeFinder(const DatedTree& tree, const std::vector<std::string>& labels)
        : m_tree(tree), m_tips(labels), m_groupOf(tree.nodeCount(), -1) {}

    void addSpanned(const CladeFraction& clade) {
        NodeId crown = noNode;
        for (const std::string& name : clade.tips) {
            NodeId node = m_tips.find(name);
            if (node == noNode) {
                throw InputError(say("the sampling by clade{} names {}, which is not a tip of the tree.",
                                     remedy::cladeSampling, excerpt(name)));
            }
            for (crown = crown == noNode ? node : crown; crown != node;) {
                NodeId& younger = crown < node ? crown : node;
                younger = m_tree.parent(younger);
            }
        }
        if (crown == noNode || crown == m_tree.root()) {
            throw InputError(
                say("the smallest clade that holds {} is the whole tree. Give its fraction as the sampling{}.",
                    listed(clade.tips), remedy::sampling));
        }
        m_found.clades.push_back({crown, clade.fraction});
    }

    void read(const std::filesystem::path& path) {
        const FileBytes file = loadBytes(path, {});
        m_found.inputs = {file.input};
        const Table table = tableOf(path.string(), file.bytes);
        const auto isData = [&](const TableRow& row) {
            return cellNumber(row.cells.back()) || m_tips.find(row.cells[0]) != noNode;
        };
        for (auto row = std::ranges::find_if(table.rows, isData); row != table.rows.end(); ++row) {
            readRow(*row, {table.file, row->line});
        }
        if (m_found.clades.empty() && m_groups.empty()) {
            throw InputError(
                {table.file},
                "gives no sampling for any tip of the tree. Each row needs a species, its clade's name and the "
                "clade's fraction, as in BAMM, or two tips that span a clade and its fraction.");
        }
        std::vector<std::string> groups(m_groups.size());
        std::ranges::transform(m_groups, groups.begin(), &Group::name);
        std::erase_if(groups, [](const std::string& name) { return nameKey(name).find(' ') == std::string::npos; });
        if (const std::vector<NameSuggestion> slips = findNearMisses(groups, m_tips.labels()).all(); !slips.empty()) {
            throw InputError(
                {table.file},
                "{} is not a tip of the tree, but is very like {}. Correct it, or give the clade another name.",
                excerpt(slips[0].tableName), excerpt(slips[0].tip));
        }
        if (!m_absent.empty()) {
            m_found.notes.push_back(say("The file of sampling by clade names {} not in the tree: {}.",
                                        counted(m_absent.size(), "species that is", "species that are"),
                                        listed(m_absent)));
        }
        addGroups();
    }

    Sampling finish() && {
        std::vector<SampledClade>& clades = m_found.clades;
        std::ranges::sort(clades, {}, &SampledClade::crown);
        std::vector<NodeId> holders(m_tree.nodeCount(), noNode);
        auto clade = clades.rbegin();
        for (NodeId node = m_tree.root() - 1; node >= 0; --node) {
            for (holders[node] = holders[m_tree.parent(node)]; clade != clades.rend() && clade->crown == node;
                 ++clade) {
                if (const NodeId holder = std::exchange(holders[node], node); holder != noNode) {
                    const CladeNames names(m_tree);
                    throw InputError(
                        say("clades with their own sampling{} must not overlap, but {} {}. Give each tip one fraction.",
                            remedy::cladeSampling, cladeInWords(names.spanning(node)),
                            holder == node ? "is given twice" : "lies within " + cladeInWords(names.spanning(holder))));
                }
            }
        }
        return std::move(m_found);
    }

private:
    struct Group {
        std::string name;
        double fraction = 1;
        int pieces = 0;
    };

    static Table tableOf(const std::string& name, const std::string& bytes) {
        if (isZipArchive(bytes)) {
            return readTables(name, bytes, {}).front();
        }
        const TextFile text = decodeText(name, bytes);
        return parseDelimited(text, findSeparator(text), {});
    }

    void readRow(const TableRow& row, const Location& where) {
        std::vector<std::string> words = row.cells;
        const double fraction = cellNumber(words.back()).value_or(0);
        if (!(fraction > 0 && fraction <= 1)) {
            throw InputError(where, "'{}' is not a sampling fraction, which is above 0 and at most 1.",
                             excerpt(words.back()));
        }
        words.pop_back();
        std::erase(words, "");
        if (words.empty()) {
            if (!m_found.fractions.empty()) {
                throw InputError(where, "the fraction has no species or clade before it.");
            }
            m_found.fractions = {fraction};
            return;
        }
        const bool spans = words.size() == 2 && m_tips.find(words[1]) != noNode;
        if (spans && m_tips.find(words[0]) != noNode) {
            addSpanned({words, fraction});
            return;
        }
        const std::string group = words.size() == 1 ? row.cells.back() : words.back();
        words.resize(std::max<std::size_t>(1, words.size() - 1));
        const std::string species = fmt::to_string(fmt::join(words, " "));
        const NodeId tip = m_tips.find(species);
        if (spans && tip == noNode) {
            throw InputError(where, "{} is not a tip of the tree.", excerpt(species));
        }
        if (tip == noNode) {
            m_absent.push_back(species);
            return;
        }
        const auto [place, isNew] = m_groupPlaces.try_emplace(nameKey(group), m_groups.size());
        if (isNew) {
            m_groups.push_back({group, fraction});
        }
        if (m_groups[place->second].fraction != fraction) {
            throw InputError(where, "the clade {} has the fraction {} here, but {} above.", excerpt(group), fraction,
                             m_groups[place->second].fraction);
        }
        if (const int before = std::exchange(m_groupOf[tip], place->second); before >= 0 && before != place->second) {
            throw InputError(where, "{} is in both {} and {}, but clades must not overlap.", excerpt(species),
                             excerpt(m_groups[before].name), excerpt(group));
        }
    }

    /// A group that is no clade of the tree counts as the largest clades that it is made of.
    void addGroups() {
        for (NodeId node = m_tree.tipCount(); node < m_tree.nodeCount(); ++node) {
            const auto [left, right] = m_tree.children(node);
            m_groupOf[node] = m_groupOf[left] == m_groupOf[right] ? m_groupOf[left] : -1;
            for (const NodeId child : {left, right}) {
                if (const int group = m_groupOf[child]; group >= 0 && (m_groupOf[node] < 0 || node == m_tree.root())) {
                    m_found.clades.push_back({child, m_groups[group].fraction});
                    m_groups[group].pieces += m_groupOf[node] < 0 ? 1 : 0;
                }
            }
        }
        if (const int whole = m_groupOf.back(); whole >= 0) {
            m_found.fractions = {m_groups[whole].fraction};
        }
        std::vector<std::string> scattered;
        for (const Group& group : m_groups) {
            scattered.insert(scattered.end(), group.pieces > 1 ? 1 : 0, group.name);
        }
        if (!scattered.empty()) {
            m_found.notes.push_back(
                say("The species of {} do not form one clade of the tree. Each part has the group's "
                    "sampling, and the branches between the parts have that of the rest.",
                    listed(scattered)));
        }
    }

    const DatedTree& m_tree;
    TipIndex m_tips;
    Sampling m_found;
    /// A node is in a group if all its tips are.
    std::vector<int> m_groupOf;
    std::vector<Group> m_groups;
    std::map<std::string, int> m_groupPlaces;
    std::vector<std::string> m_absent;
};

} // namespace

Sampling findSampledClades(const DatedTree& tree, const SamplingSettings& settings) {
    std::vector<std::string> labels(tree.tipCount());
    std::ranges::generate(labels, [&, tip = 0]() mutable { return tree.label(tip++); });
    CladeFinder finder(tree, labels);
    if (!settings.cladeFile.empty()) {
        finder.read(settings.cladeFile);
    }
    for (const CladeFraction& clade : settings.clades) {
        finder.addSpanned(clade);
    }
    return std::move(finder).finish();
}

} // namespace ramify
