#include "cli/rows.hpp"

#include "cli/arrangement.hpp"
#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/sweep_progress.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/run/dealer.hpp"
#include "engine/run/overrides.hpp"
#include "engine/run/row_reader.hpp"
#include "engine/run/signals.hpp"
#include "engine/run/workers.hpp"
#include "output/sweep_folder.hpp"

#include <deque>

namespace lockstep::cli {
namespace {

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
Request request_for_rows(const std::optional<SweepProgress>& progress, const Options& options) {
    const bool began_on_cpu = on_any(options.ranks, progress && progress->began_on(Backend::cpu));
    Request request = began_on_cpu ? request_to_resume(options, Backend::cpu) : options.request;
    request.prefers_gpu = options.ranks.are_many() || progress->began_on(Backend::cuda);
    return request;
}

Arrangement arrange_missing(const Sweep& sweep, const SweepRecord& record, const SweepProgress& progress,
                            const std::vector<RowNeeds>& needs, const Request& request, const Options& options) {
    std::vector<RowNeeds> own;
    if (needs.empty()) {
        own = needs_of_rows(sweep, progress.missing(), record, request);
    } else {
        std::ranges::transform(progress.missing(), std::back_inserter(own),
                               [&](std::size_t row) { return needs[row]; });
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
    std::optional<SweepProgress> progress;
    if (ranks.is_first()) {
        progress.emplace(sweep, layout, record, options);
    }
    const Request request = request_for_rows(progress, options);
    const Arrangement arrangement = ranks.are_many()
                                        ? Arrangement{request, {}}
                                        : arrange_missing(sweep, record, *progress, needs, request, options);
    RowRunner runner(sweep, layout, record, arrangement, options);
    const Errands errands{[&](std::size_t row, int worker) { return runner.attempt(row, worker).text(); },
                          [&] { return progress->next_row(); },
                          [&](std::size_t row, const std::string& text) { progress->enter(row, RowReport::in(text)); }};
    if (arrangement.jobs > 1) {
        try {
            work_side_by_side(errands, arrangement.jobs,
                              arrangement.shares_gpu() ? Workers::threads : Workers::processes);
        } catch (const RunFailure&) {
            progress->write_table();
            throw;
        }
    } else {
        deal_out(ranks, errands);
    }
    return progress ? progress->conclude() : done;
}

} // namespace lockstep::cli
