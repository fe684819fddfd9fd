#include "engine/run/workers.hpp"

#include "engine/compute/machine.hpp"
#include "engine/run/assistant.hpp"
#include "engine/run/errand_queue.hpp"

#include <deque>
#include <thread>

namespace lockstep {

void work_side_by_side(const Errands& errands, int count, Workers kind) {
    std::deque<Assistant> assistants;
    if (kind == Workers::processes) {
        for (int worker = 0; worker < count; ++worker) {
            assistants.emplace_back([&](const std::string& job) { return errands.work(std::stoul(job), 0); });
        }
    }
    machine_share().runs = kind == Workers::threads ? count : 1;
    ErrandQueue queue(errands);
    const auto work = [&](std::size_t job, int worker) {
        return assistants.empty() ? errands.work(job, worker) : assistants[worker].ask(std::to_string(job));
    };
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int worker = 0; worker < count; ++worker) {
        threads.emplace_back([&, worker] {
            while (const std::optional<std::size_t> job = queue.next()) {
                queue.guarded([&] { queue.take(*job, work(*job, worker)); });
            }
        });
    }
    threads.clear();
    machine_share().runs = 1;
    queue.throw_if_failed();
}

} // namespace lockstep
