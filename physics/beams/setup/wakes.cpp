#include "engine/compute/interpolation.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/beams/setup/wake_kernels.hpp"

#include <fmt/core.h>

namespace lockstep::beams {
namespace {

using Kernels = std::array<std::vector<double>, component::count>;

/// Adds the sources one by one.
class WakeBuilder {
public:
    WakeBuilder(const Setup& setup, Reading& reading)
        : setup_(setup), reading_(reading), grid_{setup.nodes, setup.spacing}, profile_(grid_.nodes) {
        constexpr int samples = 20'000;
        for (int index = 0; index < samples; ++index) {
            const double tau = setup.density.quantile((index + 0.5) / samples) - setup.density.mean;
            const Bracket at = bracket_at(tau / grid_.spacing + (grid_.nodes - 1) / 2.0, grid_.nodes);
            profile_[at.low] += (1 - at.weight) / samples;
            profile_[at.high] += at.weight / samples;
        }
    }

    void add_cavity(int index) {
        const auto& [name, cavity] = setup_.settings.rf[index];
        const double harmonic = double(cavity.harmonic) / setup_.ring.bucket;
        const Phasor set_point = setup_.set_points[index];
        const double detuning = cavity.detuning
                                    ? *cavity.detuning
                                    : -harmonic * cavity.shunt_impedance / cavity.quality_factor *
                                          setup_.settings.beam.current * set_point.imag() / std::norm(set_point);
        if (!(harmonic + detuning > 0)) {
            return reading_.error("model.rf." + name + ".detuning", "it leaves no resonance above zero");
        }
        begin("model.rf." + name, {});
        add_resonator(harmonic + detuning, cavity.shunt_impedance, cavity.quality_factor, component::longitudinal,
                      index);
        wakes_.facts.push_back({"detuning of " + name, readable(detuning, units::frequency)});
        finish(name);
    }

    void add_wake(const Named<WakeSettings>& named) {
        const WakeSettings& wake = named.value;
        begin("model.wakes." + named.name, wake);
        if (wake.type == WakeSettings::Type::resonator) {
            add_resonator(wake.frequency, wake.shunt_impedance, wake.quality_factor, *wake.component);
        } else if (wake.type == WakeSettings::Type::resistive_wall) {
            add_wall(wake);
        } else {
            reading_.attempt(path_, [&] { add_table(wake, read_wake_table(wake)); });
        }
        finish(named.name);
    }

    [[nodiscard]] Wakes take() && { return std::move(wakes_); }

private:
    void begin(const std::string& path, const WakeSettings& wake) {
        path_ = path;
        own_ = {};
        scale_ = wake.scale;
        beta_ = wake.beta.value_or(setup_.settings.ring.beta);
    }

    [[nodiscard]] double to_kick(int part) const {
        return scale_ / setup_.ring.volts * (part == component::longitudinal ? -1 : beta_[(part - 1) % 2]);
    }

    std::vector<double>& kernel(int part) {
        own_[part].resize(2 * grid_.nodes - 1);
        return own_[part];
    }

    [[nodiscard]] bool is_point() const { return grid_.nodes == 1; }
    [[nodiscard]] bool reaches_next_bucket(const WakePole& pole) const {
        constexpr double most_decays = 80; // e^-80 is 2e-35
        return -pole.s.real() * setup_.ring.bucket <= most_decays;
    }

    void keep_between_bunches(WakePole pole) {
        pole.to_kick = to_kick(pole.component);
        wakes_.poles.push_back(pole);
    }

    void add_resonator(double frequency, double shunt_impedance, double quality_factor, int part, int cavity = -1) {
        WakePole pole = resonator_pole(frequency, shunt_impedance, quality_factor, part);
        pole.cavity = cavity;
        if (is_point()) {
            kernel(part)[0] += pole.c.real() / 2;
        } else {
            add_pole(pole, grid_, kernel(part));
        }
        if (cavity >= 0 || reaches_next_bucket(pole)) {
            keep_between_bunches(pole);
        }
        if (!is_point() && grid_.spacing * frequency > 0.1) {
            reading_.warn(path_,
                          fmt::format("the nodes are {} apart, which is over a tenth of its period; raise slices.count",
                                      readable(grid_.spacing, units::time)));
        }
    }

    void add_wall(const WakeSettings& wall) {
        if (is_point() && (wall.yokoya[component::quadrupole_x] != 0 || wall.yokoya[component::quadrupole_y] != 0)) {
            reading_.warn(
                path_, "its quadrupole terms act within a bunch only, and the bunches are points, so those do nothing");
        }
        for (int part = 0; part < component::count; ++part) {
            for (const WakePole& pole : wall.yokoya[part] == 0 ? std::vector<WakePole>() : wall_poles(wall, part)) {
                if (!is_point()) {
                    add_pole(pole, grid_, kernel(part));
                }
                if (deposit_for(part) != 0 && reaches_next_bucket(pole) && -pole.s.real() * setup_.ring.period > 1e-7) {
                    keep_between_bunches(pole);
                }
            }
        }
    }

    void add_table(const WakeSettings& wake, const WakeTable& table) {
        const bool is_impedance = wake.type == WakeSettings::Type::impedance_table;
        for (int part = 0; part < component::count; ++part) {
            if (!table.real[part].empty() && !is_point()) {
                (is_impedance ? add_impedance_table : add_wake_table)(table, part, grid_, kernel(part));
            }
            if (!table.real[part].empty() && wake.memory > 0 && part != component::longitudinal) {
                add_memory(table, part, int(wake.memory));
            }
        }
        const double width = grid_.nodes * grid_.spacing;
        if (is_point() && wake.memory == 0) {
            reading_.warn(path_, "it acts within a bunch only, and the bunches are points, so it does nothing");
        } else if (is_impedance) {
            warn_if_coarse(table, 1 / width, 0.5 / grid_.spacing, units::frequency);
            if (table.abscissae.front() > 0.01 / width) {
                reading_.warn(path_, "the table starts at " + readable(table.abscissae.front(), units::frequency) +
                                         ", and is taken as zero below that");
            }
            warn_if_ends_early(table);
            warn_of_uncoupled_bunches(table);
        } else {
            warn_if_coarse(table, grid_.spacing, std::max(width, double(wake.memory) * setup_.ring.period),
                           units::time);
            warn_of_range(wake, table);
        }
    }

    void add_memory(const WakeTable& table, int part, int turns) {
        const std::size_t reach = std::size_t(turns) * setup_.harmonic_number();
        std::vector<double>& kicks = wakes_.table_kicks[part];
        kicks.resize(std::max(kicks.size(), reach + 1));
        wakes_.memory = std::max(wakes_.memory, turns);
        for (std::size_t apart = 1; apart <= reach; ++apart) {
            const double time = double(apart) * setup_.ring.bucket;
            const bool is_within = time >= table.abscissae.front() && time <= table.abscissae.back();
            kicks[apart] += is_within ? to_kick(part) * interpolate(table.abscissae, table.real[part], time) : 0;
        }
    }

    void warn_if_coarse(const WakeTable& table, double fine_step, double range, const char* unit) {
        const auto is_leap = [&](double a, double b) { return a >= 0 && a < range && b > 2 * a && b - a > fine_step; };
        if (const auto row = std::adjacent_find(table.abscissae.begin(), table.abscissae.end(), is_leap);
            row != table.abscissae.end()) {
            reading_.warn(
                path_, fmt::format("the table is coarse: it leaps from {} to {}, and is taken as linear between them",
                                   readable(row[0], unit), readable(row[1], unit)));
        }
    }

    void warn_of_uncoupled_bunches(const WakeTable& table) {
        const auto is_given = [&](int part) { return !table.real[part].empty(); };
        const auto is_table = [](const auto& other) { return other.value.type == WakeSettings::Type::impedance_table; };
        const bool is_all = std::ranges::all_of(setup_.settings.wakes, is_table);
        if (is_all && setup_.bunches() > 1 && (is_given(component::dipole_x) || is_given(component::dipole_y))) {
            reading_.warn(path_, "an impedance table acts within a bunch only, so it drives no coupled-bunch mode; "
                                 "for those add a resonator, a resistive_wall or a wake table with memory");
        }
    }

    void warn_if_ends_early(const WakeTable& table) {
        const double power = std::exp(-maths::square(2 * maths::pi * table.abscissae.back() * setup_.density.rms));
        if (power > 0.01 && !is_point()) {
            reading_.warn(path_, fmt::format("the table ends at {}, where the bunch's spectrum still has {:.0f} % of "
                                             "its peak power, and is taken as zero above that",
                                             readable(table.abscissae.back(), units::frequency), 100 * power));
        }
    }

    void warn_of_range(const WakeSettings& wake, const WakeTable& table) {
        int closest = setup_.harmonic_number();
        for (std::size_t bunch = 0; bunch < setup_.fill.buckets.size(); ++bunch) {
            closest = std::min(closest, setup_.fill.gap_after(bunch, setup_.harmonic_number()));
        }
        const std::string end = readable(table.abscissae.back(), units::time);
        if (double(wake.memory) * setup_.ring.period > table.abscissae.back()) {
            reading_.warn(path_, "memory reaches past the end of the table, " + end);
        }
        if (wake.memory == 0 && table.abscissae.back() > closest * setup_.ring.bucket) {
            reading_.warn(path_, "the table lasts " + end +
                                     ", longer than the bunch spacing, but with memory: 0 it acts within a bunch only");
        }
        if (wake.memory > 0 && !table.real[component::longitudinal].empty()) {
            reading_.warn(path_, "memory does not apply to the longitudinal column, which acts within a bunch only");
        }
        if (table.abscissae.front() > grid_.spacing / 10 && !is_point()) {
            reading_.warn(path_, "the table starts at " + readable(table.abscissae.front(), units::time) +
                                     ", and is taken as zero before that");
        }
    }

    /// The mean of the wake over the initial bunch.
    [[nodiscard]] double factor_of(const std::vector<double>& kernel) const {
        double sum = 0;
        for (int node = 0; node < grid_.nodes; ++node) {
            for (int source = 0; source < grid_.nodes; ++source) {
                sum += profile_[node] * profile_[source] * kernel[grid_.nodes - 1 + node - source];
            }
        }
        return scale_ * sum;
    }

    void finish(const std::string& name) {
        std::vector<std::string> factors;
        for (int part = 0; part < component::count; ++part) {
            if (own_[part].empty()) {
                continue;
            }
            const double factor = factor_of(own_[part]) / 1e12;
            factors.push_back(part == component::longitudinal
                                  ? fmt::format("loss factor {:.4g} V/pC", factor)
                                  : fmt::format("{} kick factor {:.4g} V/pC/m", component_names[part], factor));
            const double largest = std::abs(*std::max_element(
                own_[part].begin(), own_[part].end(), [](double a, double b) { return std::abs(a) < std::abs(b); }));
            if (part == component::longitudinal && factor < -1e-21 * std::abs(scale_) * largest) {
                reading_.warn(path_, "its loss factor is negative, so it gives the beam energy; a positive wake takes "
                                     "energy, so check the sign");
            }
            wakes_.kernels[part].resize(own_[part].size());
            std::transform(own_[part].begin(), own_[part].end(), wakes_.kernels[part].begin(),
                           wakes_.kernels[part].begin(),
                           [&](double own, double sum) { return sum + to_kick(part) * own; });
        }
        if (!factors.empty()) {
            wakes_.facts.push_back({"wake of " + name, joined(factors, ", ")});
        }
    }

    const Setup& setup_;
    Reading& reading_;
    Grid grid_;
    Wakes wakes_;
    std::vector<double> profile_; ///< of the initial bunch, adding up to 1

    // Of the source that is being added.
    std::string path_;
    Kernels own_;
    double scale_ = 1;
    Pair beta_{};
};

} // namespace

Wakes wakes_of(const Setup& setup, Reading& reading) {
    WakeBuilder builder(setup, reading);
    for (std::size_t index = 0; index < setup.settings.rf.size(); ++index) {
        if (setup.settings.rf[index].value.resonates()) {
            builder.add_cavity(int(index));
        }
    }
    for (const auto& wake : setup.settings.wakes) {
        builder.add_wake(wake);
    }
    Wakes wakes = std::move(builder).take();
    std::stable_sort(wakes.poles.begin(), wakes.poles.end(), [](const WakePole& a, const WakePole& b) {
        return std::pair(a.component, a.is_rigid) < std::pair(b.component, b.is_rigid);
    });
    return wakes;
}

} // namespace lockstep::beams
