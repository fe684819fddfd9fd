#include "engine/run/sweep_schedule.hpp"

#include <cmath>

namespace lockstep {
namespace {

constexpr double around_a_row = 0.05; ///< the seconds of a small row's set-up and files, on one core

/// How many of the largest row fit, with room for an estimate that is too low.
int most_that_fit(const std::vector<RowNeeds>& rows, int most, double free, Memory RowNeeds::*backend,
                  double Memory::*kind) {
    constexpr double beside_arrays = 100e6;
    double largest = 0;
    for (const RowNeeds& row : rows) {
        largest = std::max(largest, row.*backend.*kind);
    }
    return int(std::max(1.0, std::min({free / (1.5 * largest + beside_arrays), double(most), double(rows.size())})));
}

/// Of rows that take `seconds(row)` each, however many run at once.
template <class Seconds>
double time_in_rounds(const std::vector<RowNeeds>& rows, int jobs, const Seconds& seconds) {
    double sum = 0;
    double longest = 0;
    for (const RowNeeds& row : rows) {
        sum += around_a_row + seconds(row.effort);
        longest = std::max(longest, around_a_row + seconds(row.effort));
    }
    const double count = std::max<double>(double(rows.size()), 1);
    return std::max(longest, std::ceil(count / jobs) * sum / count);
}

/// Fewer rows at once take less memory and give their results sooner, and one alone shows its progress.
template <class Seconds>
Schedule fewest_of_the_fastest(int most, const Seconds& seconds) {
    constexpr double worth_it = 1.1;
    Schedule best{1, seconds(1)};
    for (int jobs = 2; jobs <= most; ++jobs) {
        if (const double own = seconds(jobs); own * (best.jobs == 1 ? worth_it : 1) < best.seconds) {
            best = {jobs, own};
        }
    }
    return best;
}

} // namespace

RowNeeds needs_of(const Plan& plan) {
    const Problem& problem = *plan.problem;
    return {problem.effort(plan.settings), problem.memory(Backend::cpu, plan.settings),
            problem.memory(Backend::cuda, plan.settings), plan.settings.precision};
}

Schedule schedule_on_cpu(const std::vector<RowNeeds>& rows, int cores, double memory) {
    return fewest_of_the_fastest(most_that_fit(rows, cores, memory, &RowNeeds::on_cpu, &Memory::host), [&](int jobs) {
        return time_in_rounds(rows, jobs, [&](const Effort& effort) { return effort.on_cpu(cores / jobs); });
    });
}

Schedule schedule_on_gpu(const std::vector<RowNeeds>& rows, int cores, const Memory& free) {
    const int most =
        most_that_fit(rows, std::min(cores, most_runs_on_gpu), free.host, &RowNeeds::on_gpu, &Memory::host);
    return fewest_of_the_fastest(
        most_that_fit(rows, most, free.device, &RowNeeds::on_gpu, &Memory::device), [&](int jobs) {
            const auto on_its_share = [&](const Effort& row) { return row.gpu_latency + jobs * row.gpu_seconds; };
            return gpu_start + time_in_rounds(rows, jobs, on_its_share);
        });
}

} // namespace lockstep
