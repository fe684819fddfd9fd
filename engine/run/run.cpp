#include "engine/run/run.hpp"

#include "engine/compute/stopwatch.hpp"
#include "engine/run/collector.hpp"
#include "engine/run/rank_archive.hpp"
#include "engine/run/signals.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

enum class Transfer : std::uint8_t { restore, checkpoint, last_checkpoint };

class Run {
public:
    Run(const Plan& plan, Store& store, const Watcher& watcher)
        : plan_(plan), ranks_(plan.placement.execution.ranks), store_(store), watcher_(watcher),
          sink_(plan, store, watcher.on_warning, watcher.on_note), items_(plan.problem->estimate().items),
          simulation_(plan.problem->start(plan.placement.execution)) {
        summary_.title = plan.title;
        summary_.physics = plan.module->name;
        summary_.item = plan.item;
        summary_.work = plan.work;
        summary_.shared_clock = plan.problem->timekeeping().shared_clock;
        summary_.time_unit = plan.problem->timekeeping().unit;
        summary_.settings = plan.numbers;
        for (const Fact& fact : plan.problem->estimate().facts) {
            if (fact.is_shown_by_run) {
                summary_.facts.emplace_back(fact.name, fact.text);
            }
        }
        summary_.execution = plan.placement.execution;
        summary_.device = plan.placement.device;
        transfer_state(Transfer::restore);
        store_.begin(current_summary());
        summary_.timing.setup += plan.seconds_to_read + watch_.lap();
    }

    Summary to_the_end() {
        try {
            step_until_done_or_stopped();
            const bool done = simulation_->progress().done;
            transfer_state(done ? Transfer::last_checkpoint : Transfer::checkpoint);
            if (done) {
                simulation_->finish(sink_);
            }
            if (done && ranks_.is_first()) {
                sink_.conclude(summary_);
                summary_.timing.speeds = simulation_->speeds(summary_.timing.stepping);
            }
            store_.close();
            return summarise(done ? Summary::Status::finished : Summary::Status::stopped);
        } catch (const std::exception& failure) {
            keep_what_can_be_kept(failure.what());
            throw;
        }
    }

private:
    void step_until_done_or_stopped() {
        Stopwatch since_checkpoint;
        simulation_->publish(sink_);
        while (!simulation_->progress().done && agreed_stop_signal(ranks_) == 0) {
            if (on_any(ranks_, since_checkpoint.seconds() >= plan_.checkpoint_every)) {
                store_.secure();
                transfer_state(Transfer::checkpoint);
                since_checkpoint.lap();
            }
            summary_.timing.output += watch_.lap();
            simulation_->advance();
            summary_.timing.stepping += watch_.lap();
            simulation_->publish(sink_);
            if (watcher_.on_progress) {
                watcher_.on_progress(simulation_->progress(), current_summary());
            }
        }
    }

    /// Restores a checkpoint or saves one. The other ranks learn from the first whether its store has any.
    void transfer_state(Transfer transfer) {
        bool has_archive = false;
        const auto tell_of_archive = [&] { has_archive = on_any(ranks_, has_archive); };
        if (!ranks_.is_first()) {
            tell_of_archive();
            if (RankArchive shared(ranks_, transfer == Transfer::restore); has_archive) {
                simulation_->state(shared);
            }
            return;
        }
        const auto with_archive = [&](Archive& archive) {
            has_archive = true;
            tell_of_archive();
            state(archive);
        };
        if (transfer == Transfer::restore) {
            store_.restore(with_archive);
        } else if (transfer == Transfer::checkpoint) {
            store_.checkpoint(with_archive, current_summary());
        } else {
            store_.last_checkpoint(with_archive, current_summary());
        }
        if (!has_archive) {
            tell_of_archive();
        }
    }

    void state(Archive& archive) {
        std::string fingerprint = plan_.fingerprint;
        archive.text("run/fingerprint", fingerprint);
        if (fingerprint != plan_.fingerprint) {
            archive.refuse(
                "it belongs to another scenario; only the title, the end and the checkpoint interval may change");
        }
        require_same_inputs(archive);
        Span end = plan_.settings.end;
        archive.number("run/end_time", end.time);
        archive.number("run/end_steps", end.steps);
        archive.number("run/setup_s", summary_.timing.setup);
        archive.number("run/stepping_s", summary_.timing.stepping);
        archive.number("run/output_s", summary_.timing.output);
        sink_.state(archive);
        RankArchive shared(ranks_, archive);
        simulation_->state(shared);

        const Progress progress = simulation_->progress();
        if (progress.done && (end.time != plan_.settings.end.time || end.steps != plan_.settings.end.steps)) {
            const bool ended_early = summary_.shared_clock && !plan_.settings.end.is_reached(progress.now);
            archive.refuse(fmt::format("the run {} at {} and step {}, so {}",
                                       ended_early ? "came to its own end" : "is already",
                                       readable(progress.now.time, summary_.time_unit, 6), progress.now.steps,
                                       ended_early ? "it cannot be extended" : "the new end must be later"));
        }
    }

    /// The fingerprint lacks the files that come with an input, such as the tiles of a mosaic.
    void require_same_inputs(Archive& archive) const {
        if (archive.lacks_text("run/inputs")) {
            return;
        }
        std::set<std::string> hashes;
        for (const auto& [file, hash] : plan_.inputs) {
            hashes.insert(hash);
        }
        const std::string present = joined({hashes.begin(), hashes.end()}, " ");
        std::string stored = present;
        archive.text("run/inputs", stored);
        for (const auto& [file, hash] : plan_.inputs) {
            if (stored != present && stored.find(hash) == std::string::npos) {
                archive.refuse(file.string() + " has changed since this was written; restore it, or start a new run");
            }
        }
        if (stored != present) {
            archive.refuse("a file that came with an input, such as its .prj, is gone; restore it, or start a new run");
        }
    }

    const Summary& current_summary() {
        summary_.now = simulation_->progress().now;
        summary_.warnings = sink_.warnings();
        summary_.bytes_per_item =
            std::max(summary_.bytes_per_item, double(simulation_->allocated_bytes()) / std::max(items_, 1.0));
        const double seconds = summary_.timing.stepping;
        const double item_steps = (summary_.shared_clock ? items_ : 1) * double(summary_.now.steps);
        const double work = summary_.work.empty() ? item_steps : simulation_->progress().work;
        summary_.items_per_second = seconds > 0 ? work / seconds : 0;
        return summary_;
    }

    const Summary& summarise(Summary::Status status) {
        summary_.status = status;
        summary_.timing.output += watch_.lap();
        store_.summarise(current_summary());
        return summary_;
    }

    /// The first failure is the one to report. What cannot be closed now stays in pieces, which `resume` reads.
    void keep_what_can_be_kept(const std::string& cause) {
        summary_.failure = cause;
        try {
            summarise(Summary::Status::failed);
            store_.close();
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
        }
    }

    Stopwatch watch_;
    const Plan& plan_;
    Ranks ranks_;
    Store& store_;
    const Watcher& watcher_;
    Collector sink_;
    double items_;
    std::unique_ptr<Simulation> simulation_;
    Summary summary_;
};

} // namespace

Summary run(const Plan& plan, Store& store, const Watcher& watcher) {
    return Run(plan, store, watcher).to_the_end();
}

} // namespace lockstep
