#pragma once

#include "engine/compute/portable_maths.hpp"
#include "physics/waves/method/clock.hpp"
#include "physics/waves/method/grid.hpp"

/// Wavemakers are lines of mass source: a profile over x, times a strength that is found once per row and stage.
/// Components with the same wavenumber along the line are summed first, so a row costs two products per such mode and
/// no cosine.
namespace lockstep::waves {

using Phasor = maths::portable::Phasor<double>;

inline constexpr int stages = 3;

/// strength cos(ky y + 2 pi (phase - frequency t))
struct Component {
    double frequency;
    double phase; ///< in turns
    double strength;
};

/// A run of components with one ky.
struct Mode {
    int first;
    int end;
};

struct Maker {
    int first_mode = 0;
    int end_mode = 0;
    double ramp = 0;

    // A recorded strength, in the place of modes.
    int first_sample = 0;
    int samples = 0;
    double interval = 0;
    double end = 0;
};

template <class Real>
struct Sources {
    Grid grid;
    int maker_count;
    int mode_count;
    int component_count;
    const Maker* makers;
    const Mode* modes;
    const Component* components;
    const Phasor* across;  ///< of ky y, by row and mode
    const double* records; ///< of all recorded makers
    const Real* profiles;  ///< by maker and column
    const Real* reach;     ///< by column: 1 near any maker, else 0

    Phasor* component_phasors; ///< by stage and component
    Phasor* mode_phasors;      ///< by stage and mode
    Real* strengths;           ///< by maker, stage and row

    static LOCKSTEP_HOST_DEVICE double time_of(int stage, const Clock& clock) {
        return clock.now.time + (stage == 0 ? 0 : stage == 1 ? clock.step : clock.step / 2);
    }

    LOCKSTEP_HOST_DEVICE void turn_component(int index, int stage, const Clock& clock) const {
        const Component& wave = components[index];
        const Phasor turned = maths::portable::phasor(maths::fma(-wave.frequency, time_of(stage, clock), wave.phase));
        component_phasors[stage * component_count + index] = {wave.strength * turned.cos, wave.strength * turned.sin};
    }

    /// `index` runs over stages and modes.
    LOCKSTEP_HOST_DEVICE void sum_mode(int index) const {
        const Mode& mode = modes[index % mode_count];
        const Phasor* of_stage = component_phasors + index / mode_count * component_count;
        Phasor sum{0, 0};
        for (int component = mode.first; component < mode.end; ++component) {
            sum = {sum.cos + of_stage[component].cos, sum.sin + of_stage[component].sin};
        }
        mode_phasors[index] = sum;
    }

    /// `index` runs over makers, stages and rows.
    LOCKSTEP_HOST_DEVICE void find_strength(int index, const Clock& clock) const {
        const int row = index % grid.y.cells;
        const int stage = index / grid.y.cells % stages;
        const Maker& maker = makers[index / grid.y.cells / stages];
        const double time = time_of(stage, clock);
        strengths[index] =
            Real(maker.samples > 0 ? recorded(maker, time) : started(maker, time) * summed(maker, stage, row));
    }

    /// The rate at which the surface of a cell is raised.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real at(int column, int row, int stage) const {
        Real sum = 0;
        for (int maker = 0; maker < maker_count; ++maker) {
            sum += profiles[maker * grid.x.cells + column] * strengths[(maker * stages + stage) * grid.y.cells + row];
        }
        return sum;
    }

private:
    static LOCKSTEP_HOST_DEVICE double started(const Maker& maker, double time) {
        return time < maker.ramp ? maths::square(maths::portable::phasor(time / maker.ramp / 4).sin) : 1;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double summed(const Maker& maker, int stage, int row) const {
        const Phasor* in_space = across + std::int64_t(row) * mode_count;
        const Phasor* in_time = mode_phasors + stage * mode_count;
        double sum = 0;
        for (int mode = maker.first_mode; mode < maker.end_mode; ++mode) {
            sum += in_space[mode].cos * in_time[mode].cos - in_space[mode].sin * in_time[mode].sin;
        }
        return sum;
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE double recorded(const Maker& maker, double time) const {
        const double place = time / maker.interval;
        if (time > maker.end) {
            return 0;
        }
        const double* pair = records + maker.first_sample + int(place);
        return pair[0] + (place - int(place)) * (pair[1] - pair[0]);
    }
};

} // namespace lockstep::waves
