#include "io/zip_archive.h"

#include "base/error.h"
#include "io/input_limits.h"

#include <zip.h>

#include <algorithm>
#include <array>

namespace ramify {

bool isZipArchive(std::string_view bytes) {
    return bytes.starts_with("PK\x03\x04");
}

ZipArchive::ZipArchive(std::string name, std::string_view bytes)
    : m_name(std::move(name)), m_packed(bytes.size()), m_zip(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    m_zip.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!m_zip) {
        zip_source_free(source);
        refuse();
    }
}

std::optional<std::string> ZipArchive::read(const std::string& member, const Job& job) {
    zip_stat_t stated;
    if (zip_stat(m_zip.get(), member.c_str(), ZIP_FL_NOCASE, &stated) != 0) {
        return std::nullopt;
    }
    m_unpacked += std::min<std::size_t>(stated.size, maxFileBytes + 1);
    checkExpansion(m_name, m_packed, m_unpacked, freeWorkbookBytes);
    checkFileSize(m_name, m_unpacked);

    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(m_zip.get(), stated.index, 0),
                                                                 zip_fclose);
    if (!file) {
        refuse();
    }
    std::string bytes;
    std::array<char, 1U << 16U> block;
    // The stated size may be false, and the checksum is tested only by a read at the end.
    for (zip_int64_t count = 0; (count = zip_fread(file.get(), block.data(), block.size())) != 0;) {
        job.throwIfCancelled();
        if (count < 0 || bytes.size() + count > stated.size) {
            refuse();
        }
        bytes.append(block.data(), count);
    }
    return bytes;
}

void ZipArchive::refuse() const {
    throw InputError({m_name}, "this workbook or project is cut short, damaged or locked. Save or copy it again.");
}

} // namespace ramify
