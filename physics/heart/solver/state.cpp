#include "physics/heart/solver/state.hpp"

#include "engine/model/array_archive.hpp"

namespace lockstep::heart {
namespace {

/// Their order means nothing, and is made the same on every back end.
void list_state(Archive& archive, const std::string& name, int* list, int& count, const Heart& heart,
                const Stepper& stepper) {
    std::vector<int> voxels = download(stepper, list, count);
    std::sort(voxels.begin(), voxels.end());
    archive.array(name, voxels);
    if (std::ssize(voxels) > heart.voxels) {
        archive.refuse(name + " has more voxels than the heart");
    }
    stepper.upload(list, std::span<const int>(voxels));
    count = int(voxels.size());
}

void passage_state(Archive& archive, const Heart& heart, const Stepper& stepper) {
    std::vector<Passage> passages = download(stepper, heart.passages, heart.path_count);
    archive.column("paths/exit", passages, &Passage::exit);
    archive.column("paths/origin", passages, &Passage::origin);
    archive.column("paths/node", passages, &Passage::node);
    archive.column("paths/is_under_way", passages, &Passage::is_under_way);
    stepper.upload(heart.passages, std::span<const Passage>(passages));
}

} // namespace

Heart heart_at_rest(const Setup& setup, Stepper& stepper) {
    Heart heart{setup.anatomy};
    heart.timings = stepper.allocate<Timing>(heart.voxels);
    heart.fronts = stepper.allocate<Front>(heart.voxels);
    heart.pasts = stepper.allocate<Past>(heart.voxels);
    heart.waiting = stepper.allocate<int>(heart.voxels);
    heart.fired = stepper.allocate<int>(heart.voxels);
    heart.proposals = stepper.allocate<Proposal>(heart.voxels);
    stepper.run(BringToRest{heart}, heart.voxels);

    std::vector<Clock> clock(1);
    clock[0].agenda.pulse_time = setup.pulses.empty() ? never : setup.pulses[0].time;
    heart.clock = array_of<Clock>(stepper, clock);
    heart.captures = stepper.allocate<std::uint32_t>(heart.pulse_count);
    heart.passages = array_of<Passage>(stepper, std::vector<Passage>(heart.path_count));
    heart.node_firings = array_of<NodeFiring>(stepper, std::vector<NodeFiring>(heart.node_count));
    heart.probe_log = stepper.allocate<ProbeFiring>(2 * most_windows * heart.probe_count);
    heart.path_log = stepper.allocate<PathEntry>(most_windows * setup.path_entries_per_window);

    const auto ahead =
        std::uint64_t(setup.longest_apd * 1.001 / heart.sample_interval) + setup.samples_per_window() + 2;
    heart.depolarised_mask = std::int64_t(std::bit_ceil(ahead)) - 1;
    heart.depolarised = stepper.allocate<int>(heart.depolarised_mask + 1);
    return heart;
}

void heart_state(Archive& archive, const Heart& heart, const Stepper& stepper) {
    static_assert(sizeof(Timing) == 32 && sizeof(Front) == 16 && sizeof(Past) == 32,
                  "checkpoints hold them as they are");
    const ArrayArchive arrays(archive, stepper, Precision::float64);
    const std::size_t voxels = heart.voxels;
    arrays.doubles("voxels/timings", heart.timings, voxels);
    arrays.words("voxels/fronts", heart.fronts, 2 * voxels);
    arrays.words("voxels/pasts", heart.pasts, 4 * voxels);
    arrays.array("stimuli/captures", reinterpret_cast<std::int32_t*>(heart.captures), heart.pulse_count);
    arrays.array("samples/changes", heart.depolarised, heart.depolarised_mask + 1);
    passage_state(archive, heart, stepper);

    std::vector<Agenda> agenda = download(stepper, &heart.clock->agenda, 1);
    list_state(archive, "voxels/waiting", heart.waiting, agenda[0].waiting, heart, stepper);
    list_state(archive, "voxels/fired", heart.fired, agenda[0].fired, heart, stepper);
    archive.number("clock/next_pulse", agenda[0].next_pulse);
    archive.number("clock/pulse_time", agenda[0].pulse_time);
    archive.number("clock/pace_time", agenda[0].pace_time);
    archive.number("clock/exit_time", agenda[0].exit_time);
    stepper.upload(&heart.clock->agenda, std::span<const Agenda>(agenda));
}

} // namespace lockstep::heart
