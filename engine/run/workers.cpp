#include "engine/run/workers.hpp"

#include "engine/compute/machine.hpp"
#include "engine/run/assistant.hpp"
#include "engine/run/signals.hpp"

#include <csignal>
#include <deque>
#include <mutex>
#include <thread>

namespace lockstep {
namespace {

using Work = std::function<std::string(std::size_t job)>;

class Queue {
public:
    explicit Queue(const Errands& errands) : errands_(errands) {}

    void work_through(const Work& work) {
        try {
            while (const std::optional<std::size_t> job = next()) {
                const std::string report = work(*job);
                const std::scoped_lock lock(mutex_);
                errands_.take(*job, report);
            }
        } catch (const std::exception&) {
            const std::scoped_lock lock(mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
            note_signal(SIGTERM);
        }
    }

    void throw_if_failed() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    std::optional<std::size_t> next() {
        const std::scoped_lock lock(mutex_);
        return stop_signal() == 0 ? errands_.next() : std::nullopt;
    }

    const Errands& errands_;
    std::mutex mutex_;
    std::exception_ptr failure_;
};

} // namespace

void work_side_by_side(const Errands& errands, int count, Workers kind) {
    std::deque<Assistant> assistants;
    if (kind == Workers::processes) {
        for (int worker = 0; worker < count; ++worker) {
            assistants.emplace_back([&](const std::string& job) { return errands.work(std::stoul(job), 0); });
        }
    }
    machine_share().runs = kind == Workers::threads ? count : 1;
    Queue queue(errands);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int worker = 0; worker < count; ++worker) {
        threads.emplace_back([&, worker] {
            queue.work_through([&](std::size_t job) {
                return assistants.empty() ? errands.work(job, worker) : assistants[worker].ask(std::to_string(job));
            });
        });
    }
    threads.clear();
    machine_share().runs = 1;
    queue.throw_if_failed();
}

} // namespace lockstep
