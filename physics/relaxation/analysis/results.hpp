#pragma once

#include "physics/relaxation/analysis/snapshot.hpp"

namespace lockstep::relaxation {

/// By their names without the stage.
using Results = std::map<std::string, double>;

/// All that a shape alone gives.
Results results_of(const Snapshot& snapshot);

/// What the stages have given so far.
class History {
public:
    explicit History(const Structure& structure);

    /// Of the next increment of a stage, or of the end of form finding.
    void add(int stage, const Results& results);
    void add_update(int stage, double prestress_error, double movement);

    void report(Sink& sink) const;
    void state(Archive& archive);

private:
    struct Record {
        std::vector<double> rows;    ///< for each increment, a value for each of the stage's results
        std::vector<double> updates; ///< for each, the error and the movement
    };

    [[nodiscard]] const std::vector<Variable>& declared(std::size_t stage) const;
    [[nodiscard]] double at_end(std::size_t stage, std::size_t result) const;
    void report_envelope(Sink& sink) const;
    void report_curves(std::size_t stage, Sink& sink) const;

    const Structure& structure_;
    std::vector<Variable> of_analysis_;
    std::vector<Variable> of_form_finding_;
    std::vector<Record> records_;
};

} // namespace lockstep::relaxation
