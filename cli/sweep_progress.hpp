#pragma once

#include "cli/row_runner.hpp"
#include "engine/compute/stopwatch.hpp"

#include <set>

namespace lockstep::cli {

/// The first rank's account of the rows.
class SweepProgress {
public:
    SweepProgress(const Sweep& sweep, const SweepLayout& layout, const SweepRecord& record, const Options& options);

    /// Whether the latest row that has begun did so there.
    [[nodiscard]] bool began_on(Backend backend) const;
    [[nodiscard]] const std::deque<std::size_t>& missing() const { return missing_; }

    std::optional<std::size_t> next_row();
    void enter(std::size_t row, const RowReport& report);
    int conclude();

    /// A shard may write just after another that knew more, and not all file systems have locks. So it looks again. If
    /// a row is still under way then, the shard that has that row will write later.
    void write_table();

private:
    [[nodiscard]] bool is_own(std::size_t row) const { return !options_.shard || options_.shard->holds(row); }

    [[nodiscard]] bool is_complete(std::size_t row) const;
    [[nodiscard]] std::ptrdiff_t finished() const;
    [[nodiscard]] bool have_all_ended() const;

    /// A shard goes by the folders, since other jobs write there. Returns whether any row had changed.
    bool read_rows_if_shard();

    const Sweep& sweep_;
    const SweepLayout& layout_;
    const SweepRecord& record_;
    const Options& options_;
    std::vector<std::optional<Summary>> rows_;
    std::deque<std::size_t> missing_;
    std::set<Backend> backends_;
    int failures_ = 0;
    Stopwatch since_table_;
    double patience_ = 0; ///< so that writing a long table takes at most a twentieth of the time
};

} // namespace lockstep::cli
