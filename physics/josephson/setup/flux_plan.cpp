#include "physics/josephson/setup/flux_plan.hpp"

#include "physics/josephson/method/block.hpp"
#include "physics/josephson/setup/theory.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

constexpr const char* method = "model.experiment.method";

// In kB T. The highest is what the stages' random streams allow.
constexpr double lowest_barrier = 5;
constexpr double lowest_switching_barrier = 10;
constexpr double highest_barrier = 500;

std::string obstacle(const Point& point) {
    const Settings& settings = point.settings;
    if (settings.experiment.stop.type != Stop::Type::phase) {
        return "a phase stop";
    }
    if (!settings.signals.empty() || !settings.noise.empty()) {
        return "a run with no signals and no added noise";
    }
    if (settings.initial.phase || settings.initial.voltage || settings.traces > 0) {
        return "a run with no initial and no traces, since its walkers are no whole trajectories";
    }
    if (point.trajectories < replicas) {
        return fmt::format("{} trajectories or more", replicas);
    }
    return point.temperature == 0 ? "a temperature above 0"
           : !point.well          ? "a starting bias at which there is a well"
                                  : "";
}

std::vector<double> ramp_nodes(const Point& point, Complaints& complaints) {
    const TiltingWell well(point);
    const double switching = well.switching_barrier();
    if (switching < lowest_switching_barrier) {
        complaints.error(
            method,
            fmt::format("on this ramp junctions switch at a barrier of {:.3g} kB T, and forward flux needs {}",
                        switching, lowest_switching_barrier),
            "use method: direct");
        return {};
    }
    if (well.barrier(point.bias) < switching - 4) {
        complaints.error(
            "model.bias",
            fmt::format("the ramp starts past the barrier of {:.3g} kB T at which junctions switch", switching),
            "start at a lower bias");
        return {};
    }
    std::vector<double> biases;
    for (const double offset : {5.0, 2.5, 0.0, -2.0, -4.0}) {
        biases.push_back(well.bias_of(switching + offset));
    }
    return biases;
}

/// In kB T: what has to be climbed on one side, which is less than the barrier if the stop comes first.
double climb_to(const Barrier& barrier, const Well& well, const Ensemble& ensemble, const Point& point) {
    const double phase = std::clamp(barrier.top, ensemble.lower, ensemble.upper);
    return (point.washboard.potential(phase, ensemble.bias) - point.washboard.potential(well.minimum, ensemble.bias)) /
           point.temperature;
}

} // namespace

std::vector<double> flux_biases(const Point& point, Complaints& complaints) {
    if (const std::string needed = obstacle(point); !needed.empty()) {
        complaints.error(method, "forward flux needs " + needed);
        return {};
    }
    return point.ramp != 0 ? ramp_nodes(point, complaints) : std::vector{point.bias};
}

void set_flux_levels(Ensemble& ensemble, const Point& point, Complaints& complaints) {
    const Well well = *point.washboard.followed(*point.well, ensemble.bias);
    const double barrier = well.lower().height / point.temperature;
    const double side = well.lower().top > well.minimum ? 1 : -1;
    if (barrier <= lowest_barrier || barrier > highest_barrier) {
        complaints.error(method,
                         fmt::format("forward flux needs a barrier between {} and {} kB T, and this one is {:.4g}",
                                     lowest_barrier, highest_barrier, barrier),
                         barrier > lowest_barrier ? "" : "use method: direct");
        return;
    }
    const double climb = climb_to(well.lower(), well, ensemble, point);
    const double other_climb = climb_to(well.higher(), well, ensemble, point);
    if (climb <= lowest_barrier || other_climb < climb - 1e-6) {
        complaints.error("model.experiment.stop",
                         fmt::format("a threshold lies only {:.3g} kB T up the well, which forward flux cannot follow",
                                     std::min(climb, other_climb)),
                         "put it beyond the barrier, or use method: direct");
    }
    if (side * point.ramp < 0) {
        complaints.error(method, "the ramp is so slow that junctions switch before it has tilted the well");
    }
    const bool swings = point.inertia && maths::square(point.damping) < well.curvature;
    ensemble.level = {ensemble.bias, point.washboard.potential(well.minimum, ensemble.bias),
                      well.minimum,  well.lower().top,
                      side,          swings ? 0.5 : 0};
    ensemble.temperature = point.temperature;
    ensemble.last_stage = int(std::ceil(barrier)) - level_of_leaving;
    ensemble.start_phase = {RandomValue::Law::constant, well.minimum};

    if (const double share = std::exp(climb - other_climb); share > 0.02) {
        complaints.warn(method, fmt::format("forward flux follows escape over the lower barrier; the other side adds "
                                            "about {:.0f} % to the true rate",
                                            100 * share));
    }
    const double stop = side > 0 ? ensemble.upper : ensemble.lower;
    if (side * (stop - point.washboard.well_holding(well.lower().top + side * 1e-6, ensemble.bias)->minimum) > 1e-6) {
        complaints.warn("model.experiment.stop",
                        "it lies beyond the next well, in which walkers may stay for very long");
    }
}

} // namespace lockstep::josephson
