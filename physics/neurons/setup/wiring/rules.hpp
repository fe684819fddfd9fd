#pragma once

#include "engine/compute/atomic.hpp"
#include "engine/compute/binary_search.hpp"
#include "engine/compute/ranks.hpp"
#include "physics/neurons/method/network.hpp"
#include "physics/neurons/setup/wiring/draws.hpp"

/// The jobs that choose who is joined to whom. Each is called for every index below a count, in any order, and on
/// either back end.
namespace lockstep::neurons {

/// The partners that a neuron may have: all of a population, or all but itself.
struct Candidates {
    int size = 0;
    bool skips_self = false;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int count() const { return size - (skips_self ? 1 : 0); }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::uint32_t neuron(std::int64_t number, std::int64_t self) const {
        return std::uint32_t(number + (skips_self && number >= self ? 1 : 0));
    }
};

/// A pair as one number, which sorts by source and then by target.
LOCKSTEP_HOST_DEVICE std::uint64_t pair_key(std::uint64_t source, std::uint64_t target, int target_bits) {
    return source << target_bits | target;
}

/// For each source of a hand: how many targets a toss for each gives.
struct CountTosses {
    Candidates targets;
    double chance;
    PhiloxKey key;
    std::uint32_t attempt;
    Hand hand;
    std::int64_t* lengths;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const std::int64_t source = hand.item_at(job);
        lengths[source] = count_chosen(targets.count(), chance, {key, std::uint32_t(source), attempt});
    }
};

/// For each handful of a total number of synapses: gives each to a source.
struct DealSources {
    static constexpr int handful = 256;

    std::int64_t total;
    int sources;
    PhiloxKey key;
    Hand hand; ///< of the handfuls
    std::int64_t* lengths;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const std::int64_t number = hand.item_at(job);
        Uniforms uniforms(key, std::uint32_t(number), std::uint32_t(number >> 32));
        for (std::int64_t dealt = number * handful; dealt < maths::min(total, (number + 1) * handful); ++dealt) {
            fetch_add(lengths[uniforms.below(sources)], 1);
        }
    }
};

/// For each source from `first_source`, whose row is the first: its targets, whose number is known.
struct FillRows {
    enum class Choice : std::uint8_t { self, tosses, with_repeats, different };

    Choice choice;
    Candidates targets;
    double chance;
    PhiloxKey key;
    int first_source;
    const std::int64_t* row_starts;
    std::uint32_t* words;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const std::int64_t source = first_source + job;
        const auto row = std::uint32_t(source);
        const std::int64_t length = row_starts[job + 1] - row_starts[job];
        std::uint32_t* word = words + row_starts[job];
        const auto take = [&](std::int64_t number) { *word++ = targets.neuron(number, source); };
        if (length == 0) {
            return;
        }
        switch (choice) {
        case Choice::self:
            return take(source);
        case Choice::tosses:
            return choose_each(targets.count(), chance, {key, row, 0}, take);
        case Choice::with_repeats:
            return choose_with_repeats(targets.count(), length, {key, row, 0}, take);
        default:
            return choose_different(targets.count(), length, key, row, take);
        }
    }
};

/// For each target of this rank: its sources, as keys of pairs.
struct DrawSources {
    Candidates sources;
    std::int64_t count;
    bool allows_repeats;
    PhiloxKey key;
    int target_bits;
    int first_target;
    std::uint64_t* pairs;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        const std::int64_t target = first_target + job;
        std::uint64_t* pair = pairs + job * count;
        const auto take = [&](std::int64_t number) {
            *pair++ = pair_key(sources.neuron(number, target), target, target_bits);
        };
        if (!allows_repeats) {
            return choose_different(sources.count(), count, key, std::uint32_t(target), take);
        }
        Uniforms uniforms(key, std::uint32_t(target), 0);
        for (std::int64_t drawn = 0; drawn < count; ++drawn) {
            take(uniforms.below(sources.count()));
        }
    }
};

LOCKSTEP_HOST_DEVICE double distance_between(Point a, Point b) {
    return maths::sqrt(maths::square(a.x - b.x) + maths::square(a.y - b.y) + maths::square(a.z - b.z));
}

/// The targets, sorted into cubes that are at least as wide as the reach of a source.
struct Bins {
    Point corner;
    double width = 1;
    std::array<int, 3> counts{1, 1, 1};
    const std::int32_t* starts = nullptr;
    const std::int32_t* members = nullptr;

    /// A place outside has that of the nearest bin.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::array<int, 3> bin_of(Point place) const {
        const auto along = [&](double offset, int count) {
            return int(maths::clamp(offset / width, 0.0, count - 1.0));
        };
        return {along(place.x - corner.x, counts[0]), along(place.y - corner.y, counts[1]),
                along(place.z - corner.z, counts[2])};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int number_of(int x, int y, int z) const {
        return (z * counts[1] + y) * counts[0] + x;
    }

    template <class Visit>
    LOCKSTEP_HOST_DEVICE void for_each_near(Point place, const Visit& visit) const {
        const std::array<int, 3> own = bin_of(place);
        for (int z = maths::max(own[2] - 1, 0); z < maths::min(own[2] + 2, counts[2]); ++z) {
            for (int y = maths::max(own[1] - 1, 0); y < maths::min(own[1] + 2, counts[1]); ++y) {
                const int end = starts[number_of(maths::min(own[0] + 2, counts[0]), y, z)];
                for (int member = starts[number_of(maths::max(own[0] - 1, 0), y, z)]; member < end; ++member) {
                    visit(members[member]);
                }
            }
        }
    }
};

/// For each source: a toss for each target within reach, at a chance that may depend on the distance. The toss is named
/// by the pair, so the bins play no part in it. It counts the row, or with `pairs` writes it.
struct TossByDistance {
    const Point* source_places;
    const Point* target_places;
    Bins bins;
    double reach;
    bool skips_self;
    Part own; ///< the targets of this rank
    bytecode::Program chance;
    PhiloxKey key;
    int target_bits;
    std::int64_t* lengths;
    std::uint64_t* faults; ///< raised if a chance is not between 0 and 1
    const std::int64_t* row_starts = nullptr;
    std::uint64_t* pairs = nullptr;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t source) const {
        std::int64_t length = 0;
        bins.for_each_near(source_places[source], [&](int target) {
            const double distance = distance_between(source_places[source], target_places[target]);
            if (!own.holds(target) || distance > reach || (skips_self && target == source)) {
                return;
            }
            const double wanted = chance(&distance);
            if (!(wanted >= 0 && wanted <= 1)) {
                raise_to(*faults, 1);
            } else if (unit_interval(philox({0, std::uint32_t(source), std::uint32_t(target), 0}, key)[0]) < wanted) {
                if (pairs != nullptr) {
                    pairs[row_starts[source] + length] = pair_key(source, target, target_bits);
                }
                ++length;
            }
        });
        lengths[source] = length;
    }
};

/// For each source and one more: where its row starts among sorted pairs.
struct FindRows {
    const std::uint64_t* pairs;
    std::int64_t count;
    int target_bits;
    std::int64_t* row_starts;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t source) const {
        const std::uint64_t first_key = pair_key(source, 0, target_bits);
        row_starts[source] =
            first_where<std::int64_t>(0, count, [&](std::int64_t pair) { return pairs[pair] >= first_key; });
    }
};

/// For each sorted pair: its target.
struct TakeTargets {
    const std::uint64_t* pairs;
    Pathway pathway;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t index) const {
        pathway.words[index] = pathway.target_in(std::uint32_t(pairs[index]));
    }
};

} // namespace lockstep::neurons
