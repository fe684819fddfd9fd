#include "physics/josephson/solver/flux_tally.hpp"

namespace lockstep::josephson {
namespace {

constexpr double timed_cycles = 2;

/// Returns the replica's factor for the stage.
double hand_on_replica(const Ensemble& ensemble, int stage, int replica, std::vector<Record>& records,
                       std::vector<double>& readings) {
    const std::int64_t end = ensemble.first_record + ensemble.size;
    std::vector<std::array<double, 2>> successes;
    double walkers = 0;
    double clock = 0;
    for (std::int64_t record = ensemble.first_record + replica; record < end; record += replicas) {
        const double* own = &readings[record * walker_readings];
        walkers += 1;
        clock += own[walker_clock];
        if (records[record].fate() == Fate::upper) {
            successes.push_back({own[walker_phase], own[walker_velocity]});
        }
    }
    const bool goes_on = !successes.empty() && stage < ensemble.last_stage;
    std::size_t walker = 0;
    for (std::int64_t record = ensemble.first_record + replica; record < end; record += replicas) {
        records[record] = Record::of(goes_on ? Fate::open : Fate::censored, 0);
        if (goes_on) {
            std::copy_n(successes[walker++ % successes.size()].begin(), 2, &readings[record * walker_readings]);
        }
    }
    return stage == 0 ? timed_cycles * walkers / clock : double(successes.size()) / walkers;
}

} // namespace

FluxTally::FluxTally(const Setup& setup) : setup_(setup) {
    for (const Ensemble& ensemble : setup.ensembles) {
        const int stages = setup.task() == Task::forward_flux ? ensemble.last_stage + 1 : 0;
        first_factors_.push_back(first_factors_.back() + std::size_t(stages) * replicas);
    }
    factors_.resize(first_factors_.back());
}

void FluxTally::hand_on(const Round& round, std::vector<Record>& records, std::vector<double>& readings) {
    for (std::size_t index = 0; index < setup_.ensembles.size(); ++index) {
        const Ensemble& ensemble = setup_.ensembles[index];
        const bool is_in_round =
            ensemble.first_record >= round.first_record && ensemble.first_record < round.end_record;
        for (int replica = 0; is_in_round && round.stage <= ensemble.last_stage && replica < replicas; ++replica) {
            factors_[first_factors_[index] + std::size_t(round.stage) * replicas + replica] =
                hand_on_replica(ensemble, round.stage, replica, records, readings);
        }
    }
}

} // namespace lockstep::josephson
