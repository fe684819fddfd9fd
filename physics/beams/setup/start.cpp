#include "engine/compute/variates.hpp"
#include "physics/beams/setup/setup.hpp"

#include <numeric>

namespace lockstep::beams {
namespace {

std::array<double, axis::count> initial_means(const Setup& setup, int bunch) {
    std::array<double, axis::count> means{};
    means[axis::tau] = setup.density.mean;
    const int bucket = setup.fill.buckets[bunch];
    for (int plane = 0; plane < planes; ++plane) {
        const auto& offset = setup.settings.beam.offset[plane];
        if (!offset || offset->bucket.value_or(bucket) != bucket) {
            continue;
        }
        const double turns =
            offset->mode ? (double(*offset->mode) + setup.tune_of(plane)) * bucket / setup.harmonic_number() : 0;
        const double size = offset->amplitude / (plane == z_plane ? 1 : std::sqrt(setup.settings.ring.beta[plane]));
        const auto direction = maths::portable::phasor(-turns);
        means[2 * plane] += size * direction.cos;
        means[2 * plane + 1] += size * direction.sin / (plane == z_plane ? setup.seconds_per_delta() : 1);
    }
    return means;
}

/// Strata are visited in strides of about the golden share, so that any run of particles is spread over the whole
/// bunch.
std::int64_t stride_for(std::int64_t count) {
    auto stride = std::int64_t(double(count) / std::numbers::phi);
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    return stride;
}

void draw_particles(const Setup& setup, int bunch, std::vector<double>& values) {
    constexpr std::uint32_t before_any_turn = 0xffffffff;
    const std::int64_t count = setup.particles();
    const std::int64_t stride = stride_for(count);
    const PhiloxKey key(setup.run.seed);
    const auto bucket = std::uint32_t(setup.fill.buckets[bunch]);
    for (std::int64_t index = 0; index < count; ++index) {
        const auto transverse =
            normals<maths::Portable>(philox({std::uint32_t(index), bucket, 0, before_any_turn}, key));
        const PhiloxWords words = philox({std::uint32_t(index), bucket, 1, before_any_turn}, key);
        for (int coordinate = 0; coordinate < axis::tau; ++coordinate) {
            values[coordinate * count + index] = transverse[coordinate];
        }
        values[axis::tau * count + index] =
            setup.density.quantile((double(index * stride % count) + unit_interval(words[0])) / double(count));
        values[axis::delta * count + index] = normal_pair<maths::Portable>(words[1], words[2]).cos;
    }
}

} // namespace

std::vector<double> initial_bunch(const Setup& setup, int bunch) {
    const auto means = initial_means(setup, bunch);
    const std::int64_t count = setup.particles();
    if (count == 1) {
        return {means.begin(), means.end()};
    }
    std::vector<double> values(axis::count * count);
    draw_particles(setup, bunch, values);
    for (int coordinate = 0; coordinate < axis::count; ++coordinate) {
        const std::span<double> own(&values[coordinate * count], count);
        const double mean = std::accumulate(own.begin(), own.end(), 0.0) / double(count);
        const double squares = std::accumulate(
            own.begin(), own.end(), 0.0, [&](double sum, double value) { return sum + maths::square(value - mean); });
        const double rms = coordinate == axis::delta ? setup.energy_spread
                           : coordinate == axis::tau ? 0
                                                     : std::sqrt(setup.emittance[coordinate / 2]);
        const double factor = coordinate == axis::tau ? 1 : rms / std::sqrt(squares / double(count));
        std::for_each(own.begin(), own.end(),
                      [&](double& value) { value = means[coordinate] + factor * (value - mean); });
    }
    return values;
}

} // namespace lockstep::beams
