#pragma once

#include "engine/compute/philox.hpp"
#include "engine/compute/portable_functions.hpp"

/// Random choices among the numbers below `size`. Each calls `take(number)` in rising order, so a row needs no sorting.
namespace lockstep::neurons {

/// The uniform numbers of one row and one purpose.
class Uniforms {
public:
    LOCKSTEP_HOST_DEVICE Uniforms(const PhiloxKey& key, std::uint32_t row, std::uint32_t purpose)
        : key_(key), row_(row), purpose_(purpose) {}

    LOCKSTEP_HOST_DEVICE std::uint32_t word() {
        if (drawn_ % 4 == 0) {
            words_ = philox({std::uint32_t(drawn_ / 4), row_, purpose_, std::uint32_t(drawn_ >> 34)}, key_);
        }
        ++drawn_;
        const std::uint32_t first = words_[0];
        words_ = {words_[1], words_[2], words_[3], 0};
        return first;
    }

    /// Strictly between 0 and 1.
    LOCKSTEP_HOST_DEVICE double operator()() { return unit_interval(word()); }

    /// From 64 bits, so that no number is favoured by more than 2^-33.
    LOCKSTEP_HOST_DEVICE std::uint32_t below(std::uint32_t size) {
        const std::uint64_t carry = std::uint64_t(word()) * size >> 32;
        return std::uint32_t((std::uint64_t(word()) * size + carry) >> 32);
    }

private:
    const PhiloxKey& key_;
    std::uint32_t row_;
    std::uint32_t purpose_;
    std::uint64_t drawn_ = 0;
    PhiloxWords words_{};
};

/// Each number with this chance. The gaps between them are geometric.
template <class Take>
LOCKSTEP_HOST_DEVICE void choose_each(std::int64_t size, double chance, Uniforms uniforms, const Take& take) {
    if (chance >= 1) {
        for (std::int64_t number = 0; number < size; ++number) {
            take(number);
        }
    } else if (chance > 0) {
        const double gap_scale = 1 / maths::portable::log1p(-chance);
        const auto gap = [&] { return maths::floor(maths::portable::log(uniforms()) * gap_scale); };
        // NOLINTNEXTLINE(clang-analyzer-security.*, bugprone-float-loop-counter): a gap may overflow any integer
        for (double number = gap(); number < double(size); number += 1 + gap()) {
            take(std::int64_t(number));
        }
    }
}

LOCKSTEP_HOST_DEVICE std::int64_t count_chosen(std::int64_t size, double chance, const Uniforms& uniforms) {
    std::int64_t count = chance >= 1 ? size : 0;
    choose_each(size - count, chance, uniforms, [&](std::int64_t /*number*/) { ++count; });
    return count;
}

/// `count` draws with replacement. The least of k uniform numbers leaves the share U^(1/k) above it.
template <class Take>
LOCKSTEP_HOST_DEVICE void choose_with_repeats(std::int64_t size, std::int64_t count, Uniforms uniforms,
                                              const Take& take) {
    double log_above = 0;
    for (std::int64_t left = count; left > 0; --left) {
        log_above += maths::portable::log(uniforms()) / double(left);
        const auto number = std::int64_t(double(size) * (1 - maths::portable::exp(log_above)));
        take(maths::clamp<std::int64_t>(number, 0, size - 1));
    }
}

/// A chance with which `choose_each` seldom finds fewer than `count`.
LOCKSTEP_HOST_DEVICE double ample_chance(double size, double count) {
    return (count + 3 * maths::sqrt(count) + 3) / size;
}

/// `count` different numbers. It chooses a few too many, and keeps each of those with the chance that Knuth's selection
/// sampling gives, so that all subsets are equally likely.
template <class Take>
LOCKSTEP_HOST_DEVICE void choose_different(std::int64_t size, std::int64_t count, const PhiloxKey& key,
                                           std::uint32_t row, const Take& take) {
    const double chance = ample_chance(double(size), double(count));
    std::uint32_t attempt = 0;
    std::int64_t offered = 0;
    while (offered < count) {
        offered = count_chosen(size, chance, {key, row, ++attempt});
    }
    Uniforms keeping(key, row, 0);
    choose_each(count > 0 ? size : 0, chance, {key, row, attempt}, [&](std::int64_t number) {
        if (keeping() * double(offered--) < double(count)) {
            --count;
            take(number);
        }
    });
}

} // namespace lockstep::neurons
