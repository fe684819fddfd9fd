#include "physics/beams/analysis/frames.hpp"

#include "engine/compute/reals.hpp"
#include "physics/beams/solver/sharing.hpp"

namespace lockstep::beams {
namespace {

/// By [axis][point], as x, x', y, y', tau and delta.
std::array<std::vector<double>, axis::count> shown_particles(const Machine& machine, const Stepper& stepper,
                                                             const Setup& setup) {
    std::array<std::vector<double>, axis::count> values;
    const std::int64_t shown = shown_per_bunch(setup);
    const int together = 4 * shown >= machine.stride ? machine.own_bunches : 1; // bunches in one copy
    for (int coordinate = 0; coordinate < axis::count; ++coordinate) {
        for (int bunch = 0; bunch < machine.own_bunches; bunch += together) {
            const auto copied = download_reals(stepper, setup.run.precision, machine.coordinates,
                                               (std::size_t(coordinate) * machine.own_bunches + bunch) * machine.stride,
                                               (together - 1) * machine.stride + shown);
            for (int next = 0; next < together; ++next) {
                std::copy_n(&copied[next * machine.stride], shown, std::back_inserter(values[coordinate]));
            }
        }
        values[coordinate] = by_bunches(setup.run.ranks, machine.bunches, shown).gather(std::move(values[coordinate]));
    }
    const RingSettings& ring = setup.settings.ring;
    for (std::size_t point = 0; point < values[0].size(); ++point) {
        const double there = values[axis::tau][point] < lost / 2 ? 1 : maths::not_a_number;
        for (int plane = 0; plane < 2; ++plane) {
            double& position = values[2 * plane][point];
            double& slope = values[2 * plane + 1][point];
            slope = there * (slope - ring.alpha[plane] * position) / std::sqrt(ring.beta[plane]);
            position *= there * std::sqrt(ring.beta[plane]);
        }
        values[axis::tau][point] *= there;
        values[axis::delta][point] *= there;
    }
    return values;
}

} // namespace

Frame frame_of(const Machine& machine, const Stepper& stepper, const Setup& setup, std::int64_t turn) {
    const auto values = shown_particles(machine, stepper, setup);
    std::vector<double> places;
    std::vector<std::int32_t> buckets;
    for (std::size_t point = 0; point < values[0].size(); ++point) {
        places.insert(places.end(),
                      {values[axis::x][point], values[axis::y][point], -setup.ring.speed * values[axis::tau][point]});
        buckets.push_back(setup.fill.buckets[point / shown_per_bunch(setup)]);
    }
    std::vector<float> points(places.size());
    std::transform(places.begin(), places.end(), points.begin(),
                   [](double place) { return std::isnan(place) ? 0 : float(place); });
    Frame frame{
        double(turn) * setup.ring.period, {}, {}, std::make_shared<const std::vector<float>>(std::move(points)), true};
    const auto add = [&](const char* name, const std::vector<double>& field) {
        with_real(setup.run.precision, [&]<class Real>(Real) {
            frame.fields.push_back({name, std::vector<Real>(field.begin(), field.end())});
        });
    };
    add("particles", places);
    for (const auto& [name, coordinate] :
         {std::pair{"xp", axis::px}, {"yp", axis::py}, {"tau", axis::tau}, {"delta", axis::delta}}) {
        if (setup.run.has_field("particles") || setup.run.has_field(name)) {
            add(name, values[coordinate]);
        }
    }
    frame.fields.push_back({"bucket", std::move(buckets)});
    return frame;
}

} // namespace lockstep::beams
