#pragma once

#include "engine/compute/lanes.hpp"
#include "physics/radio/method/stretch.hpp"

#include <cstring>

/// The traversal of a stretch, which is all that differs between the back ends.
namespace lockstep::radio {

#ifdef __CUDACC__

/// A thread walks its own profile. It counts in real numbers, since a GPU is slow to convert.
template <class Real, bool HasClutter, class... Kinds>
LOCKSTEP_HOST_DEVICE void gather(const Ray<Real>& ray, const Stretch<Real, HasClutter>& stretch, int first, int last,
                                 Kinds&... kinds) {
    auto index = Real(first);
#pragma unroll 4
    for (int left = last - first; left >= 0; --left, index += 1) {
        const Obstacle<Real> obstacle = ray.meets(stretch.sample(index));
        (kinds.add(obstacle), ...);
    }
}

#else

inline constexpr int lane_count = 8;

/// What the lanes of a vector have each gathered.
template <class Kind, class Real>
class InLanes {
public:
    InLanes() {
        for (int lane = 0; lane < lane_count; ++lane) {
            lanes_.set(lane, Kind::none());
        }
    }

    LOCKSTEP_HOST_DEVICE void add(int lane, const Obstacle<Real>& obstacle) {
        Kind gathered = lanes_[lane];
        gathered.add(obstacle);
        lanes_.set(lane, gathered);
    }

    LOCKSTEP_HOST_DEVICE void merge_into(Kind& whole) const {
        for (int lane = 0; lane < lane_count; ++lane) {
            whole.merge(lanes_[lane]);
        }
    }

private:
    Lanes<Kind, Real, lane_count> lanes_;
};

/// Some samples of a stretch, copied out of the terrain two values at a time. On many processors that is several times
/// as fast as a vector's own gathering. Those past the end repeat the last sample, with no span.
template <class Real, bool HasClutter>
class Fetched {
public:
    static constexpr int room = 128;

    LOCKSTEP_HOST_DEVICE Fetched(const Stretch<Real, HasClutter>& stretch, int first, int last)
        : stretch_(stretch), first_(first), last_(last),
          count_(maths::min(room, maths::parts_to_cover(last - first + 1, lane_count) * lane_count)) {}

    [[nodiscard]] int count() const { return count_; }

    LOCKSTEP_HOST_DEVICE void fetch() {
        std::array<int, room> corners;
        std::array<int, room> cells;
        const int count = count_;
        for (int slot = 0; slot < count; ++slot) {
            const Between<Real> place = stretch_.place_of(index_of(slot));
            corners[slot] = place.north_west;
            cells[slot] = place.cell(stretch_.stride);
            eastward_[slot] = place.eastward;
            southward_[slot] = place.southward;
        }
        const float* northern = stretch_.heights;
        const float* southern = northern + stretch_.stride;
        const float* clutter = stretch_.clutter_heights;
#pragma GCC unroll 4
        for (int slot = 0; slot < count; ++slot) {
            std::memcpy(&northern_[slot], northern + corners[slot], sizeof(Neighbours));
            std::memcpy(&southern_[slot], southern + corners[slot], sizeof(Neighbours));
            if constexpr (HasClutter) {
                clutter_[slot] = clutter[cells[slot]];
            }
            asm(""); // keeps the compiler from making these loads a gathering again
        }
    }

    LOCKSTEP_HOST_DEVICE Sample<Real> operator[](int slot) const {
        Sample<Real> sample = stretch_.sample(index_of(slot), {0, eastward_[slot], southward_[slot]}, northern_[slot],
                                              southern_[slot], &clutter_[slot]);
        sample.span = first_ + slot <= last_ ? sample.span : 0;
        return sample;
    }

private:
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real index_of(int slot) const {
        return Real(maths::min(first_ + slot, last_));
    }

    const Stretch<Real, HasClutter> stretch_;
    const int first_;
    const int last_;
    const int count_;
    alignas(64) std::array<Real, room> eastward_;
    alignas(64) std::array<Real, room> southward_;
    alignas(64) std::array<Neighbours, room> northern_;
    alignas(64) std::array<Neighbours, room> southern_;
    alignas(64) std::array<float, room> clutter_;
};

/// In a function of its own, since a loop that declares a struct does not vectorise.
template <class Real, class Samples, class... Kinds>
LOCKSTEP_HOST_DEVICE void add_in_lane(const Ray<Real>& ray, const Samples& samples, int block, int lane,
                                      Kinds&... lanes) {
    const Obstacle<Real> obstacle = ray.meets(samples[block + lane]);
    (lanes.add(lane, obstacle), ...);
}

/// The lanes of a vector take neighbouring samples.
template <class Real, bool HasClutter, class... Kinds>
[[gnu::noinline]] void gather(const Ray<Real> ray, const Stretch<Real, HasClutter> stretch, int first, int last,
                              Kinds&... kinds) {
    [&](InLanes<Kinds, Real>... lanes) __attribute__((always_inline)) {
        for (; first <= last; first += Fetched<Real, HasClutter>::room) {
            Fetched<Real, HasClutter> samples(stretch, first, last);
            samples.fetch();
            for (int block = 0; block < samples.count(); block += lane_count) {
#pragma omp simd
                for (int lane = 0; lane < lane_count; ++lane) {
                    add_in_lane(ray, samples, block, lane, lanes...);
                }
            }
        }
        (lanes.merge_into(kinds), ...);
    }
    (InLanes<Kinds, Real>()...);
}

#endif

} // namespace lockstep::radio
