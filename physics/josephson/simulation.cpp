#include "physics/josephson/simulation.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/compute/division.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/josephson/analysis/report.hpp"
#include "physics/josephson/solver/observer.hpp"
#include "physics/josephson/solver/trajectories.hpp"

namespace lockstep::josephson {
namespace {

/// Lanes are compacted between launches, so short ones waste less once the queue is empty.
constexpr double launch_seconds = 0.025;

/// Each rank launches for so long before they meet. Since all go by the clock, none waits much.
constexpr double seconds_between_meetings = 0.1;

/// Works through the rounds, a launch at a time. The trajectories are dealt to the ranks, so that each has its part of
/// every ensemble.
class EnsembleRun final : public Simulation {
public:
    EnsembleRun(const Setup& setup, double expected_steps, const Execution& execution)
        : setup_(setup), expected_steps_(expected_steps), threads_(execution.threads), ranks_(execution.ranks),
          hand_(hand_of(ranks_)), records_(dealt(ranks_, setup.records)),
          readings_(dealt(ranks_, setup.records, setup.readings_per_record)),
          stepper_(stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper))), observer_(setup, *stepper_),
          tally_(setup) {
        work_ = {.task = setup.task(),
                 .key = setup.run.seed,
                 .hand = hand_,
                 .ensembles = array_of<Ensemble>(*stepper_, setup.ensembles),
                 .ensemble_count = int(setup.ensembles.size()),
                 .signals = array_of<Signal>(*stepper_, setup.lists.signals),
                 .noise = array_of<NoiseSource>(*stepper_, setup.lists.noise),
                 .numbers = array_of<double>(*stepper_, setup.lists.numbers),
                 .programs = array_of<bytecode::Instruction>(*stepper_, setup.lists.programs),
                 .counters = stepper_->allocate<Counters>(1),
                 .records = stepper_->allocate<Record>(own_records()),
                 .readings = stepper_->allocate<double>(own_readings()),
                 .readings_per_record = setup.readings_per_record};
        make_room(std::max(
            std::min<std::int64_t>(stepper_->capacity(), own_records()),
            maths::parts_to_cover<std::int64_t>(watched_trajectories(setup.points.front(), setup.run), ranks_.count)));
        begin_round(0);
    }

    [[nodiscard]] Progress progress() const override {
        return {{latest_time_, totals_.steps}, is_done() ? 1 : share_done(), is_done()};
    }

    void advance() override {
        const Round& round = setup_.rounds[round_];
        work_.features = round.features;
        work_.stage = round.stage;
        work_.queue_end = hand_.count_below(round.end_record);
        round.is_watched ? advance_watched(round) : advance_queue();
        has_observed_ = round.is_watched;
        add_up_counters();
        if (totals_.live == 0 && totals_.next == round.end_record) {
            end_round(round);
        }
    }

    void publish(Sink& sink) override {
        if (std::exchange(has_observed_, false)) {
            observer_.publish(sink);
        }
        if (totals_.diverged > 0) {
            throw RunFailure(
                "a trajectory's phase is no longer a finite number; check that each formula has a value at all times");
        }
        if (is_done() && !ended_) {
            take_records();
        }
    }

    void finish(Sink& sink) override {
        observer_.finish(sink);
        if (ranks_.is_first()) {
            sink.result("steps_total", double(totals_.steps));
            report({setup_, ended_->records.data(), ended_->readings.data(), tally_, threads_}, sink);
        }
    }

    /// Every trajectory before `queue/next` has a record or a lane. On several ranks, some later ones have too.
    void state(Archive& archive) override {
        Trajectories gathered = archive.is_restoring() || ended_ ? Trajectories() : gather_trajectories();
        Trajectories& all = ended_ ? *ended_ : gathered;
        auto round = std::int64_t(round_);
        std::int64_t next = least_of(ranks_, hand_.item_at(counters_.next));
        std::int64_t steps = totals_.steps;
        archive.number("queue/round", round);
        archive.number("queue/next", next);
        archive.number("queue/steps", steps);
        if (Archive* whole = archive.on_first_rank()) {
            all.state(*whole, setup_);
            tally_.state(*whole);
        }
        observer_.state(archive);
        const bool is_extended = transfer_ends(archive, setup_);
        if (!archive.is_restoring()) {
            return;
        }
        begin_round(is_extended ? 0 : round);
        if (!is_extended) {
            counters_.next = hand_.count_below(next);
        } else if (ranks_.is_first()) {
            steps = all.reopen(setup_);
        }
        counters_.steps = ranks_.is_first() ? steps : 0;
        deal(std::move(all));
        add_up_counters();
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return stepper_->allocated_bytes(); }

private:
    [[nodiscard]] bool is_done() const { return round_ >= setup_.rounds.size(); }
    [[nodiscard]] std::int64_t own_records() const { return hand_.count_below(setup_.records); }
    [[nodiscard]] std::size_t own_readings() const { return own_records() * setup_.readings_per_record; }

    /// Trajectories of like length end in waves, so steps measure those better. Others are best counted as they end.
    [[nodiscard]] double share_done() const {
        const Round& round = setup_.rounds[round_];
        const auto started = double(totals_.next - round.first_record);
        if (setup_.task() == Task::forward_flux) {
            return (double(round_) + (started - double(totals_.live)) / double(round.end_record - round.first_record)) /
                   double(setup_.rounds.size());
        }
        const double share_started =
            (started + double(round.is_watched ? 0 : round.first_record)) / double(setup_.records);
        const double share_ended = share_started - double(totals_.live) / double(setup_.records);
        const double by_steps = expected_steps_ > 0 ? double(totals_.steps) / expected_steps_ : 0;
        return std::min(std::clamp(by_steps, share_ended, share_started), 0.999);
    }

    /// A checkpoint from another back end may hold more lanes than this one would start.
    void make_room(std::int64_t lanes) {
        if (lanes > room_) {
            lanes_ = {stepper_->allocate<Lane>(lanes), stepper_->allocate<Lane>(lanes)};
            room_ = lanes;
        }
    }

    [[nodiscard]] std::int64_t queued() const { return work_.queue_end - counters_.next; }

    /// Returns the seconds that it took.
    double launch(std::int64_t blocks, std::int64_t refilling, const Watch& watch) {
        const Stopwatch stopwatch;
        work_.blocks = int(blocks);
        work_.waiting = int(counters_.live);
        work_.refilling = int(refilling);
        if (work_.slots() > 0) {
            work_.lanes = lanes_[0];
            work_.later_lanes = lanes_[1];
            counters_.live = 0;
            stepper_->upload(work_.counters, std::span<const Counters>(&counters_, 1));
            stepper_->run(work_, watch);
            counters_ = stepper_->view(work_.counters, 1)[0];
            counters_.next = std::min(counters_.next, work_.queue_end);
            std::swap(lanes_[0], lanes_[1]);
        }
        return stopwatch.seconds();
    }

    /// The watched trajectories are all started before any takes a step, and all ranks take the same blocks.
    void advance_watched(const Round& round) {
        const bool are_started = totals_.next == round.end_record;
        const std::int64_t blocks = are_started ? std::min(pacer_.steps(), observer_.most_blocks()) : 0;
        pacer_.record(blocks, largest_of(ranks_, launch(blocks, queued(), observer_.watch())));
    }

    void advance_queue() {
        const Stopwatch watch;
        double launches_left = 1;
        while (launches_left > 0 && counters_.live + queued() > 0) {
            const auto blocks = std::int64_t(
                std::ceil(double(std::min<std::int64_t>(pacer_.steps(), 1 << 20)) * std::min(launches_left, 1.0)));
            const std::int64_t refilling =
                queued() == 0 ? 0 : std::min<std::int64_t>(stepper_->capacity(), counters_.live + queued());
            pacer_.record(blocks, launch(blocks, refilling, Watch()));
            launches_left = ranks_.are_many() ? (seconds_between_meetings - watch.seconds()) / launch_seconds : 0;
        }
    }

    void add_up_counters() {
        const auto sums = combine(ranks_, {counters_.next, counters_.live, counters_.steps, counters_.diverged});
        totals_ = {sums[0], sums[1], sums[2], sums[3]};
    }

    void begin_round(std::size_t round) {
        round_ = round;
        totals_.next = is_done() ? 0 : setup_.rounds[round].first_record;
        counters_.next = hand_.count_below(totals_.next);
        pacer_ = BatchPacer(launch_seconds);
    }

    void end_round(const Round& round) {
        if (setup_.task() == Task::forward_flux) {
            Trajectories all = gather_trajectories();
            if (ranks_.is_first()) {
                tally_.hand_on(round, all.records, all.readings);
            }
            deal(std::move(all));
        }
        begin_round(round_ + 1);
    }

    [[nodiscard]] Trajectories gather_trajectories() const {
        Trajectories all{records_.gather(*stepper_, work_.records), readings_.gather(*stepper_, work_.readings),
                         gather<Lane>(ranks_, download(*stepper_, lanes_[0], counters_.live))};
        for (const Lane& lane : all.lanes) {
            all.records[lane.record] = Record();
        }
        return all;
    }

    /// A trajectory that is under way gets a record for the time being, so that the queue does not start it again.
    void deal(Trajectories all) {
        for (const Lane& lane : all.lanes) {
            all.records.at(lane.record) = Record::of(Fate::censored, 0);
        }
        stepper_->upload(work_.records, std::span<const Record>(records_.scatter(std::move(all.records))));
        stepper_->upload(work_.readings, std::span<const double>(readings_.scatter(std::move(all.readings))));
        broadcast(ranks_, all.lanes);
        std::erase_if(all.lanes, [&](const Lane& lane) { return !hand_.holds(lane.record); });
        counters_.live = std::ssize(all.lanes);
        make_room(counters_.live);
        stepper_->upload(lanes_[0], std::span<const Lane>(all.lanes));
    }

    /// The count of steps is taken anew from the records, since an extended run has taken some twice.
    void take_records() {
        ended_ = gather_trajectories();
        if (setup_.task() == Task::forward_flux || !ranks_.is_first()) {
            return;
        }
        std::vector<Trajectories::Steps> totals(setup_.points.size());
        Cpu(threads_).for_each_task(int(totals.size()), [&](int point, int /*worker*/) {
            totals[point] = ended_->steps_of(setup_.ensembles_of(setup_.points[point]));
        });
        totals_.steps = 0;
        for (std::size_t point = 0; point < totals.size(); ++point) {
            totals_.steps += totals[point].sum;
            latest_time_ = std::max(latest_time_, setup_.points[point].time_at(double(totals[point].most)));
        }
    }

    const Setup& setup_;
    double expected_steps_;
    int threads_;
    Ranks ranks_;
    Hand hand_;
    Division records_;
    Division readings_;
    std::unique_ptr<Stepper> stepper_;
    Observer observer_;
    FluxTally tally_;

    Work work_;
    Counters counters_;
    Counters totals_;              ///< of all ranks, at their last meeting
    std::array<Lane*, 2> lanes_{}; ///< those that wait, and room for the next launch's
    std::int64_t room_ = 0;
    std::size_t round_ = 0;
    BatchPacer pacer_;
    bool has_observed_ = false;
    std::optional<Trajectories> ended_;
    double latest_time_ = 0;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, double expected_steps, const Execution& execution) {
    return std::make_unique<EnsembleRun>(setup, expected_steps, execution);
}

} // namespace lockstep::josephson
