#include "../core/io/workbook.h"
#include "data/preparation.h"
#include "io/alignment_file.h"
#include "io/table_file.h"

#include <algorithm>
#include <cassert>

using namespace ramify;

namespace {

/// A mutated zip archive only fails its checksums. So an input that begins with < is packed here, as a workbook whose
/// parts are separated by form feeds: the sheet, the shared strings, and optionally the workbook and its relations.
/// One that begins with <table: is packed as the sheets of an ods workbook.
std::string asFile(const std::string& input) {
    if (!input.starts_with('<')) {
        return input;
    }
    if (input.starts_with("<table:")) {
        return test::zipOf(test::openDocumentOf(input), ZIP_CM_STORE);
    }
    std::vector<std::string> parts(1);
    for (const char c : input) {
        c == '\f' ? void(parts.emplace_back()) : parts.back().push_back(c);
    }
    auto members = test::workbookOf({{"one", parts[0]}}, parts.size() > 1 ? parts[1] : "");
    if (parts.size() > 3) {
        members["xl/workbook.xml"] = parts[2];
        members["xl/_rels/workbook.xml.rels"] = parts[3];
    }
    return test::zipOf(members, ZIP_CM_STORE);
}

void exerciseTable(const std::string& bytes) {
    static const TreeFile trees(
        {"tree", "((Zorvia_alba:1,Brantix_rex:1):1,((Ulmoxa_lenta:1,Aus_bus:1):0.5,a:1.5):0.5);"}, {});
    static const std::vector<std::string> labels = trees.tree(0).tree.labels;
    DataSettings settings;
    settings.traitColumn = bytes.size() % 3 == 0 ? "2" : "";
    settings.dropUncertain = bytes.size() % 2 == 0;
    settings.confirmNames = bytes.size() % 5 < 2;
    const TraitTable table = understandTable(readTables("input", bytes, {}), TipIndex(labels), settings);
    prepareTree(trees, 0, &table, settings);
}

void exerciseAlignment(const std::string& text) {
    const Alignment alignment = readAlignment({"input", text}, {}).alignment;
    for (const auto& sequence : alignment.sequences) {
        assert(sequence.size() == alignment.siteCount() && std::count(sequence.begin(), sequence.end(), 0) == 0);
    }
}

} // namespace

/// Delimited text, workbooks and NEXUS matrices, on to a joined trait, and FASTA, PHYLIP and NEXUS alignments. Only an
/// InputError may stop them.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string file = asFile(std::string(data, data + size));
    for (const auto exercise : {exerciseTable, exerciseAlignment}) {
        try {
            exercise(file);
        } catch (const InputError&) {
        }
    }
    return 0;
}
