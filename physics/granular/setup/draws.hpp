#pragma once

#include "engine/compute/named_key.hpp"
#include "physics/granular/settings.hpp"

namespace lockstep::granular {

/// The random sizes and places of a group. They depend on the seed, the group's name and the grain's number alone.
class Draws {
public:
    Draws() = default;

    Draws(const DiameterSettings& diameter, std::uint64_t seed, const std::string& name)
        : diameter_(diameter), key_(key_for(seed, "grains." + name)) {
        // Mass that is even in log size has a number of grains that goes as the size to the power of -4.
        for (std::size_t sieve = 1; sieve < diameter.sieve.size(); ++sieve) {
            const auto& [fine, finer_mass] = diameter.sieve[sieve - 1];
            const auto& [coarse, coarser_mass] = diameter.sieve[sieve];
            const double number =
                (coarser_mass - finer_mass) / std::log(coarse / fine) * (std::pow(fine, -3) - std::pow(coarse, -3));
            numbers_passing_.push_back(numbers_passing_.back() + number);
        }
    }

    [[nodiscard]] double radius(int number) const {
        if (diameter_.sieve.empty()) {
            return draw(diameter_.by_number, {std::uint32_t(number), 0, 0}, key_) / 2;
        }
        const PhiloxWords words = philox({0, std::uint32_t(number), 0, 0}, key_);
        const double share = unit_interval(words[0]) * numbers_passing_.back();
        const auto above = std::upper_bound(numbers_passing_.begin(), numbers_passing_.end(), share);
        const double fine = std::pow(diameter_.sieve[above - numbers_passing_.begin() - 1][0], -3);
        const double coarse = std::pow(diameter_.sieve[above - numbers_passing_.begin()][0], -3);
        return 0.5 / std::cbrt(fine - unit_interval(words[1]) * (fine - coarse));
    }

    [[nodiscard]] const PhiloxKey& key() const { return key_; }

private:
    DiameterSettings diameter_;
    PhiloxKey key_;
    std::vector<double> numbers_passing_{0};
};

} // namespace lockstep::granular
