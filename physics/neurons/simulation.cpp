#include "physics/neurons/simulation.hpp"

#include "engine/compute/failure.hpp"
#include "engine/compute/reals.hpp"
#include "engine/compute/stopwatch.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/analysis/activity.hpp"
#include "physics/neurons/analysis/frames.hpp"
#include "physics/neurons/analysis/statistics.hpp"
#include "physics/neurons/solver/compiled_equations.hpp"
#include "physics/neurons/solver/network_state.hpp"
#include "physics/neurons/solver/sharing.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::neurons {
namespace {

constexpr std::int64_t spikes_per_batch = 1 << 22;
constexpr std::int64_t samples_per_batch = 1 << 22; ///< of all probes, which are taken in every step

/// The first step after `now` that reaches a multiple of `every`.
std::int64_t next_step_of(const Span& every, Step now, double step) {
    const Span next = every.next_after({now * step, now});
    return std::int64_t(maths::clamp(std::ceil(next.in_steps(step)), now + 1.0, 2.0 * last_possible_step));
}

class NetworkSimulation final : public Simulation {
public:
    NetworkSimulation(const Setup& setup, const Execution& execution)
        : setup_(setup), ranks_(execution.ranks),
          stepper_(stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper))),
          assembly_(assemble(setup, *stepper_)), exchange_(assembly_, *stepper_, setup.run), activity_(setup),
          frame_every_(setup.run.asked_frame_every.value_or(Span{.steps = maths::parts_to_cover(setup.end, 50)})),
          longest_batch_(
              std::max<std::int64_t>(1, samples_per_batch / std::max<std::size_t>(assembly_.probed.size(), 1))),
          samples_(allocate_reals(*stepper_, execution.precision, longest_batch_ * assembly_.probed.size())) {
        double synapses = 0;
        for (int projection = 0; projection < int(setup.settings.projections.size()); ++projection) {
            synapses += double(projections_.emplace_back(projection, setup, assembly_, *stepper_).count());
        }
        if (setup.run.frame_every) {
            frames_.emplace(setup, assembly_, *stepper_);
        }
        const Workload workload{synapses / ranks_.count, maths::parts_to_cover(assembly_.network.tiles, ranks_.count),
                                spikes_per_batch + assembly_.most_spikes_in_epoch,
                                is_worth_compiling(setup) ? repertoire_source(setup, assembly_.network.features) : ""};
        if (const std::string warning = stepper_->prepare(assembly_.network, workload); !warning.empty()) {
            assembly_.warnings.push_back(warning);
        }
    }

    [[nodiscard]] Progress progress() const override {
        return {{now_ * setup_.step, now_}, std::min(1.0, double(now_) / setup_.end), now_ >= setup_.end};
    }

    void advance() override {
        const Stopwatch watch;
        const std::int64_t wanted = std::min(
            maths::parts_to_cover<std::int64_t>(pacer_.steps(), assembly_.network.epoch) * assembly_.network.epoch,
            longest_batch_);
        const std::int64_t next_frame =
            frames_ || has_stdp() ? next_step_of(frame_every_, now_, setup_.step) : setup_.end;
        const auto last = Step(std::min({now_ + wanted, next_frame, std::int64_t(setup_.end)}));
        const Batch batch{now_ + 1, last, caught_up_, spikes_per_batch, samples_};
        batch_ = ranks_.are_many() ? exchange_.advance(batch) : stepper_->advance(assembly_.network, batch);
        pacer_.record(batch_.last - now_, largest_of(ranks_, watch.seconds()));
        now_ = batch_.fault ? batch_.fault->step() - 1 : batch_.last;
        if (batch_.history_is_full && !batch_.fault) {
            catch_up();
        }
    }

    void publish(Sink& sink) override {
        if (published_ < 0) {
            std::for_each(assembly_.warnings.begin(), assembly_.warnings.end(),
                          [&](const auto& text) { sink.warning(text); });
            publish_present(sink);
        } else if (now_ > published_) {
            publish_batch(sink);
        }
        published_ = now_;
        if (batch_.fault) {
            fail(*batch_.fault);
        }
    }

    void finish(Sink& sink) override {
        catch_up();
        publish_present(sink);
        std::int64_t spikes = 0;
        std::int64_t synapses = 0;
        for (int place = 0; place < int(assembly_.populations.size()); ++place) {
            spikes += finish_population(place, sink);
        }
        for (const ProjectionView& projection : projections_) {
            projection.report(sink);
            synapses += projection.count();
        }
        sink.result("neuron_count", double(setup_.neurons()));
        sink.result("synapse_count", double(synapses));
        sink.result("spike_count", double(spikes));
    }

    void state(Archive& archive) override {
        archive.number("clock/step", now_);
        archive.number("clock/caught_up", caught_up_);
        archive.number("clock/sampled", sampled_);
        archive.number("clock/framed", framed_);
        archive.number("clock/frame_steps", frame_every_.steps);
        archive.array("mean_weights", mean_weights_);
        published_ = now_;
        activity_.state(archive);
        if (frames_) {
            frames_->state(archive);
        }
        network_state(archive, setup_, assembly_, *stepper_);
    }

    [[nodiscard]] std::map<std::string, double> speeds(double seconds) const override {
        return {{"real_time_factor", seconds / (now_ * setup_.step)},
                {"synaptic_events_per_s", synaptic_events_ / seconds}};
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return stepper_->allocated_bytes(); }

private:
    [[nodiscard]] bool has_stdp() const { return !mean_weights_.empty(); }

    /// It changes no result, since a replay gives the same bits whenever it is made.
    void catch_up() {
        for (const Wired& wired : assembly_.pathways) {
            const int dynamics = wired.rows.pathway.dynamics;
            if (dynamics >= 0 && assembly_.dynamics[dynamics].has_stdp && caught_up_ < now_) {
                stepper_->run(CatchUp{wired.rows, assembly_.dynamics[dynamics], caught_up_, now_}, wired.row_jobs());
            }
        }
        caught_up_ = now_;
    }

    /// What happens at the time of a frame, whether one is written or not.
    void look_at_network(Sink& sink) {
        catch_up();
        mean_weights_.clear();
        for (std::size_t place = 0; place < projections_.size(); ++place) {
            if (setup_.settings.projections[place].value.stdp) {
                mean_weights_.push_back(projections_[place].mean_weight());
            }
        }
        if (frames_) {
            make_neurons_whole(setup_, assembly_, *stepper_);
        }
        if (frames_ && ranks_.is_first()) {
            sink.frame(frames_->take(now_));
        }
        framed_ = now_;
    }

    /// `stored(probed)` gives the value of a probe.
    template <class Stored>
    void add_sample(Step step, const Stored& stored, std::vector<double>& rows) {
        rows.push_back(step * setup_.step);
        activity_.sample(step, rows);
        for (const ProbedVariable& probed : assembly_.probed) {
            rows.push_back(stored(probed) / probed.per_unit);
        }
        rows.insert(rows.end(), mean_weights_.begin(), mean_weights_.end());
        sampled_ = step;
    }

    /// The start and the end have a frame and a sample, whatever the intervals.
    void publish_present(Sink& sink) {
        const auto from_state = [&](const ProbedVariable& probed) {
            const Population& cells = assembly_.populations[probed.population];
            const std::size_t index = std::size_t(probed.probe.row) * cells.stride + probed.probe.neuron;
            return download_reals(*stepper_, setup_.run.precision, cells.state, index, 1)[0];
        };
        make_neurons_whole(setup_, assembly_, *stepper_);
        if (framed_ < now_) {
            look_at_network(sink);
        }
        if (std::vector<double> row; sampled_ < now_) {
            add_sample(now_, from_state, row);
            sink.samples(0, row);
        }
    }

    void publish_batch(Sink& sink) {
        const std::size_t probes = assembly_.probed.size();
        auto samples = download_reals(*stepper_, setup_.run.precision, samples_, 0, (now_ - published_) * probes);
        merge(ranks_, samples);
        const bool is_frame_due = !batch_.fault && next_step_of(frame_every_, now_ - 1, setup_.step) == now_;
        std::span<const Spike> spikes = batch_.spikes;
        const auto take_spikes_until = [&](Step step) {
            const auto end =
                std::partition_point(spikes.begin(), spikes.end(), [&](Spike spike) { return spike.step() <= step; });
            activity_.add({spikes.begin(), end});
            spikes = {end, spikes.end()};
        };
        std::vector<double> rows;
        const auto next_sample = [&] { return next_step_of(setup_.run.series_every, sampled_, setup_.step); };
        const auto sample_until = [&](Step last) {
            for (std::int64_t step = next_sample(); step <= last; step = next_sample()) {
                take_spikes_until(Step(step));
                add_sample(
                    Step(step),
                    [&](const ProbedVariable& probed) {
                        return samples[(step - published_ - 1) * probes + probed.column];
                    },
                    rows);
            }
        };
        sample_until(now_ - 1);
        if (is_frame_due) {
            look_at_network(sink);
        }
        sample_until(now_);
        take_spikes_until(now_);
        sink.samples(0, rows);
        activity_.publish(sink);
    }

    std::int64_t finish_population(int place, Sink& sink) {
        const Population& cells = assembly_.populations[place];
        const std::string& name = setup_.settings.populations[place].name;
        const HostView<Tally> tallies = stepper_->view(cells.tallies, cells.size);
        const std::int64_t spikes =
            report_population(name, {tallies.get(), std::size_t(cells.size)}, setup_, now_, sink);
        sink.result("populations." + name + ".correlation", activity_.correlation(place, now_));
        for (std::size_t projection = 0; projection < projections_.size(); ++projection) {
            if (setup_.settings.projections[projection].value.from == place) {
                const std::vector<std::int64_t> outdegrees = projections_[projection].outdegrees();
                synaptic_events_ += std::inner_product(
                    outdegrees.begin(), outdegrees.end(), tallies.get(), 0.0, std::plus(),
                    [](std::int64_t synapses, const Tally& tally) { return double(synapses) * tally.count; });
            }
        }
        return spikes;
    }

    [[noreturn]] void fail(Spike fault) const {
        const auto later = std::find_if(assembly_.populations.begin(), assembly_.populations.end(),
                                        [&](const Population& cells) { return cells.first > fault.neuron(); });
        const Population& cells = later[-1];
        const std::string where =
            fmt::format("neuron {} of {} at t = {}", fault.neuron() - cells.first,
                        in_quotes(setup_.settings.populations[later - assembly_.populations.begin() - 1].name),
                        readable(fault.step() * setup_.step, units::time, 10));
        throw RunFailure(
            cells.model == Model::poisson_source
                ? "the rate of " + where + " is not between 0 and one spike a step"
                : "the state of " + where +
                      " is not finite; try a smaller step or more substeps, and check its equations and inputs");
    }

    const Setup& setup_;
    Ranks ranks_;
    std::unique_ptr<Stepper> stepper_;
    Assembly assembly_;
    SpikeExchange exchange_;
    std::vector<ProjectionView> projections_;
    Activity activity_;
    std::optional<FrameMaker> frames_;
    Span frame_every_;
    std::int64_t longest_batch_;
    void* samples_;
    BatchPacer pacer_;
    BatchResult batch_;
    std::vector<double> mean_weights_; ///< of the plastic projections, at the last frame
    double synaptic_events_ = 0;

    Step now_ = 0;
    Step caught_up_ = 0;
    Step published_ = -1;
    Step sampled_ = -1;
    Step framed_ = -1;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution) {
    return std::make_unique<NetworkSimulation>(setup, execution);
}

} // namespace lockstep::neurons
