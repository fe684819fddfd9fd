#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <string>
#include <vector>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's name

namespace lockstep {

/// The most bytes that gzip can pack into one.
inline constexpr double best_packing = 1032;

/// The start of a file, by which its format is told: at most `count` bytes, and none if it cannot be read.
std::string first_bytes(const std::filesystem::path& file, std::size_t count);

/// How a file holds a number.
struct SampleType {
    enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };

    Kind kind = Kind::real;
    int bytes = 4;
    bool is_big_endian = false;

    [[nodiscard]] double decode(const char* stored) const;
};

/// Bytes that are read in order. A file that ends early, or is damaged, is an InputError.
class BinaryFile {
public:
    /// It starts at byte `first`, from where it may be packed with gzip.
    BinaryFile(std::filesystem::path file, std::int64_t first, bool is_packed);

    std::string bytes(std::size_t count);

    /// Memory is taken as the numbers come, so a false count costs none.
    std::vector<float> samples(std::size_t count, SampleType type);

    /// Reads on, so that gzip's checksum is tested. Returns whether there was more.
    bool read_to_end();

private:
    std::size_t read(char* into, std::size_t count);
    void require_length(double bytes) const;

    std::filesystem::path file_;
    double size_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> packed_;
    std::unique_ptr<std::istream> plain_;
};

} // namespace lockstep
