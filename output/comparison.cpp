#include "output/comparison.hpp"

#include "output/assembly.hpp"
#include "output/files.hpp"
#include "output/summary_file.hpp"
#include "output/sweep_folder.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <map>
#include <unistd.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// The run's results.h5 or spikes.h5, or one made from its pieces in a nameless temporary file.
std::optional<hdf5::File> open_part(const Layout& layout, Part part, const Summary& summary) {
    const auto pieces = layout.pieces();
    const fs::path file = part == Part::results ? layout.results() : layout.spikes();
    if (pieces.empty()) {
        if (part == Part::results && summary.status == Summary::Status::running && !fs::exists(file)) {
            throw InputError(layout.folder.string() + ": the run has stored no arrays yet");
        }
        return part == Part::spikes && !fs::exists(file) ? std::nullopt : std::optional(hdf5::File::open(file));
    }
    std::string name = (fs::temp_directory_path() / "lockstep-XXXXXX").string();
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) {
        fail_to_write(name);
    }
    const std::shared_ptr<void> removal(nullptr, [&](void*) {
        close(descriptor);
        unlink(name.c_str());
    });
    (part == Part::results ? assemble : assemble_spikes)(file, pieces, {}, name);
    return hdf5::File::open(name);
}

void add_pair(Difference& difference, double a, double b) {
    if (std::isnan(a) != std::isnan(b)) {
        difference.mismatch = "a value in one run is NaN in the other";
    } else if (!std::isnan(a)) {
        difference.largest = std::max(difference.largest, a == b ? 0 : std::abs(a - b));
        for (const double value : {a, b}) { // an infinity would make any relative tolerance infinite
            difference.magnitude = std::max(difference.magnitude, std::isfinite(value) ? std::abs(value) : 0);
        }
    }
}

Difference compare_arrays(const std::string& name, const hdf5::Dataset& a, const hdf5::Dataset& b) {
    Difference difference{name.substr(1), a.text("units").value_or("")};
    if (a.extents() != b.extents()) {
        difference.mismatch =
            fmt::format("the sizes are {} and {}", fmt::join(a.extents(), " x "), fmt::join(b.extents(), " x "));
        return difference;
    }
    if (a.element() == hdf5::Element::text || b.element() == hdf5::Element::text) {
        difference.mismatch = a.element() == b.element() && a.read_texts() == b.read_texts() ? "" : "the texts differ";
        return difference;
    }
    const std::size_t rows = a.extents()[0];
    const std::size_t block = a.rows_per_block();
    for (std::size_t row = 0; row < rows; row += block) {
        const auto of_a = a.read_rows<double>(row, std::min(block, rows - row));
        const auto of_b = b.read_rows<double>(row, std::min(block, rows - row));
        for (std::size_t index = 0; index < of_a.size(); ++index) {
            add_pair(difference, of_a[index], of_b[index]);
        }
    }
    return difference;
}

Difference only_in_one(const std::string& name, bool in_first) {
    return {name, "", 0, 0, in_first ? "only the first run has it" : "only the second run has it"};
}

void add_arrays(std::vector<Difference>& differences, const std::array<std::optional<hdf5::File>, 2>& files) {
    std::map<std::string, std::array<bool, 2>> names;
    for (std::size_t run = 0; run < files.size(); ++run) {
        for (const std::string& name : files[run] ? files[run]->dataset_names() : std::vector<std::string>()) {
            names[name][run] = true;
        }
    }
    for (const auto& [name, held] : names) {
        differences.push_back(held[0] && held[1]
                                  ? compare_arrays(name, files[0]->dataset(name), files[1]->dataset(name))
                                  : only_in_one(name.substr(1), held[0]));
    }
}

void add_results(std::vector<Difference>& differences, const Summary& first, const Summary& second) {
    std::map<std::string, std::array<const Result*, 2>> results;
    for (const Result& result : first.results) {
        results[result.name][0] = &result;
    }
    for (const Result& result : second.results) {
        results[result.name][1] = &result;
    }
    for (const auto& [name, pair] : results) {
        if (pair[0] == nullptr || pair[1] == nullptr) {
            differences.push_back(only_in_one("results/" + name, pair[0] != nullptr));
            continue;
        }
        differences.push_back({"results/" + name, pair[0]->unit});
        add_pair(differences.back(), pair[0]->value, pair[1]->value);
    }
}

} // namespace

std::vector<Difference> compare_sweeps(const SweepLayout& first, const SweepLayout& second) {
    const SweepRecord of_first = read_manifest(first);
    const SweepRecord of_second = read_manifest(second);
    if (of_first.rows() != of_second.rows()) {
        return {{"rows", "", 0, 0, fmt::format("{} and {}", of_first.rows(), of_second.rows())}};
    }
    std::vector<Difference> differences;
    for (std::size_t row = 0; row < of_first.rows(); ++row) {
        const std::string name = SweepLayout::row_name(row);
        if (!fs::exists(first.row(row).summary()) || !fs::exists(second.row(row).summary())) {
            differences.push_back({name, "", 0, 0, "it has not been run in both"});
            continue;
        }
        for (Difference& difference : compare_runs(first.row(row), second.row(row))) {
            difference.name += " of " + name;
            differences.push_back(difference);
        }
    }
    return differences;
}

std::vector<Difference> compare_runs(const Layout& first, const Layout& second) {
    const Summary of_first = read_summary(first.summary());
    const Summary of_second = read_summary(second.summary());
    std::vector<Difference> differences;
    if (of_first.status != of_second.status) {
        differences.push_back(
            {"status", "", 0, 0, fmt::format("{} and {}", name_of(of_first.status), name_of(of_second.status))});
    }
    for (const Part part : {Part::results, Part::spikes}) {
        add_arrays(differences, {open_part(first, part, of_first), open_part(second, part, of_second)});
    }
    add_results(differences, of_first, of_second);
    return differences;
}

} // namespace lockstep
