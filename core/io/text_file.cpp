#include "io/text_file.h"

#include "base/error.h"
#include "base/platform.h"
#include "io/input_limits.h"
#include "io/words.h"

#include <magic.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <system_error>
#include <utility>

namespace ramify {
namespace {

constexpr std::size_t blockBytes = 1U << 16U;

/// The name by which ICU knows the encoding that libmagic finds.
std::string encodingOf(std::string_view bytes) {
    // libmagic reads one block, so it is shown the first that is more than ASCII.
    const auto telling = std::ranges::find_if(bytes, [](unsigned char byte) { return byte >= 0x80U; });
    const std::size_t offset = telling == bytes.end() ? 0 : telling - bytes.begin();
    std::string sample(bytes.substr(offset - offset % blockBytes, 2 * blockBytes));
    // It would call text binary for one control character, such as the Ctrl-Z at the end of a DOS file.
    std::ranges::replace_if(
        sample, [](unsigned char byte) { return byte > 0 && byte < ' '; }, ' ');
    const std::size_t limit = sample.size();

    // Encodings need none of libmagic's rules, but it must load some, which sets its own global variables.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const std::unique_ptr<magic_set, void (*)(magic_t)> magic(magic_open(MAGIC_NONE), magic_close);
    const bool loaded = magic_load(magic.get(), nullDevice()) == 0;
    // Loading may clear the flags, so they come after it.
    magic_setflags(magic.get(),
                   MAGIC_MIME_ENCODING | (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING) | MAGIC_NO_CHECK_SOFT);
    magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &limit);
    const char* found = loaded ? magic_buffer(magic.get(), sample.data(), limit) : nullptr;
    if (found == nullptr) {
        throw std::runtime_error(std::string("libmagic cannot tell a file's encoding: ") + magic_error(magic.get()));
    }
    // It has several names for 8-bit text.
    const std::string name = found;
    return name.starts_with("utf-") ? name : "windows-1252";
}

/// The text is empty if the bytes cannot be converted.
std::string toUtf8(const std::string& bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer from(ucnv_open(encodingOf(bytes).c_str(), &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));

    std::string text;
    text.reserve(bytes.size());
    std::array<UChar, 1024> pivot{};
    UChar* pivotSource = pivot.data();
    UChar* pivotTarget = pivot.data();
    std::string block(4 * blockBytes, '\0');
    const char* const end = bytes.data() + bytes.size();
    for (const char* source = bytes.data(); source < end && U_SUCCESS(status) != 0;) {
        const char* const limit = source + std::min<std::size_t>(blockBytes, end - source);
        char* target = block.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &target, block.data() + block.size(), &source, limit,
                       pivot.data(), &pivotSource, &pivotTarget, pivot.data() + pivot.size(), 0,
                       static_cast<UBool>(limit == end), &status);
        text.append(block.data(), target);
    }
    if (U_FAILURE(status) != 0) {
        text.clear();
    }
    return text;
}

void unifyLineEnds(std::string& text) {
    std::size_t to = std::min(text.find('\r'), text.size());
    for (std::size_t from = to; from < text.size(); ++from) {
        if (text[from] != '\r') {
            text[to++] = text[from];
        } else if (text[from + 1] != '\n' && text.compare(from + 1, 2, "\r\n") != 0) {
            text[to++] = '\n';
        }
    }
    text.resize(to);
}

constexpr std::size_t streamBlockBytes = 1U << 18U;
constexpr std::string_view gzipSignature = "\x1f\x8b";
/// This asks zlib for its largest window, and for gzip's header.
constexpr int gzipWindowBits = MAX_WBITS + 16;

} // namespace

Location TextFile::locate(std::size_t offset) const {
    const auto before = std::string_view(text).substr(0, offset);
    return {name, static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1};
}

FileBytes loadBytes(const std::filesystem::path& path, const Job& job) {
    ByteStream stream(path);
    checkFileSize(stream.name(), stream.fileSize());
    std::string bytes;
    bytes.reserve(stream.fileSize());
    while (stream.appendTo(bytes)) {
        job.report(stream.done());
    }
    return {std::move(bytes), stream.input()};
}

TextFile decodeText(std::string name, const std::string& bytes) {
    TextFile file{std::move(name), toUtf8(bytes)};
    if ((file.text.empty() && !bytes.empty()) || file.text.find('\0') < blockBytes) {
        throw InputError(
            {file.name},
            "is not a text file. Save trees as Newick or NEXUS, and tables as CSV or xlsx, with text as UTF-8.");
    }
    if (file.text.starts_with(byteOrderMark)) {
        file.text.erase(0, byteOrderMark.size());
    }
    unifyLineEnds(file.text);
    if (file.text.find_first_not_of(" \t\n") == std::string::npos) {
        throw InputError({file.name}, "is empty.");
    }
    return file;
}

TextFile loadText(const std::filesystem::path& path, const Job& job) {
    const FileBytes loaded = loadBytes(path, job);
    TextFile file = decodeText(path.string(), loaded.bytes);
    file.input = loaded.input;
    return file;
}

ByteStream::ByteStream(const std::filesystem::path& path)
    : m_name(path.string()), m_file(std::fopen(m_name.c_str(), "rb"), std::fclose) {
    if (!m_file) {
        throw InputError({m_name}, "cannot be read: " + std::generic_category().message(errno));
    }
    std::error_code pipeOrFolder;
    const std::size_t size = std::filesystem::file_size(path, pipeOrFolder);
    m_fileSize = pipeOrFolder ? 0 : size;
    m_stored.resize(streamBlockBytes);
    if (readBlock() && m_pending.starts_with(gzipSignature)) {
        m_block.resize(streamBlockBytes);
        m_gzip.reset(new z_stream{}, [](z_stream* stream) {
            inflateEnd(stream);
            delete stream;
        });
        inflateInit2(m_gzip.get(), gzipWindowBits);
    }
}

double ByteStream::done() const {
    const auto used = static_cast<double>(m_read - m_pending.size());
    return m_fileSize == 0 ? 0 : std::min(1.0, used / static_cast<double>(m_fileSize));
}

bool ByteStream::readBlock() {
    m_pending = {m_stored.data(), std::fread(m_stored.data(), 1, m_stored.size(), m_file.get())};
    if (std::ferror(m_file.get()) != 0) {
        throw InputError({m_name}, "cannot be read: " + std::generic_category().message(errno));
    }
    m_checksum.add(m_pending);
    m_read += m_pending.size();
    return !m_pending.empty();
}

std::string_view ByteStream::unpackBlock() {
    z_stream& gzip = *m_gzip;
    gzip.next_out = reinterpret_cast<Bytef*>(m_block.data());
    gzip.avail_out = m_block.size();
    while (gzip.avail_out == m_block.size()) {
        const bool more = !m_pending.empty() || readBlock();
        // A gzip file is a series of members. Like gzip itself, this passes over padding after the last.
        if (gzip.total_in == 0 && !m_pending.starts_with(gzipSignature.front())) {
            while (readBlock()) {
            }
            return {};
        }
        gzip.next_in = reinterpret_cast<const Bytef*>(m_pending.data());
        gzip.avail_in = m_pending.size();
        const int status = inflate(&gzip, Z_NO_FLUSH);
        m_pending.remove_prefix(m_pending.size() - gzip.avail_in);
        if (status == Z_STREAM_END) {
            inflateReset(&gzip);
        } else if (status != Z_OK || (!more && gzip.avail_out == m_block.size())) {
            throw InputError({m_name}, "this gzip file is cut short or damaged. Copy or download it again.");
        }
    }
    return {m_block.data(), m_block.size() - gzip.avail_out};
}

bool ByteStream::appendTo(std::string& bytes) {
    if (!m_gzip && m_pending.empty()) {
        readBlock();
    }
    const std::string_view block = m_gzip ? unpackBlock() : std::exchange(m_pending, {});
    m_unpacked += block.size();
    if (m_fileSize > 0) {
        checkExpansion(m_name, m_read - m_pending.size(), m_unpacked);
    }
    checkFileSize(m_name, bytes.size() + block.size());
    bytes.append(block);
    return !block.empty();
}

InputFile ByteStream::input() const {
    return {std::filesystem::path(m_name).filename().string(), m_checksum.text()};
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
