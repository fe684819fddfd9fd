#include "physics/beams/solver/assembly.hpp"

#include "engine/compute/cpu.hpp"
#include "engine/model/array_archive.hpp"
#include "physics/beams/method/forces.hpp"
#include "physics/beams/solver/sharing.hpp"

#include <numeric>

namespace lockstep::beams {
namespace {

Complex plain(Phasor value) {
    return {value.real(), value.imag()};
}

template <class Real>
Optics<Real> optics_of(const Setup& setup) {
    const Settings& given = setup.settings;
    const RingSettings& ring = given.ring;
    Optics<Real> optics;
    for (int plane = 0; plane < 2; ++plane) {
        optics.tune[plane] = Real(ring.tune[plane] - std::round(ring.tune[plane]));
        optics.chromaticity[plane] = Real(ring.chromaticity[plane]);
        optics.aperture[plane] =
            given.aperture ? Real(ring.beta[plane] / maths::square(given.aperture->half_size[plane])) : 0;
    }
    for (int plane = 0; plane < planes && given.radiation; ++plane) {
        const double decay = 2 * setup.ring.period / given.radiation->damping_time[plane];
        const double variance =
            plane == z_plane ? maths::square(given.radiation->energy_spread) : given.radiation->emittance[plane];
        optics.damping[plane] = Real(-std::expm1(-decay));
        optics.noise[plane] = setup.particles() == 1 ? 0 : Real(std::sqrt(-variance * std::expm1(-2 * decay)));
    }
    optics.detuning = {Real(ring.detuning_xx), Real(ring.detuning_xy), Real(ring.detuning_yy)};
    optics.slip = Real(setup.ring.period * setup.ring.slip);
    optics.bucket = Real(setup.ring.bucket);
    optics.energy_loss = Real(ring.energy_loss / setup.ring.volts);
    optics.nodes_per_second = Real(1 / setup.spacing);
    optics.roundness = given.aperture && given.aperture->is_ellipse ? 1 : 0;
    return optics;
}

void describe(const Setup& setup, const Stepper& stepper, Machine& machine) {
    machine.optics = optics_of<double>(setup);
    machine.single_optics = optics_of<float>(setup);
    machine.per_volt = 1 / setup.ring.volts;
    machine.spacing = setup.spacing;
    // A tile's deposit stays within 30 bits in single precision, and a bunch's within 62 in double.
    machine.unit = setup.run.precision == Precision::float32
                       ? 0x1p30 / largest_tile
                       : std::ldexp(1.0, std::min(50, 62 - int(std::bit_width(std::uint64_t(setup.particles())))));
    machine.key = setup.run.seed;
    machine.particles = setup.particles();
    machine.stride = machine.is_point() ? 1 : maths::parts_to_cover<std::int64_t>(machine.particles, 32) * 32;
    machine.sample_every = setup.sample_every;
    machine.bunches = setup.bunches();
    const BunchRange own = bunches_of(setup.run.ranks.own, setup.run.ranks.count, machine.bunches);
    machine.first_own = own.first;
    machine.own_bunches = own.count;
    machine.buckets = setup.harmonic_number();
    machine.nodes = setup.nodes;
    machine.row = (setup.nodes / 8 + 1) * 8;
    machine.tile = stepper.tile_for(double(machine.particles) * machine.bunches);
    machine.tiles = int(maths::parts_to_cover<std::int64_t>(machine.particles, machine.tile));
    machine.pole_count = int(setup.wakes.poles.size());
    machine.cavity_count = int(setup.settings.rf.size());
    machine.memory = setup.wakes.memory;
}

void add_kernels(const Wakes& wakes, Stepper& stepper, Machine& machine) {
    const std::size_t reach = std::size_t(machine.memory) * machine.buckets + 1;
    std::vector<double> kernels(2 * component::count * machine.row);
    std::vector<double> table_kicks(component::count * reach);
    for (int part = 0; part < component::count; ++part) {
        const std::vector<double>& kernel = wakes.kernels[part];
        std::reverse_copy(kernel.begin(), kernel.end(), kernels.begin() + (2 * part + 1) * machine.row - machine.nodes);
        std::copy(wakes.table_kicks[part].begin(), wakes.table_kicks[part].end(), &table_kicks[part * reach]);
        machine.acts_ahead |= !kernel.empty() && std::any_of(kernel.begin(), kernel.begin() + machine.nodes - 1,
                                                             [](double kick) { return kick != 0; });
        const auto count_before = [&](int other, bool is_rigid) {
            return int(std::count_if(wakes.poles.begin(), wakes.poles.end(), [&](const WakePole& pole) {
                return std::pair(pole.component, pole.is_rigid) < std::pair(other, is_rigid);
            }));
        };
        const PoleRange poles = machine.pole_ranges[part] = {count_before(part, false), count_before(part, true),
                                                             count_before(part + 1, false)};
        machine.acts[part] = !kernel.empty() || !wakes.table_kicks[part].empty() || poles.end > poles.first;
    }
    machine.kernels = array_of<double>(stepper, kernels);
    machine.table_kicks = array_of<double>(stepper, table_kicks);
}

void add_poles(const Setup& setup, Stepper& stepper, Machine& machine) {
    std::vector<Pole> poles;
    std::vector<Complex> node_factors;
    std::vector<Complex> gap_factors(std::size_t(machine.bunches) * machine.pole_count);
    std::vector<Complex> gap_sums(std::size_t(machine.bunches) * machine.cavity_count);
    for (const WakePole& pole : setup.wakes.poles) {
        const std::size_t index = poles.size();
        const Phasor steady =
            pole.component == component::longitudinal ? 1.0 / (1.0 - std::exp(pole.s * setup.ring.period)) : 0;
        poles.push_back({plain(pole.s), plain(pole.c * pole.to_kick), plain(steady), pole.component, pole.cavity,
                         machine.factor_rows});
        const std::size_t first = node_factors.size();
        machine.factor_rows += pole.is_rigid ? 0 : 2;
        node_factors.resize(std::size_t(machine.factor_rows) * machine.row);
        for (int node = 0; node < machine.nodes && !pole.is_rigid; ++node) {
            const double tau = (node - (machine.nodes - 1) / 2.0) * setup.spacing;
            node_factors[first + node] = plain(std::exp(pole.s * tau));
            node_factors[first + machine.row + node] = plain(std::exp(-pole.s * tau));
        }
        for (std::size_t bunch = 0; bunch < setup.fill.buckets.size(); ++bunch) {
            const int gap = setup.fill.gap_after(bunch, machine.buckets);
            gap_factors[bunch * machine.pole_count + index] = plain(std::exp(pole.s * (gap * setup.ring.bucket)));
            for (int empty = 1; empty < gap && pole.cavity >= 0; ++empty) {
                Complex& sum = gap_sums[bunch * machine.cavity_count + pole.cavity];
                sum = sum + plain(std::exp(pole.s * (empty * setup.ring.bucket)));
            }
        }
    }
    machine.poles = array_of<Pole>(stepper, poles);
    machine.node_factors = array_of<Complex>(stepper, node_factors);
    machine.gap_factors = array_of<Complex>(stepper, gap_factors);
    machine.gap_sums = array_of<Complex>(stepper, gap_sums);
}

void add_cavities(const Setup& setup, Stepper& stepper, Machine& machine) {
    std::vector<Cavity> cavities;
    for (const auto& [name, given] : setup.settings.rf) {
        const Complex set_point = plain(setup.set_points[cavities.size()]);
        cavities.push_back({double(given.harmonic),
                            set_point,
                            set_point,
                            set_point,
                            {},
                            given.type == CavitySettings::Type::driven ? 1.0 : 0.0,
                            setup.ring.period / given.regulation_time.value_or(maths::infinity)});
    }
    for (const WakePole& pole : setup.wakes.poles) {
        if (pole.cavity >= 0) {
            cavities[pole.cavity].wake = plain(pole.c);
        }
    }
    machine.cavities = array_of<Cavity>(stepper, cavities);
}

void add_feedback(const Setup& setup, Stepper& stepper, Machine& machine) {
    std::vector<Feedback> systems;
    machine.history = machine.memory + 1;
    for (const auto& [name, given] : setup.settings.feedback) {
        const double per_kick =
            given.plane == z_plane ? machine.per_volt : std::sqrt(setup.settings.ring.beta[given.plane]);
        systems.push_back({given.plane, int(given.delay), int(given.taps.size()), array_of<double>(stepper, given.taps),
                           given.is_filter ? 0 : std::expm1(-2 * setup.ring.period / given.damping_time),
                           per_kick * given.max_kick.value_or(maths::infinity)});
        machine.history = std::max(machine.history, systems.back().delay + systems.back().tap_count);
    }
    machine.feedback = array_of<Feedback>(stepper, systems);
    machine.feedback_count = int(systems.size());
}

void allocate_state(const Setup& setup, std::int64_t samples, Stepper& stepper, Machine& machine) {
    const std::size_t bunches = machine.bunches;
    const auto reals = [&](std::size_t count) { return allocate_reals(stepper, setup.run.precision, count); };
    machine.bucket_numbers = array_of<std::int32_t>(stepper, setup.fill.buckets);
    machine.coordinates = reals(axis::count * machine.stride * machine.own_bunches);
    machine.forces = reals(bunches * component::count * machine.row);
    machine.tile_moments = reals(std::size_t(machine.own_bunches) * machine.tiles * moment::count);
    machine.fixed_deposit = stepper.allocate<std::int64_t>(bunches * deposits * machine.row);
    machine.deposit = stepper.allocate<double>(bunches * deposits * machine.row);
    machine.bunch_moments = stepper.allocate<double>(bunches * moment::count);
    machine.sources = stepper.allocate<Complex>(bunches * machine.pole_count);
    machine.arriving = stepper.allocate<Complex>(bunches * machine.pole_count);
    machine.phasors = stepper.allocate<Complex>(machine.pole_count);
    machine.latest = stepper.allocate<Bunch>(bunches);
    machine.clock = array_of<Clock>(stepper, std::vector<Clock>(1));
    machine.sampled_bunches = stepper.allocate<Bunch>(samples * bunches);
    machine.sampled_voltages = stepper.allocate<Complex>(samples * machine.cavity_count);
    machine.sampled_profiles = stepper.allocate<double>(samples * machine.profile_length());
    std::vector<Pickup> pickups(machine.history * bunches);
    for (std::size_t index = 0; index < pickups.size(); ++index) {
        pickups[index].charge = setup.charge() * setup.fill.shares[index % bunches];
    }
    machine.pickups = array_of<Pickup>(stepper, pickups);
}

/// Puts one bunch on the back end, and returns what the pass of turn 0 needs.
BunchPlan add_bunch(const Setup& setup, const Stepper& stepper, const Machine& machine, int bunch) {
    const std::vector<double> values = initial_bunch(setup, bunch);
    BunchPlan plan{setup.charge() * setup.fill.shares[bunch] / double(machine.particles)};
    plan.scale = {machine.unit, 1, 1};
    for (int coordinate = 0; coordinate < axis::count; ++coordinate) {
        const std::vector<double> own(values.begin() + coordinate * machine.particles,
                                      values.begin() + (coordinate + 1) * machine.particles);
        upload_reals(stepper, setup.run.precision, machine.coordinates,
                     (std::size_t(coordinate) * machine.own_bunches + bunch - machine.first_own) * machine.stride, own);
        plan.origin[coordinate] = std::accumulate(own.begin(), own.end(), 0.0) / double(own.size());
        if (coordinate == axis::x || coordinate == axis::y) {
            const auto [least, greatest] = std::minmax_element(own.begin(), own.end());
            plan.scale[1 + coordinate / 2] = scale_for(std::max(-*least, *greatest), machine.unit);
        }
    }
    plan.deposit_centre = setup.spacing * std::round(plan.origin[axis::tau] / setup.spacing);
    return plan;
}

} // namespace

Machine assemble(const Setup& setup, Stepper& stepper, std::int64_t samples) {
    Machine machine;
    describe(setup, stepper, machine);
    add_kernels(setup.wakes, stepper, machine);
    add_poles(setup, stepper, machine);
    add_cavities(setup, stepper, machine);
    add_feedback(setup, stepper, machine);
    allocate_state(setup, samples, stepper, machine);
    std::vector<BunchPlan> plans(machine.bunches);
    Cpu(setup.run.threads).for_each_task(machine.own_bunches, [&](int own, int /*worker*/) {
        plans[machine.first_own + own] = add_bunch(setup, stepper, machine, machine.first_own + own);
    });
    machine.plans = array_of<BunchPlan>(stepper, plans);
    return machine;
}

void machine_state(Archive& archive, const Machine& machine, const Stepper& stepper, const RunSettings& run) {
    const ArrayArchive arrays(archive, stepper, run.precision);
    const std::size_t bunches = machine.bunches;
    const auto divided_reals = [&](const std::string& name, void* array, std::size_t first_row, std::size_t width) {
        arrays.reals(name, static_cast<std::byte*>(array) + first_row * width * bytes_of(run.precision),
                     by_bunches(run.ranks, machine.bunches, width));
    };
    for (std::size_t coordinate = 0; coordinate < axis::count; ++coordinate) {
        divided_reals("beam/coordinates/" + std::to_string(coordinate), machine.coordinates,
                      coordinate * machine.own_bunches, machine.stride);
    }
    divided_reals("beam/forces", machine.forces, machine.first_own, component::count * machine.row);
    arrays.doubles("beam/bunches", machine.latest, bunches);
    arrays.array("beam/plans", reinterpret_cast<double*>(machine.plans + machine.first_own),
                 by_bunches(run.ranks, machine.bunches, sizeof(BunchPlan) / sizeof(double)));
    arrays.doubles("beam/pickups", machine.pickups, machine.history * bunches);
    arrays.doubles("ring/phasors", machine.phasors, machine.pole_count);
    arrays.doubles("ring/cavities", machine.cavities, machine.cavity_count);
}

} // namespace lockstep::beams
