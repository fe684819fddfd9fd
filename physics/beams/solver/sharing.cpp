#include "physics/beams/solver/sharing.hpp"

namespace lockstep::beams {

BunchRange bunches_of(int rank, int ranks, int bunches) {
    const int working = std::min(ranks, bunches);
    const auto edge = [&](std::int64_t place) { return int(place * bunches / working); };
    const int place = std::min(rank, working - 1);
    return {edge(place), edge(place + 1) - edge(place)};
}

Division by_bunches(const Ranks& ranks, int bunches, std::size_t width) {
    return {ranks, bunches * width, [=](int rank, const Division::Visit& visit) {
                const BunchRange range = bunches_of(rank, ranks.count, bunches);
                visit(range.first * width, range.count * width);
            }};
}

void exchange_bunches(const Machine& machine, const Stepper& stepper, const Ranks& ranks) {
    const std::size_t told = ranks.own < machine.bunches ? machine.own_bunches : 0;
    const auto share = [&]<class T>(T* array, std::size_t width) {
        const std::vector<T> all =
            all_gather(ranks, download(stepper, array + machine.first_own * width, told * width));
        stepper.upload(array, std::span(all));
    };
    share(machine.latest, 1);
    if (machine.pole_count > 0) {
        share(machine.sources, machine.pole_count);
    }
}

} // namespace lockstep::beams
