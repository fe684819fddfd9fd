#pragma once

#include "engine/model/outputs.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// The names of the files in a run folder.
struct Layout {
    std::filesystem::path folder;

    [[nodiscard]] std::filesystem::path summary() const { return folder / "summary.json"; }
    [[nodiscard]] std::filesystem::path scenario() const { return folder / "scenario.yaml"; }
    [[nodiscard]] std::filesystem::path next_scenario() const { return folder / "scenario.yaml.next"; }
    [[nodiscard]] std::filesystem::path results() const { return folder / "results.h5"; }
    [[nodiscard]] std::filesystem::path spikes() const { return folder / "spikes.h5"; }
    [[nodiscard]] std::filesystem::path checkpoint() const { return folder / "checkpoint.h5"; }
    [[nodiscard]] std::filesystem::path collection() const { return folder / "fields.pvd"; }
    [[nodiscard]] std::filesystem::path view() const { return folder / "view.py"; }
    [[nodiscard]] std::filesystem::path report() const { return folder / "report.html"; }
    [[nodiscard]] std::filesystem::path export_list() const { return folder / "exports.txt"; }
    [[nodiscard]] std::filesystem::path frames_folder() const { return folder / "fields"; }
    [[nodiscard]] std::filesystem::path pieces_folder() const { return folder / "pieces"; }
    [[nodiscard]] std::filesystem::path piece(std::size_t number) const;

    /// From the run folder.
    static std::string image_frame(std::size_t number);
    static std::string point_frame(std::size_t number);
    static std::string mesh_frame(std::size_t number);
    static std::string part_frame(const FramePart& part, std::size_t number); ///< of any part but the first
    static std::string chart() { return "fields/chart.vtr"; }

    /// The whole pieces, in order.
    [[nodiscard]] std::vector<std::filesystem::path> pieces() const;

    /// The files that the run has listed as its exports, written or not.
    [[nodiscard]] std::vector<std::filesystem::path> exports() const;

    /// Every file that a run may have written, and none of the user's own. The summary comes last.
    [[nodiscard]] std::vector<std::filesystem::path> own_files() const;

    /// Removes the run's own files but for these, and the folders that it leaves empty.
    void clear(const std::vector<std::filesystem::path>& kept = {}) const;

    /// A scenario and the record that goes with it cannot be written at once. So a new one waits as `next_scenario`
    /// until the record is there, and then this gives it its name, also after a kill.
    void adopt_next_scenario() const;
    [[nodiscard]] bool has_next_scenario() const;

    /// Removes the frames and pieces from these numbers on, and all half-written ones.
    void trim(std::size_t frames, std::size_t pieces) const;
};

/// The names of the files in a sweep's folder.
struct SweepLayout {
    std::filesystem::path folder;

    [[nodiscard]] std::filesystem::path manifest() const { return folder / "sweep.json"; }
    [[nodiscard]] std::filesystem::path table() const { return folder / "sweep.csv"; }
    [[nodiscard]] std::filesystem::path scenario() const { return folder / "scenario.yaml"; }
    [[nodiscard]] Layout row(std::size_t number) const { return {folder / row_name(number)}; }
    [[nodiscard]] bool exists() const { return std::filesystem::exists(manifest()); }

    static std::string row_name(std::size_t number);
};

} // namespace lockstep
