#include "physics/josephson/simulation.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/compute/failure.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/josephson/analysis/report.hpp"
#include "physics/josephson/observer.hpp"

namespace lockstep::josephson {
namespace {

/// Lanes are compacted between launches, so short ones waste less once the queue is empty.
constexpr double launch_seconds = 0.025;

void transfer_lanes(Archive& archive, std::vector<Lane>& lanes) {
    std::sort(lanes.begin(), lanes.end(), [](const Lane& a, const Lane& b) { return a.record < b.record; });
    auto count = std::int64_t(lanes.size());
    archive.number("lanes/count", count);
    lanes.resize(count);
    archive.column("lanes/record", lanes, &Lane::record);
    archive.column("lanes/step", lanes, &Lane::step);
    archive.column("lanes/mark", lanes, &Lane::mark);
    archive.column("lanes/ensemble", lanes, &Lane::ensemble);
    archive.column("lanes/leg", lanes, &Lane::leg);
    archive.column("lanes/winding", lanes, &Lane::winding);
    archive.column("lanes/phase", lanes, &Lane::phase);
    archive.column("lanes/velocity", lanes, &Lane::velocity);
    archive.column("lanes/force", lanes, &Lane::force);
    archive.column("lanes/origin", lanes, &Lane::origin);
    for (int source = 0; source < most_noise_sources; ++source) {
        archive.column("lanes/coloured/" + std::to_string(source), lanes,
                       [source](Lane& lane) -> double& { return lane.coloured[source]; });
    }
}

std::array<std::int64_t, 2> sum_and_most_steps(std::span<const Ensemble> ensembles, const Record* records) {
    std::int64_t sum = 0;
    std::int64_t most = 0;
    for (const Ensemble& ensemble : ensembles) {
        for (const Record& record : std::span(records + ensemble.first_record, ensemble.size)) {
            sum += record.steps();
            most = std::max(most, record.steps());
        }
    }
    return {sum, most};
}

/// Works through the rounds, a launch at a time.
class EnsembleRun final : public Simulation {
public:
    EnsembleRun(const Setup& setup, double expected_steps, const Execution& execution)
        : setup_(setup), expected_steps_(expected_steps), threads_(execution.threads),
          stepper_(stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper))), observer_(setup, *stepper_),
          tally_(setup) {
        work_ = {.task = setup.task(),
                 .key = setup.run.seed,
                 .ensembles = array_of<Ensemble>(*stepper_, setup.ensembles),
                 .ensemble_count = int(setup.ensembles.size()),
                 .signals = array_of<Signal>(*stepper_, setup.lists.signals),
                 .noise = array_of<NoiseSource>(*stepper_, setup.lists.noise),
                 .numbers = array_of<double>(*stepper_, setup.lists.numbers),
                 .programs = array_of<bytecode::Instruction>(*stepper_, setup.lists.programs),
                 .counters = stepper_->allocate<Counters>(1),
                 .records = stepper_->allocate<Record>(setup.records),
                 .readings = stepper_->allocate<double>(reading_count()),
                 .readings_per_record = setup.readings_per_record};
        make_room(std::max(std::min<std::int64_t>(stepper_->capacity(), setup.records),
                           watched_trajectories(setup.points.front(), setup.run)));
        begin_round(0);
    }

    [[nodiscard]] Progress progress() const override {
        return {{latest_time_, counters_.steps}, is_done() ? 1 : share_done(), is_done()};
    }

    void advance() override {
        const Round& round = setup_.rounds[round_];
        const std::int64_t queued = round.end_record - counters_.next;
        work_.features = round.features;
        work_.stage = round.stage;
        work_.queue_end = round.end_record;
        work_.waiting = int(counters_.live);
        work_.refilling =
            queued == 0 ? 0
                        : int(round.is_watched ? queued
                                               : std::min<std::int64_t>(stepper_->capacity(), counters_.live + queued));
        // The watched trajectories are all started before any takes a step.
        work_.blocks = int(!round.is_watched ? std::min<std::int64_t>(pacer_.steps(), 1 << 20)
                           : queued > 0      ? 0
                                             : std::min(pacer_.steps(), observer_.most_blocks()));
        const Stopwatch watch;
        launch(round.is_watched ? observer_.watch() : Watch());
        pacer_.record(work_.blocks, watch.seconds());
        has_observed_ = round.is_watched;
        if (counters_.live == 0 && counters_.next == round.end_record) {
            end_round(round);
        }
    }

    void publish(Sink& sink) override {
        if (std::exchange(has_observed_, false)) {
            observer_.publish(sink);
        }
        if (counters_.diverged > 0) {
            throw RunFailure(
                "a trajectory's phase is no longer a finite number; check that each formula has a value at all times");
        }
        if (is_done() && !records_) {
            take_records();
        }
    }

    void finish(Sink& sink) override {
        observer_.finish(sink);
        const HostView<double> readings = stepper_->view(work_.readings, reading_count());
        sink.result("steps_total", double(counters_.steps));
        report({setup_, records_.get(), readings.get(), tally_, threads_}, sink);
    }

    void state(Archive& archive) override {
        std::vector<Record> records = download(*stepper_, work_.records, setup_.records);
        std::vector<double> readings = download(*stepper_, work_.readings, reading_count());
        std::vector<Lane> lanes = download(*stepper_, lanes_[0], counters_.live);
        auto round = std::int64_t(round_);
        archive.number("queue/round", round);
        archive.number("queue/next", counters_.next);
        archive.number("queue/steps", counters_.steps);
        archive.column("records", records, &Record::word);
        archive.array("readings", readings, reading_count());
        transfer_lanes(archive, lanes);
        tally_.state(archive);
        observer_.state(archive);
        const bool is_extended = transfer_ends(archive);
        if (!archive.is_restoring()) {
            return;
        }
        round_ = round;
        if (is_extended) {
            reopen(records);
            lanes.clear();
        }
        make_room(std::int64_t(lanes.size()));
        counters_.live = std::int64_t(lanes.size());
        stepper_->upload(lanes_[0], std::span<const Lane>(lanes));
        stepper_->upload(work_.records, std::span<const Record>(records));
        stepper_->upload(work_.readings, std::span<const double>(readings));
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return stepper_->allocated_bytes(); }

private:
    [[nodiscard]] bool is_done() const { return round_ >= setup_.rounds.size(); }
    [[nodiscard]] std::size_t reading_count() const { return std::size_t(setup_.records) * setup_.readings_per_record; }

    /// Trajectories of like length end in waves, so steps measure those better. Others are best counted as they end.
    [[nodiscard]] double share_done() const {
        const Round& round = setup_.rounds[round_];
        const auto started = double(counters_.next - round.first_record);
        if (setup_.task() == Task::forward_flux) {
            return (double(round_) +
                    (started - double(counters_.live)) / double(round.end_record - round.first_record)) /
                   double(setup_.rounds.size());
        }
        const double share_started =
            (started + double(round.is_watched ? 0 : round.first_record)) / double(setup_.records);
        const double share_ended = share_started - double(counters_.live) / double(setup_.records);
        const double by_steps = expected_steps_ > 0 ? double(counters_.steps) / expected_steps_ : 0;
        return std::min(std::clamp(by_steps, share_ended, share_started), 0.999);
    }

    /// A checkpoint from another back end may hold more lanes than this one would start.
    void make_room(std::int64_t lanes) {
        if (lanes > room_) {
            lanes_ = {stepper_->allocate<Lane>(lanes), stepper_->allocate<Lane>(lanes)};
            room_ = lanes;
        }
    }

    void launch(const Watch& watch) {
        work_.lanes = lanes_[0];
        work_.later_lanes = lanes_[1];
        counters_.live = 0;
        stepper_->upload(work_.counters, std::span<const Counters>(&counters_, 1));
        stepper_->run(work_, watch);
        counters_ = stepper_->view(work_.counters, 1)[0];
        counters_.next = std::min(counters_.next, work_.queue_end);
        std::swap(lanes_[0], lanes_[1]);
    }

    void begin_round(std::size_t round) {
        round_ = round;
        counters_.next = is_done() ? 0 : setup_.rounds[round].first_record;
        pacer_ = BatchPacer(launch_seconds);
    }

    void end_round(const Round& round) {
        if (setup_.task() == Task::forward_flux) {
            std::vector<Record> records = download(*stepper_, work_.records, setup_.records);
            std::vector<double> readings = download(*stepper_, work_.readings, reading_count());
            tally_.hand_on(round, records, readings);
            stepper_->upload(work_.records, std::span<const Record>(records));
            stepper_->upload(work_.readings, std::span<const double>(readings));
        }
        begin_round(round_ + 1);
    }

    /// The count of steps is taken anew from the records, since an extended run has taken some twice.
    void take_records() {
        records_ = stepper_->view(work_.records, setup_.records);
        if (setup_.task() == Task::forward_flux) {
            return;
        }
        std::vector<std::array<std::int64_t, 2>> totals(setup_.points.size());
        Cpu(threads_).for_each_task(int(totals.size()), [&](int point, int /*worker*/) {
            totals[point] = sum_and_most_steps(setup_.ensembles_of(setup_.points[point]), records_.get());
        });
        counters_.steps = 0;
        for (std::size_t point = 0; point < totals.size(); ++point) {
            counters_.steps += totals[point][0];
            latest_time_ = std::max(latest_time_, setup_.points[point].time_at(double(totals[point][1])));
        }
    }

    /// Returns whether the run has a later end than its checkpoint.
    bool transfer_ends(Archive& archive) const {
        std::vector<std::pair<double, std::int64_t>> stored;
        stored.reserve(setup_.points.size());
        for (const Point& point : setup_.points) {
            stored.emplace_back(point.step, point.end);
        }
        archive.column("points/step", stored, [](auto& point) -> double& { return point.first; });
        archive.column("points/end", stored, [](auto& point) -> std::int64_t& { return point.second; });
        bool is_later = false;
        for (std::size_t index = 0; index < stored.size(); ++index) {
            const Point& point = setup_.points[index];
            if (std::abs(stored[index].first / point.step - 1) > 1e-12) {
                archive.refuse("the new end would change the automatic step; start a new run");
            }
            if (point.end < stored[index].second) {
                archive.refuse("the new end must be later than the old one");
            }
            is_later = is_later || point.end > stored[index].second;
        }
        return is_later;
    }

    /// A trajectory that has ended keeps no state. But it depends on nothing else, so it can be run again from its
    /// start. The watched ones all are, and take no sample twice.
    void reopen(std::vector<Record>& records) {
        const Round& first = setup_.rounds.front();
        counters_.steps = 0;
        for (std::int64_t index = 0; index < setup_.records; ++index) {
            const bool is_watched = first.is_watched && index >= first.first_record && index < first.end_record;
            records[index] = is_watched || !records[index].is_event() ? Record() : records[index];
            counters_.steps += records[index].steps();
        }
        begin_round(0);
    }

    const Setup& setup_;
    double expected_steps_;
    int threads_;
    std::unique_ptr<Stepper> stepper_;
    Observer observer_;
    FluxTally tally_;

    Work work_;
    Counters counters_;
    std::array<Lane*, 2> lanes_{}; ///< those that wait, and room for the next launch's
    std::int64_t room_ = 0;
    std::size_t round_ = 0;
    BatchPacer pacer_;
    bool has_observed_ = false;
    HostView<Record> records_; ///< once all have ended
    double latest_time_ = 0;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, double expected_steps, const Execution& execution) {
    return std::make_unique<EnsembleRun>(setup, expected_steps, execution);
}

} // namespace lockstep::josephson
