#include "io/tree_set.h"

#include "base/files.h"
#include "io/newick_writer.h"
#include "io/table_writer.h"

#include <fmt/format.h>
#include <zlib.h>

#include <new>

namespace ramify {

namespace {

/// A user's own tree or table may well have the name that a set is to get.
const std::filesystem::path& freeOrASet(const std::filesystem::path& set) {
    std::error_code unreadable;
    std::string heading;
    std::getline(std::ifstream(set.string() + ".tsv"), heading, '\t');
    for (const char* ending : {".tsv", ".nwk.gz"}) {
        if (heading != "sampling" && std::filesystem::exists(set.string() + ending, unreadable)) {
            throw InputError({set.string() + ending},
                             "exists and is not part of a simulated set, so it is kept. Choose another name.");
        }
    }
    return set;
}

} // namespace

struct TreeSetWriter::Files {
    explicit Files(const std::filesystem::path& set) : trees(set.string() + ".nwk.gz"), table(set.string() + ".tsv") {
        constexpr int gzipWindowBits = 15 + 16;
        if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzipWindowBits, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~Files() { deflateEnd(&stream); }

    void compress(std::string text, int flush) {
        stream.next_in = reinterpret_cast<Bytef*>(text.data());
        stream.avail_in = text.size();
        do {
            stream.next_out = reinterpret_cast<Bytef*>(block.data());
            stream.avail_out = block.size();
            deflate(&stream, flush);
            trees.write({block.data(), block.size() - stream.avail_out});
        } while (stream.avail_out == 0);
    }

    AtomicFile trees;
    AtomicFile table;
    z_stream stream{};
    std::string block = std::string(1U << 16U, '\0');
};

TreeSetWriter::TreeSetWriter(const std::filesystem::path& set, const std::vector<std::string>& parameters)
    : m_files(std::make_unique<Files>(freeOrASet(set))) {
    std::vector<std::string> header{"sampling"};
    header.insert(header.end(), parameters.begin(), parameters.end());
    m_files->table.write(tableRow(header, '\t'));
}

TreeSetWriter::~TreeSetWriter() = default;

void TreeSetWriter::add(const SetEntry& entry) {
    m_files->compress(toNewick(entry.tree, entry.states) + '\n', Z_NO_FLUSH);
    std::vector<std::string> cells{fmt::format("{}", fmt::join(entry.sampling, ","))};
    for (const double value : entry.truth) {
        cells.push_back(fmt::to_string(value));
    }
    m_files->table.write(tableRow(cells, '\t'));
}

void TreeSetWriter::commit() {
    m_files->compress({}, Z_FINISH);
    m_files->trees.commit();
    m_files->table.commit();
}

} // namespace ramify
