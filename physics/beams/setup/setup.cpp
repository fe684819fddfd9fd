#include "physics/beams/setup/setup.hpp"

#include "engine/compute/physical_constants.hpp"
#include "engine/scenario/units.hpp"

#include <fmt/core.h>

namespace lockstep::beams {
namespace {

void prepare_clock(Setup& setup, Reading& reading) {
    const Ring& ring = setup.ring;
    setup.end = ring.turns_in(setup.run.end);
    setup.sample_every = std::max<std::int64_t>(1, ring.turns_in(setup.run.series_every));
    if (setup.run.step) {
        reading.error("time.step", "a step is one turn, " + readable(ring.period, units::time), "leave this key out");
    }
    if (setup.end < 1 && reading.is_sound("time")) {
        reading.error("time.end", "the run is shorter than a turn, " + readable(ring.period, units::time));
    }
    const Settings& given = setup.settings;
    const std::int64_t to = given.analysis_to ? ring.turns_in(*given.analysis_to) : setup.end;
    if (const std::int64_t from = given.analysis_from ? ring.turns_in(*given.analysis_from) : 0;
        given.analysis_to && from > to) {
        reading.error("model.analysis.from", "the window starts after its end");
    } else if (from > setup.end) {
        reading.warn("model.analysis.from", "the run is over by then, so it gives few results");
    } else if (const std::int64_t last = std::min(to, setup.end);
               last / setup.sample_every * setup.sample_every < (given.analysis_from ? from : (last + 1) / 2)) {
        reading.warn("model.analysis",
                     "the window holds no sample, so the run gives few results; lower output.series.every");
    }
}

void prepare_beam(Setup& setup, Reading& reading) {
    const Settings& given = setup.settings;
    const RadiationSettings radiation = given.radiation.value_or(RadiationSettings());
    setup.emittance = given.beam.emittance.value_or(radiation.emittance);
    setup.energy_spread = given.beam.energy_spread.value_or(radiation.energy_spread);
    for (const auto& [key, is_given] : {std::pair{"emittance", given.beam.emittance.has_value()},
                                        {"energy_spread", given.beam.energy_spread.has_value()}}) {
        if (!is_given && !given.radiation) {
            reading.error(std::string("model.beam.") + key, "this key is missing",
                          "without radiation the beam needs it");
        }
    }
    if (!reading.attempt("model.beam.fill", [&] { setup.fill = fill_of(given); })) {
        return;
    }
    for (int plane = 0; plane < planes; ++plane) {
        const auto& offset = given.beam.offset[plane];
        if (offset && offset->bucket &&
            !std::binary_search(setup.fill.buckets.begin(), setup.fill.buckets.end(), *offset->bucket)) {
            reading.error(fmt::format("model.beam.offset.{}.bucket", plane_names[plane]), "this bucket holds no bunch");
        }
    }
}

void prepare_rf(Setup& setup, Reading& reading) {
    const Settings& given = setup.settings;
    setup.set_points = set_points_of(given, setup.ring, reading);
    if (reading.has_errors() || !reading.attempt("model.rf", [&] {
            const double natural_spread = given.radiation ? given.radiation->energy_spread : setup.energy_spread;
            setup.density = StartDensity(given, setup.ring, setup.set_points, setup.energy_spread);
            setup.natural_length = StartDensity(given, setup.ring, setup.set_points, natural_spread).rms;
            setup.synchrotron_tune = synchrotron_tune_of(given, setup.ring, setup.set_points);
        })) {
        return;
    }
    const auto is_main = [](const auto& cavity) { return cavity.value.type != CavitySettings::Type::passive; };
    if (std::find_if(given.rf.begin(), given.rf.end(), is_main)->value.harmonic > 2) {
        reading.warn("model.rf", "the main cavity has several wells in half a bucket, and a bunch may start spread "
                                 "over them; raise harmonic_number in place of its harmonic");
    }
    if (setup.density.at_edges > 0.01 && setup.particles() > 1) {
        reading.warn(
            "model.rf",
            "the bunch is so long that its start is cut off a quarter of a bucket from the middle, and is not matched");
    }
    if (double(setup.sample_every) * setup.synchrotron_tune > 0.4) {
        reading.warn("output.series.every", fmt::format("samples {} turns apart are too few for a synchrotron tune of "
                                                        "{:.3g}, so the tunes that are fitted may be aliases",
                                                        setup.sample_every, setup.synchrotron_tune));
    }
}

void warn_of_chromatic_points(const Setup& setup, Reading& reading) {
    const RingSettings& ring = setup.settings.ring;
    if (setup.particles() == 1 && (ring.chromaticity[0] != 0 || ring.chromaticity[1] != 0) &&
        !setup.settings.wakes.empty()) {
        reading.warn("model.ring.chromaticity", "the bunches are points, with no head-tail motion, so it does not "
                                                "change their growth rates; give them more particles");
    }
}

void prepare_grid(Setup& setup, Reading& reading) {
    const Settings& given = setup.settings;
    const double width = given.slice_width.value_or(std::min(16 * setup.density.rms, setup.ring.bucket));
    setup.nodes = setup.particles() == 1 ? 1 : int(given.slice_count);
    setup.spacing = width / double(given.slice_count);
    if (width > setup.ring.bucket * (1 + 1e-9)) {
        reading.error("model.slices.width", "must be at most one bucket, " + readable(setup.ring.bucket, units::time));
    }
}

} // namespace

Ring::Ring(const RingSettings& given) {
    const double inverse_gamma_squared = maths::square(given.rest_energy / given.energy);
    speed = si::speed_of_light * std::sqrt(1 - inverse_gamma_squared);
    period = given.circumference / speed;
    bucket = period / double(given.harmonic_number);
    slip = given.momentum_compaction - inverse_gamma_squared;
    volts = (1 - inverse_gamma_squared) * given.energy;
}

std::int64_t Ring::turns_in(const Span& span) const {
    return span.counts_steps() ? span.steps : std::int64_t(std::min(std::round(span.time / period), 1e15));
}

void prepare_setup(Setup& setup, Reading& reading) {
    const RingSettings& ring = setup.settings.ring;
    if (ring.energy <= ring.rest_energy) {
        return reading.error("model.ring.energy", "must be above the rest energy, " + readable(ring.rest_energy, "eV"),
                             "it is the total energy");
    }
    setup.ring = Ring(ring);
    if (setup.ring.slip == 0) {
        return reading.error("model.ring.momentum_compaction",
                             "the ring is at transition, where a bunch has no length");
    }
    prepare_clock(setup, reading);
    prepare_beam(setup, reading);
    prepare_rf(setup, reading);
    if (!reading.has_errors()) {
        prepare_grid(setup, reading);
        warn_of_chromatic_points(setup, reading);
        setup.wakes = wakes_of(setup, reading);
        if (setup.run.ranks.count > setup.bunches()) {
            reading.warn("model.beam.fill",
                         fmt::format("a bunch is not divided, so {} of the {} ranks add no speed",
                                     setup.run.ranks.count - setup.bunches(), setup.run.ranks.count));
        }
    }
}

} // namespace lockstep::beams
