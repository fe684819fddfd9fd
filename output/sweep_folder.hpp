#pragma once

#include "engine/model/store.hpp"
#include "engine/model/sweep_record.hpp"
#include "output/files.hpp"
#include "output/layout.hpp"

namespace lockstep {

void write_manifest(const SweepLayout& layout, const SweepRecord& record, IfThere if_there = IfThere::replace);
SweepRecord read_manifest(const SweepLayout& layout);

/// Writes sweep.csv. A row with no summary has not been started.
void write_sweep_table(const SweepLayout& layout, const SweepRecord& record,
                       const std::vector<std::optional<Summary>>& rows);

/// Throws an InputError if a new sweep would overwrite anything there, unless that is an earlier run or sweep and is
/// to be replaced.
void require_usable(const SweepLayout& layout, std::size_t rows, bool replace);

/// Removes what a sweep wrote in the folder, and nothing else.
void remove_sweep(const SweepLayout& layout);

} // namespace lockstep
