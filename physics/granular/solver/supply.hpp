#pragma once

#include "physics/granular/solver/filling.hpp"
#include "physics/granular/solver/solver.hpp"

#include <fmt/core.h>

namespace lockstep::granular {

/// Brings each group's grains into the run when they are due, and counts them.
class Supply {
public:
    struct Account {
        int count = 0; ///< of the grains that have been added
        double mass = 0;
        double mass_due = 0;      ///< of a stream
        double start = 0;         ///< when the stream was last started
        std::int64_t batches = 0; ///< since then
        bool is_open = false;     ///< the stage has the group
    };

    Supply(const Setup& setup, const Execution& execution, Solver& solver, std::vector<std::string>& doubts)
        : setup_(setup), execution_(execution), solver_(solver), accounts_(setup.groups.size()), doubts_(doubts) {}

    [[nodiscard]] const std::vector<Account>& accounts() const { return accounts_; }
    [[nodiscard]] const std::vector<IdRange>& batches() const { return batches_; }

    /// Given grains come before those that are drawn, which make room for them.
    void enter(const Stage& stage, double time) {
        std::vector<int> added;
        for (int index = 0; index < std::ssize(accounts_); ++index) {
            Account& account = accounts_[index];
            if (account.is_open && !stage.has_group[index] && !setup_.groups[index].is_stream()) {
                solver_.remove(index);
            } else if (!account.is_open && stage.has_group[index]) {
                account.start = time;
                account.batches = 0;
                added.push_back(index);
            }
            account.is_open = stage.has_group[index];
        }
        for (const int index : added) {
            if (!setup_.groups[index].is_drawn()) {
                add_given(index, time > 0);
            }
        }
        for (const int index : added) {
            if (setup_.groups[index].settings->type == GrainSettings::Type::fill) {
                add_drawn(index, setup_.groups[index].count);
            }
        }
    }

    /// When the next batch of a stream is due.
    [[nodiscard]] Span next_batch() const {
        Span next;
        for (std::size_t index = 0; index < accounts_.size(); ++index) {
            next = sooner(next, next_batch_of(index));
        }
        return next;
    }

    void pour(const Instant& now) {
        for (int index = 0; index < std::ssize(accounts_); ++index) {
            const Group& group = setup_.groups[index];
            Account& account = accounts_[index];
            for (; next_batch_of(index).is_reached(now); ++account.batches) {
                account.mass_due += group.settings->rate * group.settings->every;
            }
            int end = account.count;
            for (double mass = account.mass; mass < account.mass_due * (1 - 1e-12) && end < most_grains; ++end) {
                mass += group.density * ball_volume(group.radius(end));
            }
            if (end > account.count) {
                add_drawn(index, end);
            }
        }
    }

    void state(Archive& archive) {
        archive.column("supply/count", accounts_, &Account::count);
        archive.column("supply/mass", accounts_, &Account::mass);
        archive.column("supply/mass_due", accounts_, &Account::mass_due);
        archive.column("supply/start", accounts_, &Account::start);
        archive.column("supply/batches", accounts_, &Account::batches);
        archive.column("supply/is_open", accounts_, &Account::is_open);
        archive.count_of("supply/ids", batches_);
        archive.column("supply/ids/first", batches_, &IdRange::first);
        archive.column("supply/ids/end", batches_, &IdRange::end);
        archive.column("supply/ids/group", batches_, &IdRange::group);
    }

private:
    [[nodiscard]] Span next_batch_of(std::size_t index) const {
        const Account& account = accounts_[index];
        const Group& group = setup_.groups[index];
        return account.is_open && group.is_stream()
                   ? Span{account.start + double(account.batches) * group.settings->every}
                   : Span();
    }

    /// Overlaps at the start of the run have been looked for with the scenario.
    void add_given(int index, bool is_late) {
        const Group& group = setup_.groups[index];
        if (is_late && !group.kind.is_single) {
            doubt(group, doubt_about_overlaps(setup_, execution_, group, solver_.surroundings()));
        }
        add(index, group.given);
    }

    void add_drawn(int index, int end) {
        const Group& group = setup_.groups[index];
        const Filling filling = fill(setup_, execution_, group, accounts_[index].count, end, solver_.surroundings());
        for (const std::string& text : filling.doubts) {
            doubt(group, text);
        }
        add(index, filling.spheres);
    }

    void add(int index, const std::vector<Sphere>& spheres) {
        const int first = solver_.next_id();
        solver_.add(spheres, index);
        batches_.push_back({first, solver_.next_id(), index});
        accounts_[index].count += int(spheres.size());
        for (const Sphere& sphere : spheres) {
            accounts_[index].mass += setup_.groups[index].density * ball_volume(sphere.radius);
        }
    }

    void doubt(const Group& group, const std::string& text) {
        if (!text.empty()) {
            doubts_.push_back(group.path() + ": " + text);
        }
    }

    const Setup& setup_;
    Execution execution_;
    Solver& solver_;
    std::vector<Account> accounts_;
    std::vector<IdRange> batches_;
    std::vector<std::string>& doubts_;
};

} // namespace lockstep::granular
