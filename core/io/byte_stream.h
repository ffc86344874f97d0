#pragma once

#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace ramify {

/// The bytes of a user's file from start to end, unpacked if it is gzipped. A file that cannot be read, is damaged or
/// expands hugely is an InputError.
class ByteStream {
public:
    explicit ByteStream(const std::filesystem::path& path);

    const std::string& name() const { return m_name; }
    /// On disk; 0 for a pipe.
    std::size_t fileSize() const { return m_fileSize; }
    /// The share of the file that has been read.
    double done() const;

    /// Appends the next block to `bytes`, which may not grow past maxFileBytes. False at the end.
    bool appendTo(std::string& bytes);

private:
    std::string m_name;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> m_file;
    std::size_t m_fileSize = 0;
    std::size_t m_unpacked = 0;
    std::string m_block;
};

/// The lines of a file that is too large to hold.
class LineStream {
public:
    explicit LineStream(const std::filesystem::path& path) : m_bytes(path) {}

    const std::string& name() const { return m_bytes.name(); }
    double done() const { return m_bytes.done(); }
    /// Of the line last given, from 1.
    std::size_t lineNumber() const { return m_lineNumber; }

    /// The next line that is not blank, trimmed; empty at the end. It is valid until the next call.
    std::string_view next();

private:
    ByteStream m_bytes;
    std::string m_buffer;
    std::size_t m_offset = 0;
    std::size_t m_lineNumber = 0;
};

} // namespace ramify
