#include "engine/run/dealer.hpp"

#include "engine/compute/lookout.hpp"
#include "engine/compute/patience.hpp"
#include "engine/compute/transport.hpp"
#include "engine/run/errand_queue.hpp"
#include "engine/run/signals.hpp"

#include <utility>

namespace lockstep {
namespace {

/// The first character of a letter. No rank is dismissed until all are idle, so that each can still tell of a signal.
/// Its farewell is the last letter that it writes, so none is left unread.
enum Subject : char { report = 'r', job = 'j', stop = 's', dismissal = 'd', farewell = 'f' };

/// The first rank's side.
class Dealer {
public:
    Dealer(const Ranks& ranks, const Errands& errands)
        : ranks_(ranks), errands_(errands), queue_(errands), jobs_(ranks.count), busy_(ranks.count - 1),
          present_(busy_) {}

    void deal() {
        while (const std::optional<std::size_t> own = queue_.next()) {
            queue_.take(*own, work_while_serving(*own));
        }
        serve_while(busy_);
        tell_all_once(std::string(1, dismissal), has_dismissed_);
        serve_while(present_);
        queue_.throw_if_failed();
    }

private:
    std::string work_while_serving(std::size_t own) {
        std::optional<Lookout> lookout;
        if (ranks_.are_many()) {
            serve();
            lookout.emplace(std::chrono::milliseconds(2), [this] { serve(); });
        }
        return errands_.work(own, 0);
    }

    void serve_while(const int& ranks_left) {
        while (ranks_left > 0) {
            wait_until([this] { return serve(); });
        }
    }

    void tell_all_once(const std::string& text, bool& has_told) const {
        for (int rank = 1; rank < ranks_.count && !has_told; ++rank) {
            ranks_.transport->send(rank, text);
        }
        has_told = true;
    }

    /// Returns whether there was any letter.
    bool serve() {
        bool had_any = false;
        while (const std::optional<Letter> letter = ranks_.transport->receive()) {
            had_any = true;
            if (letter->text[0] == report) {
                answer(*letter);
            } else if (letter->text[0] == stop) {
                note_signal(std::stoi(letter->text.substr(1)));
            } else {
                --present_;
            }
        }
        if (stop_signal() != 0 && !has_dismissed_) {
            tell_all_once(char(stop) + std::to_string(stop_signal()), has_stopped_all_);
        }
        return had_any;
    }

    /// The rank gets its next job before its report is looked at.
    void answer(const Letter& letter) {
        const std::optional<std::size_t> given = queue_.next();
        const std::optional<std::size_t> done = std::exchange(jobs_[letter.sender], given);
        if (given) {
            ranks_.transport->send(letter.sender, char(job) + std::to_string(*given));
        } else {
            --busy_;
        }
        if (done) {
            queue_.take(*done, letter.text.substr(1));
        }
    }

    Ranks ranks_;
    const Errands& errands_;
    ErrandQueue queue_;
    std::vector<std::optional<std::size_t>> jobs_; ///< by rank
    int busy_;                                     ///< the other ranks that have yet to ask for a job in vain
    int present_;
    bool has_stopped_all_ = false;
    bool has_dismissed_ = false;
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
            outcome = errands_.work(*given, 0);
        }
        transport_.send(0, std::string(1, farewell));
    }

private:
    std::optional<std::size_t> ask_for_job(const std::string& outcome) {
        tell_of_signal();
        transport_.send(0, char(report) + outcome);
        std::string order;
        wait_until([&] {
            tell_of_signal();
            order = read_orders();
            return !order.empty();
        });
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
