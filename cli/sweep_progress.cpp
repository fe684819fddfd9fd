#include "cli/sweep_progress.hpp"
#include "cli/launch.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "engine/run/signals.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/summary_file.hpp"

#include <fmt/core.h>

namespace lockstep::cli {

namespace fs = std::filesystem;
using Status = Summary::Status;

SweepProgress::SweepProgress(const Sweep& sweep, const SweepLayout& layout, const SweepRecord& record,
                             const Options& options)
    : sweep_(sweep), layout_(layout), record_(record), options_(options), rows_(sweep.rows()) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        rows_[row] = earlier_summary(layout.row(row), is_own(row));
        if (is_own(row) && !is_complete(row)) {
            missing_.push_back(row);
        }
    }
    if (!options.shard) {
        remove_shared_parts(layout.manifest());
        remove_shared_parts(layout.table());
    }
    if (!options.shard || !fs::exists(layout.table())) {
        write_table();
    }
}

bool SweepProgress::began_on(Backend backend) const {
    const auto begun =
        std::find_if(rows_.rbegin(), rows_.rend(), [](const auto& row) { return row && !row->physics.empty(); });
    return begun != rows_.rend() && (*begun)->execution.backend == backend;
}

std::optional<std::size_t> SweepProgress::next_row() {
    if (missing_.empty()) {
        return std::nullopt;
    }
    fs::remove(Layout{layout_.folder}.report()); // it is out of date
    const std::size_t row = missing_.front();
    missing_.pop_front();
    return row;
}

void SweepProgress::enter(std::size_t row, const RowReport& report) {
    const std::string name = fmt::format("{} ({})", SweepLayout::row_name(row), sweep_.described(row));
    const Summary& summary = rows_[row].emplace(report.summary);
    if (!summary.failure.empty()) {
        ++failures_;
        report_failure(RunFailure(name + " failed: " + summary.failure));
    } else if (!options_.quiet) {
        print_line(fmt::format("{} of {}: {} {} in {}", row + 1, rows_.size(), name, name_of(summary.status),
                               duration_text(report.seconds)));
    }
    if (summary.status == Status::finished && backends_.insert(summary.execution.backend).second &&
        backends_.size() > 1) {
        print_warning("some rows run on the CPU and some on a GPU, which differ by rounding; --backend chooses one");
    }
    for (const std::string& warning : report.warnings) {
        print_warning(fmt::format("{}: {}", name, warning));
    }
    if (!options_.shard && since_table_.seconds() > patience_) {
        since_table_.lap();
        write_table();
        patience_ = 20 * since_table_.lap();
    }
}

int SweepProgress::conclude() {
    write_table();
    const std::string tally = fmt::format("{} of {} rows are finished{}", finished(), rows_.size(),
                                          failures_ > 0 ? fmt::format(", and {} failed", failures_) : "");
    if (stop_signal() != 0) {
        print_line(fmt::format("Stopped; {}. To go on: lockstep resume {}{}", tally, shell_word(layout_.folder),
                               options_.shard ? " --shard " + options_.shard->name() : ""));
        return signalled + stop_signal();
    }
    if (options_.report && (!options_.shard || have_all_ended())) {
        add_report(layout_.folder);
    }
    if (!options_.quiet) {
        print_line(fmt::format("{}.\n\nFiles", tally));
        print_table({{layout_.table().string(), "the swept values, status and results of each row"},
                     {(layout_.folder / "row_*").string(), "a run folder for each row"}});
        print_how_to_see(layout_.folder);
    }
    return failures_ > 0 ? failed : done;
}

void SweepProgress::write_table() {
    read_rows_if_shard();
    do {
        write_sweep_table(layout_, record_, rows_);
    } while (read_rows_if_shard() &&
             std::ranges::none_of(rows_, [](const auto& row) { return row && row->status == Status::running; }));
}

bool SweepProgress::is_complete(std::size_t row) const {
    if (!rows_[row] || rows_[row]->status != Status::finished || record_.changes.empty()) {
        return rows_[row] && rows_[row]->status == Status::finished;
    }
    const fs::path stored = layout_.row(row).scenario();
    return to_yaml(open_stored_document(stored, record_.changes)) == to_yaml(read_stored_yaml(stored));
}

std::ptrdiff_t SweepProgress::finished() const {
    return std::ranges::count_if(rows_, [](const auto& row) { return row && row->status == Status::finished; });
}

bool SweepProgress::have_all_ended() const {
    return std::ranges::all_of(rows_, [](const auto& row) { return row && row->status != Status::running; });
}

bool SweepProgress::read_rows_if_shard() {
    const auto stage_of = [](const std::optional<Summary>& row) {
        return row ? std::optional(std::pair(row->status, row->status == Status::running ? 0 : row->now.steps))
                   : std::nullopt;
    };
    bool has_changed = false;
    for (std::size_t row = 0; row < rows_.size() && options_.shard; ++row) {
        const auto before = stage_of(std::exchange(rows_[row], earlier_summary(layout_.row(row))));
        has_changed = has_changed || before != stage_of(rows_[row]);
    }
    return has_changed;
}

} // namespace lockstep::cli
