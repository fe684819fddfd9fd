#include "engine/input/binary_file.hpp"

#include "engine/input/numbers.hpp"

#include <array>
#include <bit>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>
#include <zlib.h>

namespace lockstep {

constexpr const char* too_short = "it is shorter than its header says, or than a header is";

std::string first_bytes(const std::filesystem::path& file, std::size_t count) {
    std::string start(count, 0);
    start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

double SampleType::decode(const char* stored) const {
    std::uint64_t word = 0;
    for (int place = 0; place < bytes; ++place) {
        word = word << 8 | std::uint8_t(stored[is_big_endian ? place : bytes - 1 - place]);
    }
    if (kind == Kind::real) {
        return bytes == 4 ? std::bit_cast<float>(std::uint32_t(word)) : std::bit_cast<double>(word);
    }
    const int spare_bits = (64 - 8 * bytes) % 64;
    return kind == Kind::unsigned_integer ? double(word) : double(std::int64_t(word << spare_bits) >> spare_bits);
}

BinaryFile::BinaryFile(std::filesystem::path file, std::int64_t first, bool is_packed)
    : file_(std::move(file)), size_(double(std::filesystem::file_size(file_))), packed_(nullptr, gzclose) {
    if (!is_packed) {
        plain_ = std::make_unique<std::ifstream>(file_, std::ios::binary);
        plain_->seekg(first);
        return;
    }
    const int descriptor = open(file_.c_str(), O_RDONLY);
    if (descriptor < 0) {
        refuse_file(file_, "it cannot be read");
    }
    if (lseek(descriptor, first, SEEK_SET) == first) {
        packed_.reset(gzdopen(descriptor, "rb"));
    }
    if (!packed_) {
        close(descriptor);
        refuse_file(file_, "it cannot be read");
    }
}

std::size_t BinaryFile::read(char* into, std::size_t count) {
    if (plain_) {
        return plain_->read(into, std::streamsize(count)).gcount();
    }
    const std::size_t found = gzfread(into, 1, count, packed_.get());
    int status = Z_OK;
    gzerror(packed_.get(), &status);
    if (status != Z_OK) {
        refuse_file(file_, "its gzip data is damaged or cut short");
    }
    return found;
}

void BinaryFile::require_length(double bytes) const {
    if (bytes > (packed_ ? best_packing : 1) * size_) {
        refuse_file(file_, too_short);
    }
}

std::string BinaryFile::bytes(std::size_t count) {
    require_length(double(count));
    std::string stored(count, 0);
    if (read(stored.data(), count) < count) {
        refuse_file(file_, too_short);
    }
    return stored;
}

std::vector<float> BinaryFile::samples(std::size_t count, SampleType type) {
    require_length(double(count) * type.bytes);
    require_room(file_, double(count), "values", 2 * sizeof(float));
    std::vector<float> values;
    while (values.size() < count) {
        const std::string stored = bytes(std::min<std::size_t>(count - values.size(), 1 << 16) * type.bytes);
        for (std::size_t place = 0; place < stored.size(); place += type.bytes) {
            values.push_back(float(type.decode(&stored[place])));
        }
    }
    return values;
}

bool BinaryFile::read_to_end() {
    std::array<char, 4096> rest{};
    std::size_t total = 0;
    constexpr std::size_t enough = 1 << 24;
    while (const std::size_t found = total < enough ? read(rest.data(), rest.size()) : 0) {
        total += found;
    }
    return total > 2; // a line's end may have been added
}

} // namespace lockstep
