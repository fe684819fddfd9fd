#pragma once

#include "physics/josephson/analysis/estimates.hpp"
#include "physics/josephson/solver/flux_tally.hpp"

/// From the records of a finished run to what a laboratory would measure.
namespace lockstep::josephson {

struct Evidence {
    const Setup& setup;
    const Record* records;
    const double* readings;
    const FluxTally& flux;
    int threads;

    [[nodiscard]] std::span<const Record> records_of(const Ensemble& ensemble) const {
        return {records + ensemble.first_record, std::size_t(ensemble.size)};
    }
};

/// Direct escape, and retrapping.
void add_escape(const Point& point, const Evidence& evidence, Findings& findings);
void add_forward_flux(const Point& point, const Evidence& evidence, Findings& findings);
void add_detection(const Point& point, const Evidence& evidence, Findings& findings);
void add_iv(const Point& point, const Evidence& evidence, Findings& findings);

/// The table `events` of a point.
std::vector<Values> event_columns(const Point& point, const Evidence& evidence);

/// Hands out the results, curves, tables and chart of all points.
void report(const Evidence& evidence, Sink& sink);

} // namespace lockstep::josephson
