#include "engine/scenario/input_file.hpp"

#include "engine/compute/failure.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/values.hpp"

#include <array>
#include <fmt/core.h>
#include <fstream>
#include <openssl/evp.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// A scenario is read as UTF-8, but a file may still have its name in Windows-1252.
fs::path as_on_disk(const fs::path& path) {
    std::error_code unseen;
    if (!fs::exists(path, unseen)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), unseen)) {
            if (as_utf8(entry.path().filename().string()) == path.filename().string()) {
                return entry.path();
            }
        }
    }
    return path;
}

Type<fs::path> existing_file() {
    return {text().shape, [](Node& node, fs::path& path, Reading& reading) {
                std::string written;
                text().read(node, written, reading);
                std::error_code failure;
                path = fs::weakly_canonical(as_on_disk(fs::absolute(reading.folder() / written)), failure);
                if (!fs::is_regular_file(path, failure) || !std::ifstream(path)) {
                    throw InputError(fmt::format("cannot read the file {}", (reading.folder() / written).string()),
                                     "a path is relative to the scenario's folder");
                }
            }};
}

Type<std::string> unit_symbol(const std::string& unit) {
    return {text().shape, [unit](Node& node, std::string& symbol, Reading& reading) {
                text().read(node, symbol, reading);
                static_cast<void>(Conversion(symbol, unit));
            }};
}

} // namespace

std::string sha256_of(std::istream& bytes) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool sound = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
    std::vector<char> buffer(1 << 16);
    while (sound && bytes.read(buffer.data(), std::streamsize(buffer.size())).gcount() > 0) {
        sound = EVP_DigestUpdate(context.get(), buffer.data(), bytes.gcount()) == 1;
    }
    std::array<unsigned char, 32> digest{};
    if (!sound || bytes.bad() || EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1) {
        throw RunFailure("cannot compute the SHA-256 hash of an input");
    }
    std::string hexadecimal;
    for (const unsigned char byte : digest) {
        hexadecimal += fmt::format("{:02x}", byte);
    }
    return hexadecimal;
}

Conversion conversion_for(const InputFile& file, const std::string& own_unit, const std::string& unit) {
    const Conversion stated(file.unit.value_or(unit), unit);
    try {
        const Conversion own = own_unit.empty() ? stated : Conversion(own_unit, unit);
        if (file.unit && own(1) != stated(1)) {
            throw InputError(
                fmt::format("the file gives its unit as {}, but the scenario says {}", own_unit, *file.unit));
        }
        return own;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", file.path.string(), error.what()), error.hint());
    }
}

Keys<InputFile> input_file_keys(const std::string& unit) {
    Keys<InputFile> keys;
    keys.add("file", &InputFile::path, existing_file()).help("Path of the file, from the scenario's folder.");
    keys.add("unit", &InputFile::unit, unit_symbol(unit)).help("Unit of the values, where the file holds none.");
    keys.add("sha256", &InputFile::sha256, text()).help("Hash that the file must have.");
    return keys;
}

const std::string& hash_of(const fs::path& file, Reading& reading) {
    std::string& hash = reading.hash_of(file);
    if (hash.empty()) {
        std::ifstream bytes(file, std::ios::binary);
        hash = sha256_of(bytes);
    }
    return hash;
}

void locate(InputFile& file, Node& node, Reading& reading) {
    const std::string& hash = hash_of(file.path, reading);
    if (file.sha256 && lower_case(*file.sha256) != hash) {
        reading.error(*node.find("sha256"), fmt::format("{} has changed since this was written", file.path.string()),
                      "restore the file, or remove sha256 to start a new run with the file as it is now");
        return;
    }
    node.find("file")->text = file.path.string();
    if (as_utf8(file.path.string()) != file.path.string()) {
        node.find("file")->quoted = false; // quotes would spoil its bytes
    }
    node.set("sha256", Node::scalar(hash, node.place)).quoted = true;
}

Type<InputFile> input_file(const std::string& unit) {
    const auto map = input_file_keys(unit).section();
    return {{Shape::Kind::any_of, unit, {}, {}, {text().shape, map.shape}, "file"},
            [map](Node& node, InputFile& file, Reading& reading) {
                if (node.is_scalar()) {
                    node.set("file", node);
                    node.kind = Node::Kind::map;
                    node.on_one_line = true;
                }
                if (reading.attempt(node, [&] { map.read(node, file, reading); })) {
                    locate(file, node, reading);
                }
            }};
}

} // namespace lockstep
