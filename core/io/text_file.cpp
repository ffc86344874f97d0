#include "io/text_file.h"

#include "io/byte_stream.h"
#include "io/input_limits.h"
#include "io/words.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>

namespace ramify {
namespace {

constexpr std::size_t blockBytes = 1U << 16U;

/// Empty if ICU knows no encoding that fits.
std::string toUtf8(const std::string& bytes) {
    // The detector is slow, so it is shown one block: the first that is more than ASCII.
    const auto telling = std::find_if(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte >= 0x80U; });
    const std::size_t offset = telling == bytes.end() ? 0 : telling - bytes.begin();
    const auto sample = std::string_view(bytes).substr(offset - offset % blockBytes, blockBytes + 4);

    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    if (match == nullptr) {
        return {};
    }
    const icu::LocalUConverterPointer from(ucnv_open(ucsdet_getName(match, &status), &status));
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

} // namespace

Location TextFile::locate(std::size_t offset) const {
    const auto before = std::string_view(text).substr(0, offset);
    return {name, static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1};
}

std::string loadBytes(const std::filesystem::path& path, const Job& job) {
    ByteStream stream(path);
    checkFileSize(stream.name(), stream.fileSize());
    std::string bytes;
    bytes.reserve(stream.fileSize());
    while (stream.appendTo(bytes)) {
        job.report(stream.done());
    }
    return bytes;
}

TextFile decodeText(std::string name, const std::string& bytes) {
    TextFile file{std::move(name), toUtf8(bytes)};
    if ((file.text.empty() && !bytes.empty()) || file.text.find('\0') < blockBytes) {
        throw InputError({file.name}, "is not a text file. Save trees as Newick or NEXUS, and tables as CSV or xlsx.");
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
    return decodeText(path.string(), loadBytes(path, job));
}

} // namespace ramify
