#pragma once

#include "cli/arrangement.hpp"
#include "cli/commands.hpp"
#include "engine/run/assistant.hpp"
#include "engine/run/sweep.hpp"
#include "output/run_folder.hpp"
#include "output/sweep_folder.hpp"

#include <deque>

namespace lockstep::cli {

/// None if the row has to start from nothing. One that failed before it began has a summary and nothing else.
std::optional<Summary> earlier_summary(const Layout& row, bool warns = false);

/// What a rank tells the first of a row.
struct RowReport {
    Summary summary;
    double seconds = 0;
    std::vector<std::string> warnings;

    [[nodiscard]] std::string text() const;
    static RowReport in(const std::string& text);
};

/// Runs rows, on any number of threads at once.
class RowRunner {
public:
    RowRunner(const Sweep& sweep, const SweepLayout& layout, const SweepRecord& record, const Arrangement& arrangement,
              const Options& options);
    RowReport attempt(std::size_t row, int worker);

private:
    Summary run_row(std::size_t row, int worker, std::vector<std::string>& warnings);
    RunFolder::Description description_for(const Plan& plan, int worker);
    void require_same_inputs(const Reading& reading) const;

    const Sweep& sweep_;
    const SweepLayout& layout_;
    const SweepRecord& record_;
    const Arrangement& arrangement_;
    const Options& options_;
    std::deque<Assistant> scribes_; ///< one for each worker, if those are threads
    bool has_started_ = false;
};

} // namespace lockstep::cli
