#pragma once

#include "engine/model/sweep_record.hpp"
#include "engine/run/plan.hpp"
#include "engine/scenario/value_list.hpp"

namespace lockstep {

/// Whether a scenario has a `sweep` with anything in it.
bool is_sweep(const Node& document);

/// A scenario with a `sweep`, as one plain scenario for each row.
class Sweep {
public:
    /// Throws an InputError if the sweep itself is wrong. Files that the scenario names are found from `folder`.
    Sweep(Node document, std::filesystem::path folder);

    [[nodiscard]] std::size_t rows() const { return combinations_.count(); }
    [[nodiscard]] std::string described(std::size_t row) const { return combinations_.described(row); }
    [[nodiscard]] Reading reading_of(std::size_t row) const;

    /// Reads and checks each row, on up to `threads` at once, and hands its plan to `visit`. Throws one InputError for
    /// all that is wrong.
    SweepRecord check(const std::vector<Module>& modules, const Request& request, int threads,
                      const std::function<void(std::size_t row, const Plan&)>& visit);

    /// As YAML. After `check` its inputs are named by whole path, and by hash unless the path itself is swept.
    [[nodiscard]] std::string scenario() const;

    /// Of all in that which a resumed sweep must share with its rows.
    [[nodiscard]] std::string fingerprint() const;

private:
    void write_out_removals(const std::vector<Module>& modules, const Request& request);
    void note_row(std::size_t row, const Node& filled, SweepRecord& record);
    void pin_inputs(Node& written, const Node& filled, bool is_swept_value) const;

    Node shared_; ///< the document without its sweep
    std::filesystem::path folder_;
    Combinations combinations_;
    Node written_sweep_;
};

} // namespace lockstep
