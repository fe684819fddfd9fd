#include "physics/waves/simulation.hpp"
#include "engine/compute/failure.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/waves/analysis/maps.hpp"

#include <fmt/core.h>

namespace lockstep::waves {
namespace {

template <class Real>
std::unique_ptr<Stepper<Real>> stepper_for(const Setup& setup, const Execution& execution) {
    if constexpr (built_with_cuda) {
        if (execution.backend == Backend::cuda) {
            return cuda_stepper<Real>(setup);
        }
    }
    return cpu_stepper<Real>(setup, execution.threads);
}

/// The host's side of a run: it pauses the stepper for frames and transects, and hands out what is due.
template <class Real>
class WaveSimulation final : public Simulation {
public:
    WaveSimulation(const Scene& scene, const Execution& execution)
        : scene_(scene), stepper_(stepper_for<Real>(scene.setup, execution)), maps_(scene, *stepper_),
          samples_(stepper_->sample()), first_volume_(clock().volume), snapshots_(scene.transects.size()) {}

    [[nodiscard]] Progress progress() const override {
        const Span& end = scene_.run.end;
        return {clock().now, end.share_reached(clock().now), end.is_reached(clock().now)};
    }

    void advance() override {
        const Span pause = next_pause();
        // One step more than should reach the pause: the step may shrink, and a step too many only idles.
        const double wanted = std::clamp(pause.steps_left(clock().now, clock().step) + 1, 1.0, double(pacer_.steps()));
        const std::int64_t before = clock().now.steps;
        const Stopwatch watch;
        samples_ = stepper_->advance(std::int64_t(wanted), pause);
        pacer_.record(clock().now.steps - before, watch.seconds());
    }

    void publish(Sink& sink) override {
        sink.samples(0, std::exchange(samples_, {}));
        if (clock().diverged) {
            fail(sink);
        }
        take_snapshots();
        if (frame_is_due() && !progress().done) { // the end's frame holds the maps too
            sink.frame(maps_.frame(scene_.run.fields));
            framed_step_ = clock().now.steps;
        }
    }

    void finish(Sink& sink) override {
        if (!scene_.run.series_every.recurs(clock().previous_time, clock().now)) {
            sink.samples(0, stepper_->sample());
        }
        if (scene_.run.frame_every) {
            sink.frame(maps_.frame(scene_.run.fields, true));
        }
        maps_.publish_statistics(sink);
        sink.result("volume_change", clock().volume / first_volume_ - 1);
        for (std::size_t index = 0; index < snapshots_.size(); ++index) {
            publish_transect(scene_.transects[index], snapshots_[index], sink);
        }
        warn_of_doubts(sink);
    }

    void state(Archive& archive) override {
        clock_state(archive);
        archive.number("waves/framed_step", framed_step_);
        archive.number("waves/first_volume", first_volume_);
        for (std::size_t index = 0; index < snapshots_.size(); ++index) {
            archive.array("waves/transects/" + scene_.transects[index].name, snapshots_[index]);
        }
        array_state<Real, Lasting>(archive, {"eta", "qx", "qy", "breaking", "first_wy", "second_wy", "max_eta",
                                             "max_speed", "low_eta", "high_eta"});
        array_state<double, Sum>(archive, {"mean_eta", "sum_squared_deviation", "sum_u", "sum_v"});
        if (archive.is_restoring()) {
            samples_.clear();
        }
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return stepper_->allocated_bytes(); }

private:
    [[nodiscard]] const Clock& clock() const { return stepper_->clock(); }

    [[nodiscard]] Span next_pause() const {
        Span pause = scene_.run.end;
        if (scene_.run.frame_every) {
            pause = sooner(pause, scene_.run.frame_every->next_after(clock().now));
        }
        for (std::size_t index = 0; index < snapshots_.size(); ++index) {
            if (scene_.transects[index].time && snapshots_[index].empty()) {
                pause = sooner(pause, {*scene_.transects[index].time});
            }
        }
        return pause;
    }

    [[nodiscard]] bool frame_is_due() const {
        const Instant& now = clock().now;
        return scene_.run.frame_every && now.steps != framed_step_ &&
               (now.steps == 0 || scene_.run.frame_every->recurs(clock().previous_time, now));
    }

    void take_snapshots() {
        for (std::size_t index = 0; index < snapshots_.size(); ++index) {
            const TransectPoints& transect = scene_.transects[index];
            if (transect.time && snapshots_[index].empty() && Span{*transect.time}.is_reached(clock().now)) {
                snapshots_[index] = maps_.along(transect, "eta");
            }
        }
    }

    void publish_transect(const TransectPoints& transect, const std::vector<double>& snapshot, Sink& sink) const {
        std::vector<double> eta = transect.time ? snapshot : maps_.along(transect, "eta");
        if (eta.empty() && scene_.run.end.counts_steps()) {
            sink.warning("model.transects." + transect.name + ".at: it is past the end, so the eta curve is NaN");
        }
        eta.resize(transect.distances.size(), maths::not_a_number);
        sink.curve("transects." + transect.name + ".eta", {transect.distances, eta});
        sink.curve("transects." + transect.name + ".bed", {transect.distances, maps_.along(transect, "bed")});
    }

    void warn_of_doubts(Sink& sink) const {
        if (clock().averaged_time == 0 && scene_.settings.statistics_from <= scene_.run.end.time) {
            sink.warning("model.statistics.from: it is not before the end, so the averages are NaN");
        }
        // Beyond these, the limited scheme can make new extremes and negative depths without blowing up.
        if (const double safe = scene_.setup.grid.is_plane() ? 0.7 : 1; clock().greatest_courant > safe + 1e-9) {
            sink.warning(fmt::format(
                "the Courant number reached {:.2f}; above {} the result may be wrong, so repeat it with a shorter step",
                clock().greatest_courant, safe));
        }
    }

    [[noreturn]] void fail(Sink& sink) const {
        const std::vector<std::string> telling{"eta", "depth", "velocity"}; // even a run with no fields gets this frame
        sink.frame(maps_.frame(scene_.run.frame_every ? scene_.run.fields : telling));
        throw RunFailure(
            fmt::format("the run diverged at t = {:.6g} s, step {}: {}. {}; a run folder's last frame shows the state",
                        clock().now.time, clock().now.steps, maps_.worst_cell(),
                        scene_.run.step ? "Try a shorter time.step, or auto"
                                        : "Try a lower model.cfl, a larger model.dry_depth or a smoother bed there"));
    }

    void clock_state(Archive& archive) {
        Clock stored = clock();
        archive.number("waves/clock/steps", stored.now.steps);
        archive.number("waves/clock/time", stored.now.time);
        archive.number("waves/clock/previous_time", stored.previous_time);
        archive.number("waves/clock/next_time", stored.next_time);
        archive.number("waves/clock/step", stored.step);
        archive.number("waves/clock/volume", stored.volume);
        archive.number("waves/clock/averaged_time", stored.averaged_time);
        archive.number("waves/clock/first_fastest", stored.first_fastest);
        archive.number("waves/clock/greatest_courant", stored.greatest_courant);
        stepper_->set_clock(stored);
    }

    /// `names` are in the order of the enumeration.
    template <class T, class Array>
    void array_state(Archive& archive, const std::vector<std::string>& names) {
        const std::size_t cells = scene_.setup.bed.size();
        std::vector<T> values;
        for (std::size_t index = 0; index < names.size(); ++index) {
            const std::string name = "waves/" + names[index];
            if (archive.is_restoring()) {
                archive.array(name, values, cells);
                stepper_->set(Array(index), values);
            } else {
                archive.save_part(name, cells, 0, std::span(stepper_->view(Array(index)).get(), cells));
            }
        }
    }

    const Scene& scene_;
    std::unique_ptr<Stepper<Real>> stepper_;
    Maps<Real> maps_;
    BatchPacer pacer_;
    std::vector<double> samples_; ///< not yet handed out
    double first_volume_;
    std::int64_t framed_step_ = -1;
    std::vector<std::vector<double>> snapshots_; ///< eta along each transect with a time, once that has come
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Scene& scene, const Execution& execution) {
    if (execution.precision == Precision::float32) {
        return std::make_unique<WaveSimulation<float>>(scene, execution);
    }
    return std::make_unique<WaveSimulation<double>>(scene, execution);
}

} // namespace lockstep::waves
