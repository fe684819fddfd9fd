#include "physics/beams/simulation.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/beams/analysis/frames.hpp"
#include "physics/beams/analysis/history.hpp"
#include "physics/beams/solver/assembly.hpp"
#include "physics/beams/solver/sharing.hpp"

#include <fmt/core.h>

namespace lockstep::beams {
namespace {

std::int64_t samples_per_batch(const Setup& setup) {
    constexpr std::int64_t bytes = 32 << 20;
    return std::max<std::int64_t>(
        1, bytes / std::int64_t(setup.bunches() * sizeof(Bunch) + 2 * setup.nodes * sizeof(double)));
}

class BeamSimulation final : public Simulation {
public:
    BeamSimulation(const Setup& setup, const Execution& execution)
        : setup_(setup), ranks_(execution.ranks),
          stepper_(stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper))),
          machine_(assemble(setup, *stepper_, samples_per_batch(setup))), history_(setup),
          frame_every_(setup.run.frame_every ? std::max<std::int64_t>(1, setup.ring.turns_in(*setup.run.frame_every))
                                             : 0) {
        stepper_->start(machine_, exchange());
        clock_ = stepper_->view(machine_.clock, 1)[0];
    }

    [[nodiscard]] Progress progress() const override {
        const bool done = clock_.done >= setup_.end || clock_.is_lost;
        return {{double(clock_.done) * setup_.ring.period, clock_.done},
                done ? 1 : double(clock_.done) / double(setup_.end),
                done};
    }

    void advance() override {
        const Stopwatch watch;
        const std::int64_t before = clock_.done;
        const std::int64_t next_frame = frame_every_ > 0 ? (before / frame_every_ + 1) * frame_every_ : setup_.end;
        const std::int64_t room = std::min<std::int64_t>(setup_.sample_every, 1 << 30) * samples_per_batch(setup_);
        clock_.last = std::min({before + std::min(pacer_.steps(), room), next_frame, setup_.end});
        clock_.first_sample = before / setup_.sample_every + 1;
        clock_.is_idle = false;
        stepper_->upload(machine_.clock, std::span<const Clock>(&clock_, 1));
        stepper_->run(machine_, clock_.last - before, exchange());
        clock_ = stepper_->view(machine_.clock, 1)[0];
        pacer_.record(clock_.done - before, largest_of(ranks_, watch.seconds()));
    }

    void publish(Sink& sink) override {
        if (ranks_.is_first()) {
            add_samples(sink);
        }
        if (clock_.has_diverged) {
            throw RunFailure(
                fmt::format("in turn {} an instability has grown past all numbers; add an aperture, or run fewer turns",
                            clock_.done));
        }
        if (frame_every_ > 0 && clock_.done % frame_every_ == 0) {
            add_frame(sink);
        }
    }

    void finish(Sink& sink) override {
        const std::vector<Bunch> bunches = download(*stepper_, machine_.latest, machine_.bunches);
        const std::vector<Cavity> cavities = download(*stepper_, machine_.cavities, machine_.cavity_count);
        std::vector<Complex> voltages(cavities.size());
        std::transform(cavities.begin(), cavities.end(), voltages.begin(),
                       [](const Cavity& cavity) { return cavity.total; });
        const Sample last{clock_.done, bunches, voltages, {}};
        if (std::vector<double> row; last.turn % setup_.sample_every != 0) {
            add_row(last, row);
            sink.samples(0, row);
        }
        if (frame_every_ > 0) {
            add_frame(sink);
        }
        if (!ranks_.is_first()) {
            return;
        }
        report(history_, last, setup_, sink);
        if (setup_.run.keeps_tables) {
            sink.table("bunches", bunch_table(history_, last, setup_));
        }
    }

    void state(Archive& archive) override {
        std::int64_t is_lost = clock_.is_lost ? 1 : 0;
        archive.number("clock/turn", clock_.done);
        archive.number("clock/is_lost", is_lost);
        archive.number("clock/framed", framed_);
        clock_.is_lost = is_lost != 0;
        if (Archive* whole = archive.on_first_rank()) {
            history_.state(*whole);
        }
        machine_state(archive, machine_, *stepper_, setup_.run);
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return stepper_->allocated_bytes(); }

private:
    [[nodiscard]] Exchange exchange() const {
        return [this] { exchange_bunches(machine_, *stepper_, ranks_); };
    }

    void add_samples(Sink& sink) {
        const std::int64_t first = history_.size();
        const std::size_t count = clock_.done / setup_.sample_every + 1 - first;
        history_.add(download(*stepper_, machine_.sampled_bunches, count * machine_.bunches),
                     download(*stepper_, machine_.sampled_voltages, count * machine_.cavity_count),
                     download(*stepper_, machine_.sampled_profiles, count * machine_.profile_length()));
        std::vector<double> rows;
        for (std::int64_t index = first; index < history_.size(); ++index) {
            add_row(history_[index], rows);
        }
        sink.samples(0, rows);
    }

    void add_row(const Sample& sample, std::vector<double>& rows) const {
        const std::vector<double> values = series_of(sample, setup_);
        rows.push_back(double(sample.turn) * setup_.ring.period);
        rows.insert(rows.end(), values.begin(), values.end());
    }

    void add_frame(Sink& sink) {
        if (std::exchange(framed_, clock_.done) < clock_.done) {
            sink.frame(frame_of(machine_, *stepper_, setup_, clock_.done));
        }
    }

    const Setup& setup_;
    Ranks ranks_;
    std::unique_ptr<Stepper> stepper_;
    Machine machine_;
    History history_;          ///< on the first rank
    std::int64_t frame_every_; ///< 0 for none
    Clock clock_;
    BatchPacer pacer_;
    std::int64_t framed_ = -1;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution) {
    return std::make_unique<BeamSimulation>(setup, execution);
}

} // namespace lockstep::beams
