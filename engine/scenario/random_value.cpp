#include "engine/compute/normal_distribution.hpp"
#include "engine/scenario/collections.hpp"

namespace lockstep {
namespace {

using Law = RandomValue::Law;

struct Moments {
    double mean = 0;
    double std = 0;
};

struct Distribution {
    std::optional<Moments> normal;
    std::optional<Moments> lognormal;
    std::optional<std::array<double, 2>> uniform;
    std::optional<double> min;
    std::optional<double> max;
};

Type<Moments> moments(const std::string& unit, Range range_of_mean) {
    Keys<Moments> keys;
    keys.add("mean", &Moments::mean, quantity(unit, range_of_mean)).help("Mean of the value.");
    keys.add("std", &Moments::std, quantity(unit, not_negative)).help("Standard deviation of the value.");
    return keys.section();
}

Type<Distribution> distribution(const std::string& unit) {
    Keys<Distribution> keys;
    keys.add("normal", &Distribution::normal, moments(unit, {})).help("A normal distribution.");
    keys.add("lognormal", &Distribution::lognormal, moments(unit, positive)).help("A log-normal distribution.");
    keys.add("uniform", &Distribution::uniform, interval(unit)).help("A uniform distribution over [low, high].");
    keys.add("min", &Distribution::min, quantity(unit)).help("A value below this is drawn again.");
    keys.add("max", &Distribution::max, quantity(unit)).help("A value above this is drawn again.");
    return keys.section();
}

RandomValue unbounded(const Distribution& given) {
    if (int(given.normal.has_value()) + int(given.lognormal.has_value()) + int(given.uniform.has_value()) != 1) {
        throw InputError("a random value needs exactly one of normal, lognormal and uniform");
    }
    if (given.uniform) {
        return {Law::uniform, (*given.uniform)[0], (*given.uniform)[1] - (*given.uniform)[0]};
    }
    const Moments wanted = given.normal ? *given.normal : *given.lognormal;
    if (wanted.std == 0) {
        return {Law::constant, wanted.mean};
    }
    if (given.normal) {
        return {Law::normal, wanted.mean, wanted.std};
    }
    const double log_variance = std::log1p(maths::square(wanted.std / wanted.mean));
    return {Law::lognormal, std::log(wanted.mean) - log_variance / 2, std::sqrt(log_variance)};
}

/// Of the draws before any is drawn again.
double unbounded_share_below(const RandomValue& value, double bound) {
    const double scaled = value.law == Law::lognormal ? std::log(std::max(bound, 0.0)) : bound;
    const double standard = (scaled - value.location) / value.scale;
    return value.law == Law::uniform ? maths::clamp(standard, 0.0, 1.0) : normal_cdf(standard);
}

double share_within_bounds(const RandomValue& value) {
    if (value.law == Law::constant) {
        return value.location >= value.min && value.location <= value.max ? 1 : 0;
    }
    return unbounded_share_below(value, value.max) - unbounded_share_below(value, value.min);
}

} // namespace

double share_below(const RandomValue& value, double bound) {
    if (!value.is_random()) {
        return value.location < bound ? 1 : 0;
    }
    const double held = maths::clamp(bound, value.min, value.max);
    return (unbounded_share_below(value, held) - unbounded_share_below(value, value.min)) / share_within_bounds(value);
}

Type<RandomValue> random_value(const std::string& unit) {
    const auto map = distribution(unit);
    return {{Shape::Kind::any_of, unit, {}, {}, {quantity(unit).shape, map.shape}, "value or random value"},
            [=](Node& node, RandomValue& value, Reading& reading) {
                Distribution given;
                if (!node.is_map()) {
                    value = {Law::constant, read_quantity(node, unit, reading)};
                } else if (reading.attempt(node, [&] { map.read(node, given, reading); })) {
                    value = unbounded(given);
                    value.min = given.min.value_or(value.min);
                    value.max = given.max.value_or(value.max);
                    if (share_within_bounds(value) < 1e-3) {
                        throw InputError("fewer than 1 in 1000 draws would lie between min and max");
                    }
                }
            }};
}

} // namespace lockstep
