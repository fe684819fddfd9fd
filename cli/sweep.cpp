#include "cli/sweep.hpp"

#include "cli/arrangement.hpp"
#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/rows.hpp"
#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/compute/machine.hpp"
#include "engine/run/fingerprint.hpp"
#include "engine/run/overrides.hpp"
#include "engine/run/signals.hpp"
#include "engine/scenario/units.hpp"
#include "engine/scenario/yaml.hpp"
#include "output/sweep_folder.hpp"

#include <fmt/core.h>
#include <future>

namespace lockstep::cli {
namespace {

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
    for (std::size_t row = 0; row < sweep.rows(); ++row) {
        Reading reading = sweep.reading_of(row);
        apply_overrides(reading.document(), record.changes);
        read_plan(reading, all_modules(), options.request);
    }
}

FolderLock::Holder holder_for(const Options& options) {
    return options.shard ? FolderLock::Holder::among_shards : FolderLock::Holder::alone;
}

void warn_of_crowding(const Memory& of_row, std::size_t rows) {
    const auto at_once = std::min<std::size_t>(machine_share().ranks, rows);
    if (const double needed = double(at_once) * of_row.host; needed > available_memory()) {
        print_warning(fmt::format("{} rows at once may need {} of memory, but {} is free; start fewer ranks on a node",
                                  at_once, readable(needed, "B", 3), readable(available_memory(), "B", 3)));
    }
}

/// Another shard may begin the sweep while this one looks, and its files are then no obstacle.
void require_usable_by_shard(const SweepLayout& layout, std::size_t rows) {
    try {
        require_usable(layout, rows, false);
    } catch (const InputError&) {
        if (!layout.exists()) {
            throw;
        }
    }
}

/// Whichever shard is first begins the sweep, and each checks that it is its own.
void join_sweep(const Sweep& sweep, const SweepRecord& record, const SweepLayout& layout) {
    write_manifest(layout, record, IfThere::keep);
    if (read_manifest(layout).fingerprint == record.fingerprint) {
        write_shared_text(layout.scenario(), sweep.scenario(), IfThere::keep);
        if (to_yaml(read_stored_yaml(layout.scenario())) == to_yaml(parse_yaml({"sweep", sweep.scenario()}))) {
            return;
        }
    }
    throw InputError(layout.folder.string() + ": the folder holds another sweep",
                     "give all shards the same scenario and --set, or choose another folder with -o");
}

void begin_sweep(const Sweep& sweep, const SweepRecord& record, const SweepLayout& layout) {
    layout.exists() ? remove_sweep(layout) : Layout{layout.folder}.clear();
    for (std::size_t row = 0; row < sweep.rows(); ++row) {
        layout.row(row).clear();
    }
    const Layout top{layout.folder};
    write_text(top.next_scenario(), sweep.scenario());
    write_manifest(layout, record);
    top.adopt_next_scenario();
}

void prepare_for_rows(const Options& options) {
    if (options.jobs != 1 && options.ranks.transport == nullptr) {
        prepare_for_many_runs();
    }
}

/// The rows are checked against a glance at the GPU, which must come before the start takes its memory.
CheckedSweep check_while_gpu_starts(Sweep& sweep, Request request) {
    if (request.backend != Backend::cuda || !glance_at_gpu()) {
        return check_sweep(sweep, request);
    }
    std::future<GpuSearch> starting = std::async([] { return find_gpu(); });
    request.only_looks = true;
    CheckedSweep checked = check_sweep(sweep, request);
    if (const GpuSearch search = starting.get(); !search.gpu) {
        refuse_gpu(search.why_none);
    }
    return checked;
}

void announce(const SweepRecord& record, const Options& options) {
    if (!options.quiet) {
        const std::string part = options.shard ? ", of which this is shard " + options.shard->name() : "";
        print_line(fmt::format("{}{}A sweep of {} rows{}.", record.title, record.title.empty() ? "" : "\n",
                               record.rows(), part));
    }
}

} // namespace

Memory CheckedSweep::most_memory(Backend backend) const {
    Memory most;
    for (const RowNeeds& row : needs) {
        const Memory& own = backend == Backend::cpu ? row.on_cpu : row.on_gpu;
        most = {std::max(most.host, own.host), std::max(most.device, own.device)};
    }
    return most;
}

CheckedSweep check_sweep(Sweep& sweep, const Request& request) {
    constexpr std::size_t most_warnings = 20;
    CheckedSweep checked;
    std::set<std::string> warnings;
    checked.record =
        sweep.check(all_modules(), request, threads_to_read(request), [&](std::size_t row, const Plan& plan) {
            checked.disk += disk_needed(plan);
            checked.needs.push_back(needs_of(plan));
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
    if (options.shard && options.force) {
        throw InputError("--force: one shard would remove what another has done",
                         "remove the folder before the jobs start, or choose another with -o");
    }
    prepare_for_rows(options);
    require_same_scenario(sweep.scenario(), options.ranks);
    CheckedSweep checked;
    if (options.ranks.is_first()) {
        checked = check_while_gpu_starts(sweep, options.request);
        warn_of_crowding(checked.most_memory(options.request.backend.value_or(Backend::cpu)), sweep.rows());
        options.shard ? require_usable_by_shard(layout, sweep.rows())
                      : require_usable(layout, sweep.rows(), options.force);
    }
    if (agreed_stop_signal(options.ranks) != 0) {
        print_line("Stopped before the start; nothing was written.");
        return signalled + stop_signal();
    }
    std::optional<FolderLock> lock;
    if (options.ranks.is_first()) {
        require_disk(options.shard && layout.exists() ? 0 : checked.disk, {layout.folder});
        lock.emplace(made(layout.folder), holder_for(options));
        options.shard ? join_sweep(sweep, checked.record, layout) : begin_sweep(sweep, checked.record, layout);
        announce(checked.record, options);
    }
    return run_missing_rows(sweep, layout, checked.needs, options);
}

int resume_sweep(const Options& options) {
    prepare_for_rows(options);
    const SweepLayout layout{options.path};
    std::optional<FolderLock> lock;
    if (options.ranks.is_first()) {
        lock.emplace(layout.folder, holder_for(options));
        Layout{layout.folder}.adopt_next_scenario();
    }
    wait_for_all(options.ranks);
    SweepRecord record = read_manifest(layout);
    const Node document = read_stored_yaml(layout.scenario());
    const std::optional<Sweep> sweep =
        is_sweep(document) ? std::optional(Sweep(document, layout.folder)) : std::nullopt;
    if (!sweep || sweep->fingerprint() != record.fingerprint) {
        throw InputError(layout.scenario().string() + ": it has changed since the sweep began",
                         "restore it, or run it as a new sweep");
    }
    require_same_scenario(sweep->scenario(), options.ranks);
    if (options.ranks.is_first() && !options.overrides.empty()) {
        add_changes(record, *sweep, options);
        write_manifest(layout, record);
    }
    return run_missing_rows(*sweep, layout, {}, options);
}

} // namespace lockstep::cli
