#include "cli/rows.hpp"

#include "cli/arrangement.hpp"
#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/run/assistant.hpp"
#include "engine/run/dealer.hpp"
#include "engine/run/row_reader.hpp"
#include "engine/run/signals.hpp"
#include "engine/run/workers.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/summary_file.hpp"
#include "output/sweep_folder.hpp"

#include <deque>
#include <fmt/core.h>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using Status = Summary::Status;

/// None if the row has to start from nothing. One that failed before it began has a summary and nothing else.
std::optional<Summary> earlier_summary(const Layout& row, bool warns = false) {
    const auto exists = [](const fs::path& file) {
        std::error_code unreachable;
        return fs::exists(file, unreachable);
    };
    if (!exists(row.summary())) {
        return std::nullopt;
    }
    try {
        Summary summary = read_summary(row.summary());
        const bool is_whole = exists(row.scenario()) && (summary.status != Status::finished || exists(row.results()));
        return is_whole || summary.status == Status::failed ? std::optional(summary) : std::nullopt;
    } catch (const InputError& damage) {
        if (warns) {
            print_warning(fmt::format("{}; the row is run again", damage.what()));
        }
        return std::nullopt;
    }
}

/// So that the other shards have it in their table. The row may be in the hands of another job, or the disk full.
void record_early_failure(const Layout& row, const Summary& summary) {
    try {
        const FolderLock lock(made(row.folder));
        if (!earlier_summary(row)) {
            write_summary(row.summary(), summary);
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the first failure is the one to report
    }
}

/// What a rank tells the first of a row.
struct RowReport {
    Summary summary;
    double seconds = 0;
    std::vector<std::string> warnings;

    [[nodiscard]] std::string text() const {
        std::string all = summary_text(summary) + '\0' + std::to_string(seconds);
        for (const std::string& warning : warnings) {
            all += '\0' + warning;
        }
        return all;
    }

    static RowReport in(const std::string& text) {
        const std::vector<std::string_view> parts = split(text, '\0');
        return {summary_in(std::string(parts[0])), std::stod(std::string(parts[1])), {parts.begin() + 2, parts.end()}};
    }
};

/// Runs rows, on any number of threads at once.
class RowRunner {
public:
    RowRunner(const Sweep& sweep, const SweepLayout& layout, const SweepRecord& record, const Arrangement& arrangement,
              const Options& options)
        : sweep_(sweep), layout_(layout), record_(record), arrangement_(arrangement), options_(options) {
        for (int worker = 0; worker < arrangement.jobs && arrangement.shares_gpu(); ++worker) {
            scribes_.emplace_back(Scribe::serve);
        }
    }

    RowReport attempt(std::size_t row, int worker) {
        const Stopwatch watch;
        RowReport report;
        try {
            report.summary = run_row(row, worker, report.warnings);
            std::ranges::move(misses_of(report.summary), std::back_inserter(report.warnings));
        } catch (const std::exception& error) {
            report.summary = earlier_summary(layout_.row(row)).value_or(Summary());
            if (report.summary.status != Status::finished) { // or it could not be extended, and is as it was
                report.summary.status = Status::failed;
            }
            report.summary.failure = failure_message(error);
            if (options_.shard) {
                record_early_failure(layout_.row(row), report.summary);
            }
        }
        report.seconds = watch.seconds();
        return report;
    }

private:
    Summary run_row(std::size_t row, int worker, std::vector<std::string>& warnings) {
        const Layout own = layout_.row(row);
        const std::optional<Summary> earlier = earlier_summary(own);
        const bool has_begun = earlier && fs::exists(own.scenario());
        Reading reading = has_begun ? Reading(read_stored_yaml(own.scenario()), own.folder) : sweep_.reading_of(row);
        apply_overrides(reading.document(), record_.changes);
        Request request = arrangement_.request;
        request.waits_for_gpu = has_begun && waits_for_gpu(options_, earlier->execution.backend);
        const Plan plan = read_plan(reading, all_modules(), request);
        require_same_inputs(reading);
        if (has_begun && earlier->execution.backend != plan.placement.execution.backend) {
            warnings.emplace_back(other_backend_warning);
        }
        require_disk(disk_needed(plan), own);
        if (!has_begun) {
            const FolderLock lock(made(own.folder)); // two shards may have been given the same number
            own.clear();
        }
        if (options_.ranks.are_many() && !options_.quiet && !std::exchange(has_started_, true)) {
            Placement of_all = plan.placement;
            of_all.execution.ranks = options_.ranks;
            print_line("Back end: " + placement_line(of_all));
        }
        RunFolder folder(own, RunFolder::Mode::resume, description_for(plan, worker));
        if (!options_.ranks.are_many() && arrangement_.jobs == 1) {
            return run_watched(plan, folder, options_.quiet);
        }
        return run(plan, folder, {{}, [&](const std::string& warning) { warnings.push_back(warning); }});
    }

    RunFolder::Description description_for(const Plan& plan, int worker) {
        constexpr double largest_to_send = 100e6; // a scribe's orders are copies
        RunFolder::Description description = description_of(plan);
        if (arrangement_.jobs > 1) {
            description.first_patience = 30; // nobody watches one row among many
        }
        if (!scribes_.empty() && plan.placement.memory.checkpoint < largest_to_send) {
            description.scribe = Scribe([&own = scribes_[worker]](const std::string& order) { return own.ask(order); });
        }
        return description;
    }

    void require_same_inputs(const Reading& reading) const {
        for (const auto& [file, hash] : reading.hashes()) {
            if (const auto known = record_.inputs.find(file.string());
                known != record_.inputs.end() && known->second != hash) {
                throw InputError(file.string() + " has changed since the sweep began",
                                 "restore it, or run a new sweep");
            }
        }
    }

    const Sweep& sweep_;
    const SweepLayout& layout_;
    const SweepRecord& record_;
    const Arrangement& arrangement_;
    const Options& options_;
    std::deque<Assistant> scribes_; ///< one for each worker, if those are threads
    bool has_started_ = false;
};

/// The first rank's account of the rows.
class Ledger {
public:
    Ledger(const Sweep& sweep, const SweepLayout& layout, const SweepRecord& record, const Options& options)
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

    /// Whether the latest row that has begun did so there.
    [[nodiscard]] bool began_on(Backend backend) const {
        const auto begun =
            std::find_if(rows_.rbegin(), rows_.rend(), [](const auto& row) { return row && !row->physics.empty(); });
        return begun != rows_.rend() && (*begun)->execution.backend == backend;
    }

    [[nodiscard]] const std::deque<std::size_t>& missing() const { return missing_; }

    std::optional<std::size_t> next_row() {
        if (missing_.empty()) {
            return std::nullopt;
        }
        fs::remove(Layout{layout_.folder}.report()); // it is out of date
        const std::size_t row = missing_.front();
        missing_.pop_front();
        return row;
    }

    void enter(std::size_t row, const RowReport& report) {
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
            print_warning(
                "some rows run on the CPU and some on a GPU, which differ by rounding; --backend chooses one");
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

    int conclude() {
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

    /// A shard may write just after another that knew more, and not all file systems have locks. So it looks again. If
    /// a row is still under way then, the shard that has that row will write later.
    void write_table() {
        read_rows_if_shard();
        do {
            write_sweep_table(layout_, record_, rows_);
        } while (read_rows_if_shard() &&
                 std::ranges::none_of(rows_, [](const auto& row) { return row && row->status == Status::running; }));
    }

private:
    [[nodiscard]] bool is_own(std::size_t row) const { return !options_.shard || options_.shard->holds(row); }

    [[nodiscard]] bool is_complete(std::size_t row) const {
        if (!rows_[row] || rows_[row]->status != Status::finished || record_.changes.empty()) {
            return rows_[row] && rows_[row]->status == Status::finished;
        }
        const fs::path stored = layout_.row(row).scenario();
        return to_yaml(open_stored_document(stored, record_.changes)) == to_yaml(read_stored_yaml(stored));
    }

    [[nodiscard]] std::ptrdiff_t finished() const {
        return std::ranges::count_if(rows_, [](const auto& row) { return row && row->status == Status::finished; });
    }

    [[nodiscard]] bool have_all_ended() const {
        return std::ranges::all_of(rows_, [](const auto& row) { return row && row->status != Status::running; });
    }

    /// A shard goes by the folders, since other jobs write there. Returns whether any row had changed.
    bool read_rows_if_shard() {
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

/// A row that cannot be read says so when its turn comes.
std::vector<RowNeeds> needs_of_rows(const Sweep& sweep, const std::deque<std::size_t>& rows, const SweepRecord& record,
                                    const Request& request) {
    const auto reading_of = [&](std::size_t place) {
        Reading reading = sweep.reading_of(rows[place]);
        apply_overrides(reading.document(), record.changes);
        return reading;
    };
    RowReader reader(reading_of, rows.size(), all_modules(), request, threads_to_read(request));
    std::vector<RowNeeds> needs;
    while (needs.size() < rows.size() && stop_signal() == 0) {
        try {
            needs.push_back(needs_of(reader.next().plan));
        } catch (const std::exception&) {
            needs.emplace_back();
        }
    }
    return needs;
}

/// The rows that are left keep to the back end of those before them.
Request request_for_rows(const std::optional<Ledger>& ledger, const Options& options) {
    const bool began_on_cpu = on_any(options.ranks, ledger && ledger->began_on(Backend::cpu));
    Request request = began_on_cpu ? request_to_resume(options, Backend::cpu) : options.request;
    request.prefers_gpu = options.ranks.are_many() || ledger->began_on(Backend::cuda);
    return request;
}

Arrangement arrange_missing(const Sweep& sweep, const SweepRecord& record, const Ledger& ledger,
                            const std::vector<RowNeeds>& needs, const Request& request, const Options& options) {
    std::vector<RowNeeds> own;
    if (needs.empty()) {
        own = needs_of_rows(sweep, ledger.missing(), record, request);
    } else {
        std::ranges::transform(ledger.missing(), std::back_inserter(own), [&](std::size_t row) { return needs[row]; });
    }
    const int jobs = options.ranks.transport != nullptr ? 1 : options.jobs; // a process of MPI is not to be forked
    Arrangement arrangement = arrange(needs.empty() ? own : needs, own, request, jobs);
    if (!options.quiet && !own.empty()) {
        print_line("Back end: " + arrangement.line());
    }
    return arrangement;
}

} // namespace

int run_missing_rows(const Sweep& sweep, const SweepLayout& layout, const std::vector<RowNeeds>& needs,
                     const Options& options) {
    const Ranks& ranks = options.ranks;
    wait_for_all(ranks);
    if (!layout.exists()) {
        throw InputError(layout.folder.string() + ": this node does not see the sweep that rank 0 has begun there",
                         "choose a folder that all nodes share with -o");
    }
    const SweepRecord record = read_manifest(layout);
    std::optional<Ledger> ledger;
    if (ranks.is_first()) {
        ledger.emplace(sweep, layout, record, options);
    }
    const Request request = request_for_rows(ledger, options);
    const Arrangement arrangement =
        ranks.are_many() ? Arrangement{request, {}} : arrange_missing(sweep, record, *ledger, needs, request, options);
    RowRunner runner(sweep, layout, record, arrangement, options);
    const Errands errands{[&](std::size_t row, int worker) { return runner.attempt(row, worker).text(); },
                          [&] { return ledger->next_row(); },
                          [&](std::size_t row, const std::string& text) { ledger->enter(row, RowReport::in(text)); }};
    if (arrangement.jobs > 1) {
        try {
            work_side_by_side(errands, arrangement.jobs,
                              arrangement.shares_gpu() ? Workers::threads : Workers::processes);
        } catch (const RunFailure&) {
            ledger->write_table();
            throw;
        }
    } else {
        deal_out(ranks, errands);
    }
    return ledger ? ledger->conclude() : done;
}

} // namespace lockstep::cli
