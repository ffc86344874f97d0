#include "present/figures/png.h"
#include "io/deflate.h"

#include <QtEndian>

namespace ramify {
namespace {
std::string bigEndian(std::uint32_t number) {
    std::string bytes(4, '\0');
    qToBigEndian(number, bytes.data());
    return bytes;
}

/// The body begins with the four letters of its type.
std::string pngChunk(const std::string& body) {
    return bigEndian(body.size() - 4) + body + bigEndian(crc32Of(body));
}

} // namespace
std::string pngBytes(const QImage& image) {
    const QImage colours = image.convertToFormat(QImage::Format_RGB888);
    const std::size_t length = 3 * static_cast<std::size_t>(image.width());
    std::string rows;
    rows.reserve((length + 1) * image.height());
    for (int row = 0; row < image.height(); ++row) {
        // A row begins with its filter. On flat colours none is needed.
        (rows += '\0').append(reinterpret_cast<const char*>(colours.constScanLine(row)), length);
    }
    using namespace std::string_literals;
    // The header ends with 8 bits for each of three colours and the usual methods, and the resolution with the metre.
    return "\x89PNG\r\n\x1a\n" +
           pngChunk("IHDR" + bigEndian(image.width()) + bigEndian(image.height()) + "\x08\x02\0\0\0"s) +
           pngChunk("pHYs" + bigEndian(image.dotsPerMeterX()) + bigEndian(image.dotsPerMeterY()) + '\x01') +
           pngChunk("IDAT" + deflated(rows, Wrapper::Zlib)) + pngChunk("IEND");
}

} // namespace ramify
