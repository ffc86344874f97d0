#include "io/byte_stream.h"

#include "base/error.h"
#include "io/input_limits.h"
#include "io/words.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace ramify {

ByteStream::ByteStream(const std::filesystem::path& path)
    : m_name(path.string()), m_file(gzopen(path.c_str(), "rb"), gzclose) {
    if (!m_file) {
        throw InputError({m_name}, "cannot be read: " + std::generic_category().message(errno));
    }
    std::error_code pipeOrFolder;
    const std::size_t size = std::filesystem::file_size(path, pipeOrFolder);
    m_fileSize = pipeOrFolder ? 0 : size;
    m_block.resize(1U << 18U);
    gzbuffer(m_file.get(), 1U << 16U);
}

double ByteStream::done() const {
    return m_fileSize == 0
               ? 0
               : std::min(1.0, static_cast<double>(gzoffset(m_file.get())) / static_cast<double>(m_fileSize));
}

bool ByteStream::appendTo(std::string& bytes) {
    if (const int count = gzread(m_file.get(), m_block.data(), m_block.size()); count > 0) {
        m_unpacked += count;
        if (m_fileSize > 0) {
            checkExpansion(m_name, gzoffset(m_file.get()), m_unpacked);
        }
        checkFileSize(m_name, bytes.size() + count);
        bytes.append(m_block, 0, count);
        return true;
    }
    int error = Z_OK;
    gzerror(m_file.get(), &error);
    if (error == Z_ERRNO) {
        throw InputError({m_name}, "cannot be read: " + std::generic_category().message(errno));
    }
    if (error != Z_OK) {
        throw InputError({m_name}, "this gzip file is cut short or damaged. Copy or download it again.");
    }
    return false;
}

std::string_view LineStream::next() {
    for (;;) {
        std::size_t end = m_buffer.find('\n', m_offset);
        for (bool more = true; end == std::string::npos && more;) {
            m_buffer.erase(0, m_offset);
            m_offset = 0;
            const std::size_t searched = m_buffer.size();
            more = m_bytes.appendTo(m_buffer);
            end = m_buffer.find('\n', searched);
        }
        if (m_buffer.empty()) {
            return {};
        }
        std::string_view line = std::string_view(m_buffer).substr(m_offset, end - m_offset);
        m_offset = std::min(m_offset + line.size() + 1, m_buffer.size());
        if (++m_lineNumber == 1 && line.starts_with(byteOrderMark)) {
            line.remove_prefix(byteOrderMark.size());
        }
        if (line = trimmed(line); !line.empty()) {
            return line;
        }
    }
}

} // namespace ramify
