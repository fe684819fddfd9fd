#include "cli/row_runner.hpp"
#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/outcome.hpp"
#include "cli/terminal.hpp"
#include "engine/run/overrides.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/summary_file.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using Status = Summary::Status;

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

} // namespace

std::optional<Summary> earlier_summary(const Layout& row, bool warns) {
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

std::string RowReport::text() const {
    std::string all = summary_text(summary) + '\0' + std::to_string(seconds);
    for (const std::string& warning : warnings) {
        all += '\0' + warning;
    }
    return all;
}

RowReport RowReport::in(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, '\0');
    return {summary_in(std::string(parts[0])), std::stod(std::string(parts[1])), {parts.begin() + 2, parts.end()}};
}

RowRunner::RowRunner(const Sweep& sweep, const SweepLayout& layout, const SweepRecord& record,
                     const Arrangement& arrangement, const Options& options)
    : sweep_(sweep), layout_(layout), record_(record), arrangement_(arrangement), options_(options) {
    for (int worker = 0; worker < arrangement.jobs && arrangement.shares_gpu(); ++worker) {
        scribes_.emplace_back(Scribe::serve);
    }
}

RowReport RowRunner::attempt(std::size_t row, int worker) {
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

Summary RowRunner::run_row(std::size_t row, int worker, std::vector<std::string>& warnings) {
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

RunFolder::Description RowRunner::description_for(const Plan& plan, int worker) {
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

void RowRunner::require_same_inputs(const Reading& reading) const {
    for (const auto& [file, hash] : reading.hashes()) {
        if (const auto known = record_.inputs.find(file.string());
            known != record_.inputs.end() && known->second != hash) {
            throw InputError(file.string() + " has changed since the sweep began", "restore it, or run a new sweep");
        }
    }
}

} // namespace lockstep::cli
