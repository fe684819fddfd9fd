#include "engine/run/dealer.hpp"

#include "engine/compute/patience.hpp"
#include "engine/compute/transport.hpp"
#include "engine/run/signals.hpp"

#include <condition_variable>
#include <csignal>
#include <map>
#include <mutex>
#include <utility>

namespace lockstep {
namespace {

/// The first character of a letter. A rank writes nothing after the report that gets it dismissed, and is told nothing
/// after that, so no letter is left unread.
enum Subject : char { report = 'r', job = 'j', dismissal = 'd', stop = 's' };

/// Calls `look` now and then on a thread of its own, for as long as it lives.
class Lookout {
public:
    Lookout(std::chrono::milliseconds interval, const std::function<void()>& look)
        : thread_([this, interval, look](const std::stop_token& ending) {
              std::unique_lock lock(mutex_);
              while (!alarm_.wait_for(lock, ending, interval, [&] { return ending.stop_requested(); })) {
                  look();
              }
          }) {}

private:
    std::mutex mutex_;
    std::condition_variable_any alarm_;
    std::jthread thread_; ///< last, so that it ends before what it uses
};

/// The first rank's side.
class Dealer {
public:
    Dealer(const Ranks& ranks, const Errands& errands) : ranks_(ranks), errands_(errands) {
        for (int rank = 1; rank < ranks.count; ++rank) {
            jobs_[rank] = std::nullopt;
        }
    }

    void deal() {
        while (const std::optional<std::size_t> own = next()) {
            take(*own, work_while_serving(*own));
        }
        while (!jobs_.empty()) {
            wait_until([this] { return serve(); });
        }
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

private:
    std::string work_while_serving(std::size_t own) {
        std::optional<Lookout> lookout;
        if (!jobs_.empty()) {
            serve();
            lookout.emplace(std::chrono::milliseconds(2), [this] { serve(); });
        }
        return errands_.work(own);
    }

    template <class Step>
    void guarded(const Step& step) {
        try {
            step();
        } catch (const std::exception&) {
            failure_ = failure_ ? failure_ : std::current_exception();
            note_signal(SIGTERM);
        }
    }

    std::optional<std::size_t> next() {
        std::optional<std::size_t> found;
        guarded([&] { found = stop_signal() == 0 ? errands_.next() : std::nullopt; });
        return found;
    }

    void take(std::size_t done, const std::string& text) {
        guarded([&] { errands_.take(done, text); });
    }

    /// Returns whether there was any letter.
    bool serve() {
        bool had_any = false;
        while (const std::optional<Letter> letter = ranks_.transport->receive()) {
            had_any = true;
            letter->text[0] == stop ? note_signal(std::stoi(letter->text.substr(1))) : answer(*letter);
        }
        if (stop_signal() != 0 && !std::exchange(has_stopped_all_, true)) {
            for (const auto& [rank, held] : jobs_) {
                ranks_.transport->send(rank, char(stop) + std::to_string(stop_signal()));
            }
        }
        return had_any;
    }

    /// The rank gets its next job before its report is looked at.
    void answer(const Letter& letter) {
        const std::optional<std::size_t> given = next();
        const std::optional<std::size_t> done = std::exchange(jobs_.at(letter.sender), given);
        ranks_.transport->send(letter.sender, given ? char(job) + std::to_string(*given) : std::string(1, dismissal));
        if (!given) {
            jobs_.erase(letter.sender);
        }
        if (done) {
            take(*done, letter.text.substr(1));
        }
    }

    Ranks ranks_;
    const Errands& errands_;
    std::map<int, std::optional<std::size_t>> jobs_; ///< of each rank that has not been dismissed
    bool has_stopped_all_ = false;
    std::exception_ptr failure_;
};

/// The side of each other rank.
class Worker {
public:
    Worker(Transport& transport, const Errands& errands) : transport_(transport), errands_(errands) {}

    void work() {
        std::string outcome;
        while (const std::optional<std::size_t> given = ask_for_job(outcome)) {
            const Lookout lookout(std::chrono::milliseconds(20), [this] {
                tell_of_signal();
                read_orders();
            });
            outcome = errands_.work(*given);
        }
    }

private:
    std::optional<std::size_t> ask_for_job(const std::string& outcome) {
        tell_of_signal();
        transport_.send(0, char(report) + outcome);
        std::string order;
        wait_until([&] { return !(order = read_orders()).empty(); });
        return order[0] == job ? std::optional(std::stoul(order.substr(1))) : std::nullopt;
    }

    void tell_of_signal() {
        if (stop_signal() != 0 && !std::exchange(has_told_, true)) {
            transport_.send(0, char(stop) + std::to_string(stop_signal()));
        }
    }

    /// Returns the first that is no signal, if one has come.
    std::string read_orders() {
        while (const std::optional<Letter> letter = transport_.receive()) {
            if (letter->text[0] != stop) {
                return letter->text;
            }
            note_signal(std::stoi(letter->text.substr(1)));
        }
        return {};
    }

    Transport& transport_;
    const Errands& errands_;
    bool has_told_ = false;
};

} // namespace

void deal_out(const Ranks& ranks, const Errands& errands) {
    ranks.is_first() ? Dealer(ranks, errands).deal() : Worker(*ranks.transport, errands).work();
}

} // namespace lockstep
