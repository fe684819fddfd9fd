#include "physics/heart/simulation.hpp"

#include "engine/compute/stopwatch.hpp"
#include "physics/heart/analysis/history.hpp"
#include "physics/heart/analysis/sampler.hpp"

namespace lockstep::heart {
namespace {

class HeartSimulation final : public Simulation {
public:
    HeartSimulation(const Setup& setup, const Execution& execution)
        : setup_(setup), stepper_(stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper))),
          heart_(heart_at_rest(setup, *stepper_)), sampler_(setup, heart_, *stepper_),
          tallies_(stepper_->allocate<Tally>(most_windows)), end_(setup.steps_in(setup.run.end)) {}

    [[nodiscard]] Progress progress() const override {
        return {{now(), step_}, std::min(1.0, double(step_) / double(end_)), step_ >= end_, double(history_.firings)};
    }

    /// Samples are taken at fixed steps, so that they do not depend on where a batch ends.
    void advance() override {
        const Stopwatch watch;
        const std::int64_t stop = std::min(end_, frame_after(step_));
        const std::vector<Tally> blank(most_windows);
        stepper_->upload(tallies_, std::span(blank));
        int windows = 0;
        do {
            const std::int64_t sampling = (step_ / setup_.window_steps + 1) * setup_.window_steps;
            const std::int64_t end = std::min({stop, sampling, step_ + stepper_->longest_window(heart_.voxels)});
            stepper_->advance(heart_, {step_, end, sampler_.next(), tallies_ + windows});
            step_ = end;
            if (step_ == sampling) {
                sampler_.sample_until(double(step_ - 2) * heart_.step);
            }
        } while (++windows < most_windows && step_ < stop && watch.seconds() < 0.1);
        for (const Tally& tally : download(*stepper_, tallies_, windows)) {
            history_.add(tally);
        }
    }

    void publish(Sink& sink) override {
        sink.samples(0, sampler_.collect());
        history_.take_logs(heart_, *stepper_, sink);
        const bool is_due = setup_.run.frame_every && (step_ == 0 || frame_after(step_ - 1) == step_);
        if (is_due && step_ < end_ && std::exchange(framed_, step_) < step_) {
            sink.frame(frame_of(setup_, heart_, *stepper_, now(), false));
        }
    }

    void finish(Sink& sink) override {
        sampler_.sample_until(std::min(now(), setup_.run.end.time));
        sink.samples(0, sampler_.collect());
        if (setup_.run.frame_every) {
            sink.frame(frame_of(setup_, heart_, *stepper_, now(), true));
        }
        report(setup_, heart_, *stepper_, history_, now(), sink);
    }

    void state(Archive& archive) override {
        archive.number("clock/step", step_);
        archive.number("clock/framed", framed_);
        heart_state(archive, heart_, *stepper_);
        sampler_.state(archive);
        history_.state(archive);
    }

    [[nodiscard]] std::map<std::string, double> speeds(double seconds) const override {
        return {{"simulated_seconds_per_second", now() / seconds}};
    }

    [[nodiscard]] std::size_t allocated_bytes() const override {
        return setup_.backend->allocated_bytes() + stepper_->allocated_bytes();
    }

private:
    [[nodiscard]] double now() const { return double(step_) * heart_.step; }

    /// The step of the next frame.
    [[nodiscard]] std::int64_t frame_after(std::int64_t step) const {
        const std::optional<Span>& every = setup_.run.frame_every;
        return every ? std::max(step + 1, setup_.steps_in(every->next_after({double(step) * heart_.step, step})))
                     : Span::no_steps;
    }

    const Setup& setup_;
    std::unique_ptr<Stepper> stepper_;
    Heart heart_;
    Sampler sampler_;
    History history_;
    Tally* tallies_;
    std::int64_t end_;
    std::int64_t step_ = 0;
    std::int64_t framed_ = -1;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution) {
    return std::make_unique<HeartSimulation>(setup, execution);
}

} // namespace lockstep::heart
