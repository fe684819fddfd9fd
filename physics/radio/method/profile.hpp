#pragma once

#include "physics/radio/method/gathering.hpp"

/// The ground between two ends, at the points 0 to `steps()`. Heights are from the ground at the first.
namespace lockstep::radio {

/// Equal steps over the terrain. It is never stored. Its unit of length is the step.
template <class Real, bool HasClutter>
class TerrainProfile {
public:
    static constexpr bool has_clutter = HasClutter;

    LOCKSTEP_HOST_DEVICE TerrainProfile(const Ground& ground, const Track& track, double datum, double longest_stretch)
        : ground_(ground), track_(track), datum_(Real(datum)), steps_(ground.steps_in(track.distance())),
          stretch_steps_(int(maths::clamp(longest_stretch / ground.profile_step, 1.0, double(steps_)))) {}

    [[nodiscard]] LOCKSTEP_HOST_DEVICE int steps() const { return steps_; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real unit() const { return Real(track_.distance()) / Real(steps_); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real along(int index) const { return Real(index); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool has_zones() const { return ground_.has_zones; }

    /// Adds the points from `first` to `last` to each of `kinds`.
    template <class... Kinds>
    LOCKSTEP_HOST_DEVICE void survey(const Ray<Real>& ray, int first, int last, Kinds&... kinds) const {
        for (int start = first / stretch_steps_ * stretch_steps_; start <= last; start += stretch_steps_) {
            gather(ray, stretch_from(start), maths::max(first, start), maths::min(last, start + stretch_steps_ - 1),
                   kinds...);
        }
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Sample<Real> sample(int index) const {
        return stretch_from(maths::min(index, steps_ - 1) / stretch_steps_ * stretch_steps_).sample(Real(index));
    }

    /// Calls `visit(index, zone)` for all points in turn.
    template <class Visit>
    LOCKSTEP_HOST_DEVICE void visit_zones(const Visit& visit) const {
        for (int start = 0; start < steps_; start += stretch_steps_) {
            const Stretch<Real, HasClutter> stretch = stretch_from(start);
            const int last = start + stretch_steps_ < steps_ ? start + stretch_steps_ - 1 : steps_;
            for (int index = start; index <= last; ++index) {
                visit(index, ground_.classes[ground_.codes[stretch.place_of(Real(index)).cell(stretch.stride)]].zone);
            }
        }
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Stretch<Real, HasClutter> stretch_from(int start) const {
        using Parabola = typename Stretch<Real, HasClutter>::Parabola;
        const int steps = maths::min(stretch_steps_, steps_ - start);
        const auto offsets_after = [&](double step) { return ground_.offsets_of(track_.place_at(step / steps_)); };
        const Location first = offsets_after(start);
        const Location middle = offsets_after(start + 0.5 * steps);
        const Location last = offsets_after(start + steps);
        const double column = maths::floor(first.x);
        const double row = maths::floor(first.y);
        return {Real(start),
                ground_.index_of(int(column), int(row)),
                Parabola::through(first.x - column, middle.x - column, last.x - column, steps),
                Parabola::through(first.y - row, middle.y - row, last.y - row, steps),
                ground_.window.columns,
                datum_,
                ground_.heights,
                ground_.clutter_heights};
    }

    const Ground& ground_;
    const Track& track_;
    Real datum_;
    int steps_;
    int stretch_steps_;
};

/// The points of a link as the user gave them, in metres.
struct GivenProfile {
    static constexpr bool has_clutter = true;

    const double* distances;
    const double* heights;
    const double* clutter_heights;
    const Zone* zones;
    int last_point;

    [[nodiscard]] int steps() const { return last_point; }
    [[nodiscard]] static double unit() { return 1; }
    [[nodiscard]] double along(int index) const { return distances[index] - distances[0]; }
    [[nodiscard]] static bool has_zones() { return true; }

    template <class... Kinds>
    void survey(const Ray<double>& ray, int first, int last, Kinds&... kinds) const {
        for (int index = first; index <= last; ++index) {
            (kinds.add(ray.meets(sample(index))), ...);
        }
    }

    [[nodiscard]] Sample<double> sample(int index) const {
        const double behind = along(maths::max(index - 1, 0));
        const double ahead = along(maths::min(index + 1, last_point));
        return {double(index),          along(index),         heights[index] - heights[0],
                clutter_heights[index], (ahead - behind) / 2, (behind + along(index) + ahead) / 3};
    }

    template <class Visit>
    void visit_zones(const Visit& visit) const {
        for (int index = 0; index <= last_point; ++index) {
            visit(index, zones[index]);
        }
    }
};

/// One kind, gathered over all points between the ends of a ray.
template <class Kind, class Profile, class Real>
LOCKSTEP_HOST_DEVICE Kind gathered(const Profile& profile, const Ray<Real>& ray) {
    Kind kind = Kind::none();
    profile.survey(ray, ray.first + 1, ray.last - 1, kind);
    return kind;
}

} // namespace lockstep::radio
