#include "engine/run/signals.hpp"

#include "engine/compute/collectives.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace lockstep {
namespace {

std::atomic<int> first_signal{0}; // a signal handler can reach nothing but a global

} // namespace

void note_signal(int number) {
    int none = 0;
    first_signal.compare_exchange_strong(none, number);
}

void catch_stop_signals() {
    // A second signal changes nothing: batch systems and `timeout` send one to the process and one to its group.
    struct sigaction action {};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
        sigaction(number, &action, nullptr);
    }
    struct sigaction on_hangup {};
    if (sigaction(SIGHUP, nullptr, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN) { // nohup has its way
        sigaction(SIGHUP, &action, nullptr);
    }
    std::signal(SIGXFSZ, SIG_IGN); // a file past its size limit then fails like one on a full disk
    std::signal(SIGPIPE, SIG_IGN); // a run outlives the reader of its log
}

int stop_signal() {
    return first_signal;
}

int agreed_stop_signal(const Ranks& ranks) {
    const auto number = int(greatest_of(ranks, stop_signal()));
    note_signal(number);
    return number;
}

} // namespace lockstep
