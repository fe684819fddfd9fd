#include "output/disk.hpp"

#include <algorithm>

namespace lockstep {
namespace {

using When = FieldOutput::When;

/// Values in results.h5 stand twice while it is put together from its pieces.
constexpr double hdf5_copies = 2;

/// Each piece describes each series anew, in about 500 bytes.
constexpr double overhead_per_series = 50'000;

/// The start, the end, and each multiple of `every`, but at most one a step.
double outputs_in(double steps, const Span& every, double step) {
    return steps / std::max(1.0, every.counts_steps() ? double(every.steps) : every.time / step) + 2;
}

double field_bytes(const Outputs& outputs, const RunSettings& settings, double frames, double points) {
    constexpr double overhead_per_frame = 16384;
    constexpr double exported_words = 3;                                 // as text, without GDAL
    double values_per_point = outputs.fields_on_points ? 4 * frames : 0; // the coordinates, and a vertex
    for (const FieldOutput& field : outputs.fields) {
        const bool chosen = std::count(settings.fields.begin(), settings.fields.end(), field.name) > 0;
        const double in_hdf5 = chosen ? frames : field.when == When::constant || field.when == When::at_end ? 1 : 0;
        const double in_vtk = field.when == When::constant ? frames : in_hdf5;
        values_per_point += outputs.fields_are_maps ? in_hdf5 * exported_words : 0;
        values_per_point +=
            in_hdf5 * field.components * hdf5_copies + in_vtk * (field.components == 2 ? 3 : field.components);
    }
    return values_per_point * points * double(bytes_of(settings.precision)) + frames * overhead_per_frame;
}

} // namespace

double disk_needed(const Outputs& outputs, const RunSettings& settings, const Estimate& estimate,
                   const Memory& memory) {
    const double steps = expected_steps(settings, estimate);
    double bytes = 2 * memory.checkpoint; // the old one stays until the new one is whole
    bytes += hdf5_copies * estimate.table_bytes + (hdf5_copies + 1) * estimate.field_bytes;
    for (const SeriesGroup& group : outputs.series) {
        const double samples = outputs_in(steps, settings.series_every, estimate.step);
        bytes += double(group.series.size() + 1) * (hdf5_copies * samples * sizeof(double) + overhead_per_series);
    }
    if (settings.frame_every && estimate.field_points > 0) {
        const double frames =
            settings.frame_every->is_endless() ? 1 : outputs_in(steps, *settings.frame_every, estimate.step);
        bytes += field_bytes(outputs, settings, frames, estimate.field_points);
    }
    return bytes;
}

double disk_available(const Layout& layout) {
    std::filesystem::path existing = std::filesystem::absolute(layout.folder);
    while (!std::filesystem::exists(existing)) {
        existing = existing.parent_path();
    }
    auto bytes = double(std::filesystem::space(existing).available);
    for (const auto& file : layout.own_files()) {
        bytes += std::filesystem::is_regular_file(file) ? double(std::filesystem::file_size(file)) : 0;
    }
    return bytes;
}

} // namespace lockstep
