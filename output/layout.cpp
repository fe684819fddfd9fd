#include "output/layout.hpp"

#include "output/files.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <fstream>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

struct Numbered {
    std::size_t number;
    fs::path path;
    bool whole;
};

/// The files PREFIX000000EXTENSION of a folder, in order, with those that were left half-written.
std::vector<Numbered> numbered_files(const fs::path& folder, const std::string& prefix, const std::string& extension) {
    std::vector<Numbered> files;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename().string();
        std::size_t number = 0;
        std::from_chars(name.data() + std::min(prefix.size(), name.size()), name.data() + name.size(), number);
        const std::string expected = fmt::format("{}{:06}{}", prefix, number, extension);
        if (name == expected || name == expected + partial_suffix) {
            files.push_back({number, entry.path(), name == expected});
        }
    }
    std::sort(files.begin(), files.end(), [](const Numbered& a, const Numbered& b) { return a.number < b.number; });
    return files;
}

std::vector<Numbered> frame_files(const Layout& layout) {
    std::vector<Numbered> files;
    for (const auto& [prefix, extension] : {std::pair{"frame_", ".vti"},
                                            {"frame_", ".vtp"},
                                            {"frame_", ".vtu"},
                                            {"walls_", ".vtp"},
                                            {"contacts_", ".vtp"},
                                            {"solids_", ".vtu"}}) {
        const std::vector<Numbered> of_kind = numbered_files(layout.frames_folder(), prefix, extension);
        files.insert(files.end(), of_kind.begin(), of_kind.end());
    }
    return files;
}

std::vector<Numbered> piece_files(const Layout& layout) {
    return numbered_files(layout.pieces_folder(), "piece_", ".h5");
}

void remove_from(const std::vector<Numbered>& files, std::size_t first) {
    for (const Numbered& file : files) {
        if (file.number >= first || !file.whole) {
            fs::remove(file.path);
        }
    }
}

} // namespace

fs::path Layout::piece(std::size_t number) const {
    return pieces_folder() / fmt::format("piece_{:06}.h5", number);
}

std::string Layout::point_frame(std::size_t number) {
    return fmt::format("fields/frame_{:06}.vtp", number);
}

std::string Layout::part_frame(const FramePart& part, std::size_t number) {
    return fmt::format("fields/{}_{:06}.{}", part.name, number, part.is_mesh() ? "vtu" : "vtp");
}

std::string Layout::mesh_frame(std::size_t number) {
    return fmt::format("fields/frame_{:06}.vtu", number);
}

std::string Layout::image_frame(std::size_t number) {
    return fmt::format("fields/frame_{:06}.vti", number);
}

std::vector<fs::path> Layout::pieces() const {
    std::vector<fs::path> paths;
    for (const Numbered& file : piece_files(*this)) {
        if (file.whole) {
            paths.push_back(file.path);
        }
    }
    return paths;
}

std::vector<fs::path> Layout::exports() const {
    std::vector<fs::path> paths;
    std::ifstream list(export_list());
    for (std::string line; std::getline(list, line);) {
        const fs::path path = fs::path(line).lexically_normal();
        if (path.is_relative() && path.has_extension() && *path.begin() != "..") {
            paths.push_back(folder / path);
        }
    }
    return paths;
}

std::vector<fs::path> Layout::own_files() const {
    std::vector<fs::path> paths;
    for (const auto& files : {frame_files(*this), piece_files(*this)}) {
        for (const Numbered& file : files) {
            paths.push_back(file.path);
        }
    }
    std::vector<fs::path> named = exports();
    named.insert(named.end(), {export_list(), report(), view(), folder / chart(), checkpoint(), spikes(), results(),
                               collection(), next_scenario(), scenario(), summary()});
    for (const fs::path& file : named) {
        paths.push_back(fs::path(file) += partial_suffix);
        paths.push_back(file);
    }
    std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
    return paths;
}

void Layout::clear(const std::vector<fs::path>& kept) const {
    const std::vector<fs::path> exported = exports();
    for (const fs::path& file : own_files()) {
        if (std::find(kept.begin(), kept.end(), file) == kept.end()) {
            fs::remove(file);
        }
    }
    for (const fs::path& file : exported) {
        if (file.parent_path() / "" != folder / "") {
            remove_if_empty(file.parent_path());
        }
    }
    remove_if_empty(frames_folder());
    remove_if_empty(pieces_folder());
}

bool Layout::has_next_scenario() const {
    return fs::exists(next_scenario()) && !fs::exists(checkpoint());
}

void Layout::adopt_next_scenario() const {
    if (has_next_scenario()) {
        fs::rename(next_scenario(), scenario());
    }
}

void Layout::trim(std::size_t frames, std::size_t pieces) const {
    remove_from(frame_files(*this), frames);
    remove_from(piece_files(*this), pieces);
}

std::string SweepLayout::row_name(std::size_t number) {
    return fmt::format("row_{:05}", number);
}

} // namespace lockstep
