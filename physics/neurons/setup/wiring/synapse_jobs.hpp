#pragma once

#include "engine/compute/execution.hpp"
#include "engine/compute/random_value.hpp"
#include "physics/neurons/method/delivery.hpp"
#include "physics/neurons/setup/wiring/rules.hpp"

/// The jobs that give synapses their weights and delays, and that go over them afterwards.
namespace lockstep::neurons {

/// The whole steps nearest to a duration, with halves going up. 0.3 ms / 0.1 ms is just under 3.
LOCKSTEP_HOST_DEVICE double rounded_steps(double duration, double step) {
    return maths::floor(duration / step + 0.5 + 1e-6);
}

/// A pathway as these jobs see it. Several lanes share each row, so that a GPU's neighbouring threads touch
/// neighbouring synapses.
struct Rows {
    Pathway pathway;
    Precision precision = Precision::float32;
    int lanes = 1;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double weight_of(std::int64_t index) const {
        return pathway.weights == nullptr        ? pathway.weight
               : precision == Precision::float32 ? static_cast<const float*>(pathway.weights)[index]
                                                 : static_cast<const double*>(pathway.weights)[index];
    }

    LOCKSTEP_HOST_DEVICE void set_weight(std::int64_t index, double weight) const {
        if (precision == Precision::float32) {
            static_cast<float*>(pathway.weights)[index] = flushed(float(weight));
        } else {
            static_cast<double*>(pathway.weights)[index] = flushed(weight);
        }
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE std::int64_t source_of(std::int64_t job) const { return job / lanes; }

    template <class Visit>
    LOCKSTEP_HOST_DEVICE void for_each_synapse(std::int64_t job, const Visit& visit) const {
        const std::int64_t end = pathway.row_starts[source_of(job) + 1];
        for (std::int64_t index = pathway.row_starts[source_of(job)] + job % lanes; index < end; index += lanes) {
            visit(index);
        }
    }
};

/// Where a weight or a delay comes from: a list, a formula of the distance, or a draw.
struct SynapseLaw {
    const double* listed = nullptr;
    bytecode::Program formula;
    RandomValue random;
    PhiloxKey key;
};

/// What the weights and delays of a pathway came to. Each member is only ever raised.
struct Extremes {
    enum Fault : std::uint8_t { none, long_delay, short_delay, bad_weight };

    std::uint64_t fault = none;
    std::uint64_t longest_delay = 0;
    std::uint64_t inverted_shortest_delay = 0;
    std::uint64_t bits_of_largest_weight = 0; ///< positive doubles are ordered as their bits are
};

inline constexpr Step longest_possible_delay = 1 << 27;

/// For each lane of each row: draws the weights and delays that are not the same for all.
struct DrawWeightsAndDelays {
    Rows rows;
    SynapseLaw weight;
    SynapseLaw delay;
    bool delays_differ;
    double least_weight;
    double greatest_weight;
    double step;
    const Point* source_places;
    const Point* target_places;
    const std::int64_t* skipped; ///< for each row, the synapses that earlier ranks have
    Extremes* extremes;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        Extremes own;
        rows.for_each_synapse(job, [&](std::int64_t index) {
            if (rows.pathway.weights != nullptr) {
                give_weight(index, value_of(weight, rows.source_of(job), index), own);
            }
            if (delays_differ) {
                give_delay(index, rounded_steps(value_of(delay, rows.source_of(job), index), step), own);
            }
        });
        raise_to(extremes->fault, own.fault);
        raise_to(extremes->longest_delay, own.longest_delay);
        raise_to(extremes->inverted_shortest_delay, own.inverted_shortest_delay);
        raise_to(extremes->bits_of_largest_weight, own.bits_of_largest_weight);
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE double value_of(const SynapseLaw& law, std::int64_t source,
                                                       std::int64_t index) const {
        if (law.listed != nullptr) {
            return law.listed[index];
        }
        if (law.formula.exists()) {
            const std::uint32_t target = rows.pathway.target_in(rows.pathway.words[index]);
            const double distance = distance_between(source_places[source], target_places[target]);
            return law.formula(&distance);
        }
        const auto place = std::uint64_t(skipped[source] + index - rows.pathway.row_starts[source]);
        return draw(law.random, {std::uint32_t(source), std::uint32_t(place), std::uint32_t(place >> 32)}, law.key);
    }

    LOCKSTEP_HOST_DEVICE void give_weight(std::int64_t index, double value, Extremes& own) const {
        if (!(value >= least_weight && value <= greatest_weight)) {
            own.fault = Extremes::bad_weight;
            return;
        }
        rows.set_weight(index, value);
        own.bits_of_largest_weight =
            maths::max(own.bits_of_largest_weight, std::bit_cast<std::uint64_t>(maths::abs(value)));
    }

    /// A delay that its word has no room for is cut off there, which the longest delay then shows.
    LOCKSTEP_HOST_DEVICE void give_delay(std::int64_t index, double steps, Extremes& own) const {
        if (!(steps >= 1 && steps <= longest_possible_delay)) {
            own.fault = maths::max<std::uint64_t>(own.fault, steps >= 1 ? Extremes::long_delay : Extremes::short_delay);
            return;
        }
        const Pathway& pathway = rows.pathway;
        const auto whole = std::uint32_t(steps);
        pathway.words[index] = pathway.target_in(pathway.words[index]) | whole << pathway.target_bits;
        if (pathway.delays != nullptr) {
            pathway.delays[index] = Step(whole);
        }
        own.longest_delay = maths::max<std::uint64_t>(own.longest_delay, whole);
        own.inverted_shortest_delay = maths::max(own.inverted_shortest_delay, ~std::uint64_t(whole));
    }
};

/// For each synapse: adds to its target's count, or to its sum of weights in fixed point.
struct SumByTarget {
    enum class Of : std::uint8_t { count, weight, size_of_weight };
    static constexpr int stretch = 16;

    Rows rows;
    std::int64_t count;
    Of of;
    double scale;
    std::int64_t* sums;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        for (std::int64_t index = job * stretch; index < maths::min(count, (job + 1) * stretch); ++index) {
            const double weight = of == Of::count ? 1 : rows.weight_of(index);
            fetch_add(sums[rows.pathway.target_in(rows.pathway.words[index])],
                      std::int64_t(maths::rint(scale * (of == Of::size_of_weight ? maths::abs(weight) : weight))));
        }
    }
};

/// A sum of numbers between -1/2 and 1/2 to 84 bits, whatever their order. It has room for 2^36 of them.
struct FixedSum {
    static constexpr double base = 0x1p28;

    std::array<std::int64_t, 3> digits{};

    LOCKSTEP_HOST_DEVICE void add(double value) {
        for (std::int64_t& digit : digits) {
            const double whole = maths::rint(value * base);
            digit += std::int32_t(whole);
            value = value * base - whole;
        }
    }

    LOCKSTEP_HOST_DEVICE void add_to(FixedSum& shared) const {
        for (std::size_t place = 0; place < digits.size(); ++place) {
            fetch_add(shared.digits[place], digits[place]);
        }
    }

    [[nodiscard]] double value() const {
        return (double(digits[0]) + (double(digits[1]) + double(digits[2]) / base) / base) / base;
    }
};

struct SynapseSums {
    FixedSum deviations;
    FixedSum squares;
    std::int64_t delays = 0;
    std::uint64_t bits_of_largest_weight = 0;

    LOCKSTEP_HOST_DEVICE void add_to(SynapseSums& shared) const {
        deviations.add_to(shared.deviations);
        squares.add_to(shared.squares);
        fetch_add(shared.delays, delays);
        raise_to(shared.bits_of_largest_weight, bits_of_largest_weight);
    }
};

/// For each stretch of synapses: adds to the sums of its delays, and of how far its weights are from `centre`.
struct SumStretches {
    static constexpr int stretch = 1024;

    Rows rows;
    std::int64_t count;
    double centre;
    double scale; ///< a power of two that brings the deviations below 1/2
    SynapseSums* sums;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        SynapseSums own;
        for (std::int64_t index = job * stretch; index < maths::min(count, (job + 1) * stretch); ++index) {
            if (rows.pathway.weights != nullptr) {
                const double weight = rows.weight_of(index);
                const double deviation = (weight - centre) * scale;
                own.bits_of_largest_weight =
                    maths::max(own.bits_of_largest_weight, std::bit_cast<std::uint64_t>(maths::abs(weight)));
                own.deviations.add(deviation);
                own.squares.add(deviation * deviation);
            }
            own.delays += rows.pathway.delay_of(index, rows.pathway.words[index]);
        }
        own.add_to(*sums);
    }
};

/// For each lane of each row: brings plastic weights up to `now`.
struct CatchUp {
    Rows rows;
    Dynamics dynamics;
    Step caught_up;
    Step now;

    LOCKSTEP_HOST_DEVICE void operator()(std::int64_t job) const {
        rows.precision == Precision::float32 ? replay<float>(job) : replay<double>(job);
    }

private:
    template <class Real>
    LOCKSTEP_HOST_DEVICE void replay(std::int64_t job) const {
        const Recent<PreSpike<Real>> pre(dynamics.pre, int(rows.source_of(job)));
        if (pre.count > 0) {
            const PreSpike<Real> last = pre[pre.count - 1];
            rows.for_each_synapse(
                job, [&](std::int64_t index) { catch_up(rows.pathway, dynamics, index, last, caught_up, now); });
        }
    }
};

} // namespace lockstep::neurons
