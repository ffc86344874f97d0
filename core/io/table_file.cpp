#include "io/table_file.h"

namespace ramify {

std::vector<Table> readTables(const std::string& name, const std::string& bytes, const Job& job) {
    const TextFile file = decodeText(name, bytes);
    return {parseDelimited(file, findSeparator(file), job)};
}

} // namespace ramify
