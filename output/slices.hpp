#pragma once

#include "engine/model/outputs.hpp"
#include "output/pieces.hpp"

/// Where frames, series and curves stand in results.h5.
namespace lockstep {

/// The times of the frames from number `first` on.
Slice frame_times_slice(std::int64_t first, std::vector<double> times, const std::string& time_unit);

/// Frame number `index`. Its constant fields are left out unless `with_constants`.
std::vector<Slice> frame_slices(Frame frame, std::int64_t index, bool with_constants, const Outputs& outputs,
                                const std::string& time_unit);

/// Samples from number `first` on.
std::vector<Slice> series_slices(const SeriesGroup& group, std::int64_t first, const std::vector<double>& rows);

/// Spikes from number `first` on, with the times first.
std::vector<Slice> spike_slices(const std::string& population, std::int64_t first, SpikeList spikes);

std::vector<Slice> curve_slices(const CurveOutput& declared, Curve curve);

std::vector<Slice> table_slices(const TableOutput& declared, std::vector<Values> columns);

std::vector<Slice> chart_slices(Chart chart, const Outputs& outputs);

} // namespace lockstep
