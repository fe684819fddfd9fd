#include "cli/sweep.hpp"

#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "engine/run/signals.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/summary_file.hpp"
#include "output/sweep_folder.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using Status = Summary::Status;

/// Runs the rows that a sweep's folder lacks, and keeps its table up to date.
class RowRunner {
public:
    RowRunner(const Sweep& sweep, SweepLayout layout, SweepRecord record, const Options& options)
        : sweep_(sweep), layout_(std::move(layout)), record_(std::move(record)), options_(options),
          request_(options.request), rows_(sweep.rows()) {
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            rows_[row] = earlier_summary(row);
            if (rows_[row]) {
                request_ = request_to_resume(options, rows_[row]->execution.backend);
            }
        }
    }

    int run_missing() {
        write_sweep_table(layout_, record_, rows_);
        Stopwatch since_table;
        double patience = 0; // so that writing a long table takes at most a twentieth of the time
        for (std::size_t row = 0; row < rows_.size() && stop_signal() == 0; ++row) {
            if (is_complete(row)) {
                continue;
            }
            fs::remove(Layout{layout_.folder}.report()); // it is out of date
            attempt(row);
            if (since_table.seconds() > patience) {
                since_table.lap();
                write_sweep_table(layout_, record_, rows_);
                patience = 20 * since_table.lap();
            }
        }
        write_sweep_table(layout_, record_, rows_);
        return conclude();
    }

private:
    /// None if the row has to start from nothing.
    [[nodiscard]] std::optional<Summary> earlier_summary(std::size_t row) const {
        const Layout own = layout_.row(row);
        if (!fs::exists(own.summary()) || !fs::exists(own.scenario())) {
            return std::nullopt;
        }
        try {
            Summary summary = read_summary(own.summary());
            return summary.status == Status::finished && !fs::exists(own.results()) ? std::nullopt
                                                                                    : std::optional(summary);
        } catch (const InputError& damage) {
            print_warning(fmt::format("{}; the row is run again", damage.what()));
            return std::nullopt;
        }
    }

    [[nodiscard]] bool is_complete(std::size_t row) const {
        if (!rows_[row] || rows_[row]->status != Status::finished || record_.changes.empty()) {
            return rows_[row] && rows_[row]->status == Status::finished;
        }
        const fs::path stored = layout_.row(row).scenario();
        return to_yaml(open_document(stored, record_.changes)) == to_yaml(read_yaml(stored));
    }

    Summary run_row(std::size_t row) {
        const Layout own = layout_.row(row);
        Reading reading = rows_[row] ? Reading(read_yaml(own.scenario()), own.folder) : sweep_.reading_of(row);
        apply_overrides(reading.document(), record_.changes);
        const Plan plan = read_plan(reading, all_modules(), request_);
        for (const auto& [file, hash] : reading.hashes()) {
            if (const auto known = record_.inputs.find(file.string());
                known != record_.inputs.end() && known->second != hash) {
                throw InputError(file.string() + " has changed since the sweep began",
                                 "restore it, or run a new sweep");
            }
        }
        require_disk(disk_needed(plan), own);
        if (!rows_[row]) {
            own.clear();
        }
        if (!options_.quiet && !std::exchange(has_started_, true)) {
            print_line("Back end: " + placement_line(plan.placement));
        }
        RunFolder folder(own, RunFolder::Mode::resume, description_of(plan));
        return run_watched(plan, folder, options_.quiet);
    }

    void attempt(std::size_t row) {
        const Stopwatch watch;
        const std::string name = fmt::format("{} ({})", SweepLayout::row_name(row), sweep_.described(row));
        try {
            rows_[row] = run_row(row);
            if (!options_.quiet) {
                print_line(fmt::format("{} of {}: {} {} in {}", row + 1, rows_.size(), name,
                                       name_of(rows_[row]->status), duration_text(watch.seconds())));
            }
            warn_of_misses(*rows_[row], name + ": ");
        } catch (const std::exception& error) {
            rows_[row] = earlier_summary(row).value_or(Summary());
            if (rows_[row]->status != Status::finished) { // or it could not be extended, and is as it was
                rows_[row]->status = Status::failed;
            }
            ++failures_;
            rows_[row]->failure = failure_message(error);
            report_failure(RunFailure(name + " failed: " + rows_[row]->failure));
        }
    }

    [[nodiscard]] int conclude() const {
        const auto finished = std::count_if(rows_.begin(), rows_.end(),
                                            [](const auto& row) { return row && row->status == Status::finished; });
        const std::string tally = fmt::format("{} of {} rows are finished{}", finished, rows_.size(),
                                              failures_ > 0 ? fmt::format(", and {} failed", failures_) : "");
        if (stop_signal() != 0) {
            print_line(fmt::format("Stopped; {}. To go on: lockstep resume {}", tally, shell_word(layout_.folder)));
            return signalled + stop_signal();
        }
        if (options_.report) {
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

    const Sweep& sweep_;
    SweepLayout layout_;
    SweepRecord record_;
    const Options& options_;
    Request request_;
    std::vector<std::optional<Summary>> rows_;
    bool has_started_ = false;
    int failures_ = 0;
};

bool sets_end(const std::string& path) {
    return path == "time" || path == "time.end" || path == "time.steps";
}

/// Keeps the changes for later, once each row is known to take them.
void add_changes(SweepRecord& record, const Sweep& sweep, const Options& options) {
    require_only_later_changes(options.overrides);
    for (const std::string& assignment : options.overrides) {
        const std::string path = path_of_override(assignment);
        for (const SweepRecord::Key& key : record.keys) {
            if (is_at_or_below(path, key.variable.name) || (sets_end(path) && sets_end(key.variable.name))) {
                throw InputError(fmt::format("--set {}: {} is swept", assignment, key.variable.name),
                                 "resume the folders of the rows one by one");
            }
        }
        std::erase_if(record.changes, [&](const std::string& earlier) { return path_of_override(earlier) == path; });
        record.changes.push_back(assignment);
    }
    for (std::size_t row = 0; row < sweep.rows() && !options.overrides.empty(); ++row) {
        Reading reading = sweep.reading_of(row);
        apply_overrides(reading.document(), record.changes);
        read_plan(reading, all_modules(), options.request);
    }
}

} // namespace

CheckedSweep check_sweep(Sweep& sweep, const Request& request) {
    constexpr std::size_t most_warnings = 20;
    CheckedSweep checked;
    std::set<std::string> warnings;
    checked.record = sweep.check(all_modules(), request, [&](std::size_t row, const Plan& plan) {
        checked.disk += disk_needed(plan);
        const Memory& memory = plan.placement.memory;
        checked.memory = {std::max(checked.memory.host, memory.host), std::max(checked.memory.device, memory.device)};
        for (const std::string& warning : plan.warnings) {
            if (warnings.size() < most_warnings && warnings.insert(warning).second) {
                print_warning(fmt::format("from row {} ({}): {}", row, sweep.described(row), warning));
            }
        }
    });
    if (warnings.size() == most_warnings) {
        print_warning("there may be more; the summary.json of each row has all of its own");
    }
    return checked;
}

int run_sweep(Sweep sweep, const SweepLayout& layout, const Options& options) {
    const CheckedSweep checked = check_sweep(sweep, options.request);
    require_usable(layout, sweep.rows(), options.force);
    if (stop_signal() != 0) {
        print_line("Stopped before the start; nothing was written.");
        return signalled + stop_signal();
    }
    require_disk(checked.disk, {layout.folder});
    const FolderLock lock(made(layout.folder));
    layout.exists() ? remove_sweep(layout) : Layout{layout.folder}.clear();
    for (std::size_t row = 0; row < sweep.rows(); ++row) {
        layout.row(row).clear();
    }
    write_manifest(layout, checked.record);
    write_text(layout.scenario(), sweep.scenario());
    if (!options.quiet) {
        print_line(fmt::format("{}{}A sweep of {} rows.", checked.record.title,
                               checked.record.title.empty() ? "" : "\n", sweep.rows()));
    }
    return RowRunner(sweep, layout, checked.record, options).run_missing();
}

int resume_sweep(const Options& options) {
    const SweepLayout layout{options.path};
    const FolderLock lock(layout.folder);
    SweepRecord record = read_manifest(layout);
    const Node document = read_yaml(layout.scenario());
    const std::optional<Sweep> sweep =
        is_sweep(document) ? std::optional(Sweep(document, layout.folder)) : std::nullopt;
    if (!sweep || sweep->fingerprint() != record.fingerprint) {
        throw InputError(layout.scenario().string() + ": it has changed since the sweep began",
                         "restore it, or run it as a new sweep");
    }
    add_changes(record, *sweep, options);
    write_manifest(layout, record);
    return RowRunner(*sweep, layout, record, options).run_missing();
}

} // namespace lockstep::cli
