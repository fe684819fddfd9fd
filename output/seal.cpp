#include "output/seal.hpp"

#include "engine/model/store.hpp"
#include "output/files.hpp"

#include <cstring>
#include <fmt/core.h>
#include <fstream>
#include <future>
#include <vector>
#include <zlib.h>

namespace lockstep {
namespace {

constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";

struct Checksum {
    uLong crc = 0;
    std::uint64_t length = 0;
};

/// Of `most` bytes from `first` on, or as many as there are.
Checksum checksum_of(const std::filesystem::path& file, std::uint64_t first, std::uint64_t most) {
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> buffer(1 << 18);
    Checksum sum;
    stream.seekg(std::streamoff(first));
    const auto wanted = [&] { return std::streamsize(std::min<std::uint64_t>(buffer.size(), most - sum.length)); };
    while (const auto count = stream.read(buffer.data(), wanted()).gcount()) {
        sum.crc = crc32(sum.crc, reinterpret_cast<const Bytef*>(buffer.data()), uInt(count));
        sum.length += count;
    }
    if (!stream.is_open() || stream.bad()) {
        throw RunFailure(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
    }
    return sum;
}

/// A large file is read in a few stretches at once.
std::string seal_for(const std::filesystem::path& file) {
    const std::uint64_t size = std::filesystem::file_size(file);
    const std::uint64_t stretch = std::max<std::uint64_t>(size / 8 + 1, 16 << 20);
    std::vector<std::future<Checksum>> stretches;
    for (std::uint64_t first = seal_bytes; first < size; first += stretch) {
        const auto how = stretches.empty() ? std::launch::deferred : std::launch::async;
        stretches.push_back(std::async(how, checksum_of, file, first, stretch));
    }
    Checksum whole;
    for (std::future<Checksum>& pending : stretches) {
        const Checksum part = pending.get();
        whole = {crc32_combine(whole.crc, part.crc, z_off_t(part.length)), whole.length + part.length};
    }
    std::string text = fmt::format("Lockstep: {} bytes follow, with CRC-32 {:08x}\n", whole.length, whole.crc);
    text.resize(seal_bytes);
    return text;
}

} // namespace

void seal(const std::filesystem::path& file) {
    const std::string text = seal_for(file);
    std::fstream stream(file, std::ios::binary | std::ios::in | std::ios::out);
    stream << text;
    stream.close();
    if (!stream) {
        fail_to_write(file);
    }
}

void require_unbroken_seal(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        throw InputError(fmt::format("{}: cannot read the file: {}", file.string(), std::strerror(errno)));
    }
    std::string stored(seal_bytes, 0);
    stream.read(stored.data(), seal_bytes);
    if (!stored.starts_with(hdf5_signature) && stored != seal_for(file)) {
        throw InputError(file.string() + ": the file is damaged, or was changed: its checksum is wrong",
                         "restore it from a copy, or start again with lockstep run");
    }
}

} // namespace lockstep
