#include "engine/compute/world.hpp"

#include "engine/compute/collectives.hpp"
#include "engine/compute/machine.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <sched.h>
#include <set>
#include <unistd.h>

namespace lockstep {
namespace {

bool is_set(const char* variable) {
    return std::getenv(variable) != nullptr;
}

std::string text_in(const char* variable) {
    const char* text = std::getenv(variable);
    return text != nullptr ? text : "";
}

int number_in(const char* variable) {
    return int(std::strtol(text_in(variable).c_str(), nullptr, 10));
}

bool is_turned_off() {
    return text_in("LOCKSTEP_MPI") == "off";
}

struct Launch {
    int rank = 0;
    int count = 1;
    bool offers_mpi = true;
};

/// As Open MPI, MPICH and srun tell it. A batch script has no step, and the shell of `srun --pty` is no rank.
Launch find_launch() {
    if (is_turned_off()) {
        return {};
    }
    if (is_set("OMPI_COMM_WORLD_SIZE")) {
        return {number_in("OMPI_COMM_WORLD_RANK"), number_in("OMPI_COMM_WORLD_SIZE")};
    }
    if (is_set("SLURM_PTY_PORT") && !is_set("MPI_LOCALNRANKS")) {
        return {};
    }
    if (is_set("PMI_SIZE")) {
        return {number_in("PMI_RANK"), number_in("PMI_SIZE")};
    }
    if (is_set("SLURM_STEP_NUM_TASKS")) {
        return {number_in("SLURM_PROCID"), number_in("SLURM_STEP_NUM_TASKS"),
                is_set("PMIX_RANK") || is_set("PMI_RANK")};
    }
    return {};
}

/// With all its hardware threads.
bool is_bound_to_one_core() {
    cpu_set_t own{};
    sched_getaffinity(0, sizeof(own), &own);
    std::set<std::string> cores;
    for (int thread = 0; thread < CPU_SETSIZE; ++thread) {
        if (std::string siblings; CPU_ISSET(thread, &own)) {
            std::ifstream("/sys/devices/system/cpu/cpu" + std::to_string(thread) + "/topology/thread_siblings_list") >>
                siblings;
            cores.insert(siblings.empty() ? std::to_string(thread) : siblings);
        }
    }
    return cores.size() == 1;
}

/// Unasked, Open MPI binds each of one or two ranks to a single core, which would leave the others idle. A wrapper
/// such as numactl may have bound the process anew since then.
bool is_bound_by_default() {
    constexpr std::array choices{"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
                                 "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_hwloc_base_cpu_list",
                                 "OMPI_MCA_rmaps_base_cpus_per_rank",  "OMPI_MCA_orte_rankfile"};
    return is_set("OMPI_MCA_orte_bound_at_launch") && number_in("OMPI_COMM_WORLD_SIZE") <= 2 &&
           std::none_of(choices.begin(), choices.end(), is_set) && is_bound_to_one_core();
}

/// The system keeps the process within the cores of its job.
void unbind() {
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        CPU_SET(core, &all);
    }
    sched_setaffinity(0, sizeof(all), &all); // if that is refused, the binding stands
}

struct Seat {
    std::array<char, 256> machine{};
    cpu_set_t cores{};
};

Seat own_seat() {
    Seat seat;
    gethostname(seat.machine.data(), seat.machine.size() - 1);
    sched_getaffinity(0, sizeof(seat.cores), &seat.cores);
    return seat;
}

/// A core that several ranks may use counts in equal parts for each.
int share_of_cores(const Seat& own, const std::vector<Seat>& neighbours) {
    double share = 0;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        const auto may_use = [core](const Seat& seat) { return CPU_ISSET(core, &seat.cores); };
        share += may_use(own) ? 1.0 / double(std::count_if(neighbours.begin(), neighbours.end(), may_use)) : 0;
    }
    return std::max(1, int(share + 1e-6));
}

/// Returns the first rank on this machine.
int take_seat(const std::vector<Seat>& seats, int rank) {
    const auto is_neighbour = [&](const Seat& seat) { return seat.machine == seats[rank].machine; };
    std::vector<Seat> neighbours;
    std::copy_if(seats.begin(), seats.end(), std::back_inserter(neighbours), is_neighbour);
    machine_share() = {int(std::count_if(seats.begin(), seats.begin() + rank, is_neighbour)), int(neighbours.size()),
                       share_of_cores(seats[rank], neighbours)};
    return int(std::find_if(seats.begin(), seats.end(), is_neighbour) - seats.begin());
}

} // namespace

World::World() {
    if (!is_turned_off() && is_bound_by_default()) {
        unbind();
    }
    may_leave_cores_idle_ = is_set("PRTE_LAUNCHED") && number_in("OMPI_COMM_WORLD_SIZE") <= 2 && !is_turned_off() &&
                            sysconf(_SC_NPROCESSORS_ONLN) > 4 && is_bound_to_one_core();
    const Launch launch = find_launch();
    launched_as_ = launch.rank;
    if (launch.count <= 1) {
        return;
    }
    transport_ = launch.offers_mpi ? open_transport() : nullptr;
    if (!transport_ || transport_->count() != launch.count) {
        why_cut_off_ = !launch.offers_mpi ? "srun has started them without MPI; add --mpi=pmix, or --mpi=pmi2 for MPICH"
                       : transport_       ? "the launcher belongs to another MPI than this build's"
                                          : "this build has no MPI (it was not found, or LOCKSTEP_MPI is off in CMake)";
        return;
    }
    ranks_ = {transport_->rank(), transport_->count(), 0, transport_.get()};
    ranks_.node = take_seat(all_gather(ranks_, std::vector{own_seat()}), ranks_.own);
}

} // namespace lockstep
