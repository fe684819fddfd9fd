#include "output/seal.hpp"

#include "engine/model/store.hpp"
#include "output/files.hpp"

#include <cstring>
#include <fmt/core.h>
#include <fstream>
#include <vector>
#include <zlib.h>

namespace lockstep {
namespace {

constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";

/// It reads the stream to its end.
std::string seal_for(std::istream& stream) {
    std::vector<char> buffer(1 << 18);
    std::uint64_t length = 0;
    uLong checksum = 0;
    stream.seekg(seal_bytes);
    while (const auto count = stream.read(buffer.data(), std::ssize(buffer)).gcount()) {
        checksum = crc32(checksum, reinterpret_cast<const Bytef*>(buffer.data()), uInt(count));
        length += count;
    }
    std::string text = fmt::format("Lockstep: {} bytes follow, with CRC-32 {:08x}\n", length, checksum);
    text.resize(seal_bytes);
    return text;
}

} // namespace

void seal(const std::filesystem::path& file) {
    std::fstream stream(file, std::ios::binary | std::ios::in | std::ios::out);
    const std::string text = seal_for(stream);
    stream.clear(stream.rdstate() & std::ios::badbit);
    stream.seekp(0) << text;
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
    if (!stored.starts_with(hdf5_signature) && stored != seal_for(stream)) {
        throw InputError(file.string() + ": the file is damaged, or was changed: its checksum is wrong",
                         "restore it from a copy, or start again with lockstep run");
    }
}

} // namespace lockstep
