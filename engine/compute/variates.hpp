#pragma once

#include "engine/compute/maths_sets.hpp"
#include "engine/compute/philox.hpp"

/// Random numbers of a given law from Philox's words, in single precision and without branches.
namespace lockstep {

/// Two standard normals by Box and Muller's transform of `(word + 0.5) / 2^32`. None is further out than 6.8.
template <class Maths>
LOCKSTEP_HOST_DEVICE maths::portable::Phasor<float> normal_pair(std::uint32_t for_radius, std::uint32_t for_angle) {
    const float uniform = maths::fma(float(for_radius), 0x1p-32F, 0x1p-33F);
    const float radius = Maths::sqrt(maths::abs(Maths::log2(uniform)) * float(2 * std::numbers::ln2));
    // As a signed number the word gives the same angle, within half a turn of zero.
    const auto direction = Maths::phasor(float(std::int32_t(for_angle)) * float(2 * maths::pi * 0x1p-32));
    return {radius * direction.cos, radius * direction.sin};
}

template <class Maths>
LOCKSTEP_HOST_DEVICE std::array<float, 4> normals(const PhiloxWords& words) {
    const auto first = normal_pair<Maths>(words[0], words[1]);
    const auto second = normal_pair<Maths>(words[2], words[3]);
    return {first.cos, first.sin, second.cos, second.sin};
}

/// `exp(log_scale) S`, where S is symmetric and stable with the characteristic function `exp(-|k|^index)`, by the
/// formula of Chambers, Mallows and Stuck (1976). Its size is held to `exp(log_largest)`.
LOCKSTEP_HOST_DEVICE float stable_variate(std::uint32_t for_angle, std::uint32_t for_weight, float index,
                                          float log_scale, float log_largest) {
    using namespace maths::portable;
    // The tail comes from angles near a quarter turn, so the word gives the distance from there, in turns.
    const float from_edge = maths::fma(float(std::int32_t(for_angle >> 1)), 0x1p-33F, 0x1p-34F);
    const float angle = maths::max(0.25F - from_edge, 0x1p-27F);
    const float uniform = maths::fma(float(for_weight), 0x1p-32F, 0x1p-33F);
    const float weight = maths::max(-log(uniform), 0x1p-26F);
    // Both are written so that no small angle is the difference of two large ones.
    const float rise = sine(maths::min(index * angle, (2 - index) / 4 + index * from_edge));
    const float spread = sine(maths::min(index, 2 - index) / 4 + maths::abs(1 - index) * from_edge);
    const float log_size = log(rise) + ((1 - index) * log(spread / weight) - log(sine(from_edge))) / index;
    const float size = exp(maths::min(log_scale + log_size, log_largest));
    return (for_angle & 1) != 0 ? -size : size;
}

} // namespace lockstep
