#include "engine/compute/physical_constants.hpp"
#include "engine/model/span_type.hpp"
#include "physics/beams/settings.hpp"

namespace lockstep::beams {
namespace {

constexpr double most_buckets = 1e6;
constexpr Range resonant{0.5, maths::infinity, true};
constexpr const char* circuit_convention = "Loaded, of all cells together: the unloaded value over 1 + coupling. It is "
                                           "the circuit value, half the linac's V^2 / P, so "
                                           "short bunches on resonance induce 2 R current.";

template <std::size_t Count>
Type<int> one_of(const std::array<const char*, Count>& names) {
    std::vector<std::pair<std::string, int>> meanings;
    meanings.reserve(Count);
    for (const char* name : names) {
        meanings.emplace_back(name, int(meanings.size()));
    }
    return choice(meanings);
}

/// A key whose unit depends on one that is declared before it.
template <class Owner, class T, class Make>
Type<Owner> in_unit_of(T Owner::*member, const std::function<const char*(const Owner&)>& unit, Make make) {
    return {make(units::any).shape, [=](Node& node, Owner& owner, Reading& reading) {
                if constexpr (requires {
                                  (owner.*member).emplace();
                                  (owner.*member).has_value();
                              }) {
                    make(unit(owner)).read(node, (owner.*member).emplace(), reading);
                } else {
                    make(unit(owner)).read(node, owner.*member, reading);
                }
            }};
}

Type<RingSettings> ring_keys() {
    using Own = RingSettings;
    Keys<Own> detuning;
    detuning.add("xx", &Own::detuning_xx, quantity("1/m")).otherwise("0").help("dQx / dJx.");
    detuning.add("xy", &Own::detuning_xy, quantity("1/m")).otherwise("0").help("dQx / dJy, which is also dQy / dJx.");
    detuning.add("yy", &Own::detuning_yy, quantity("1/m")).otherwise("0").help("dQy / dJy.");
    Keys<Own> keys;
    keys.add("particle", &Own::rest_energy,
             choice<double>({{"electron", si::electron_rest_energy},
                             {"positron", si::electron_rest_energy},
                             {"proton", si::proton_rest_energy}}))
        .otherwise("electron")
        .help("Charges count as positive for each.");
    keys.add("energy", &Own::energy, quantity("eV", positive)).help("Total energy of a particle.");
    keys.add("circumference", &Own::circumference, quantity(units::length, positive)).help("Of the ring.");
    keys.add("harmonic_number", &Own::harmonic_number, count({1, most_buckets})).help("Buckets round the ring.");
    keys.add("momentum_compaction", &Own::momentum_compaction, quantity(units::none))
        .help("The slip factor is this less 1 / gamma^2, of either sign.");
    keys.add("energy_loss", &Own::energy_loss, quantity("eV", not_negative))
        .otherwise("0")
        .help("In a turn, with or without radiation.");
    keys.add("tune", &Own::tune, pair_of(quantity(units::none, not_negative))).help("[x, y], with the whole part.");
    keys.add("beta", &Own::beta, pair_of(quantity(units::length, positive)))
        .help("[x, y], where the beam is observed.");
    keys.add("alpha", &Own::alpha, pair_of(quantity(units::none)))
        .otherwise("[0, 0]")
        .help("[x, y], at the same place.");
    keys.add("chromaticity", &Own::chromaticity, pair_of(quantity(units::none)))
        .otherwise("[0, 0]")
        .help("[x, y]. It is dQ / d delta, and is not divided by the tune.");
    keys.add("amplitude_detuning", detuning.section())
        .otherwise("{}")
        .help("By the action J, which is half the Courant-Snyder invariant.");
    return keys.section();
}

Type<RadiationSettings> radiation_keys() {
    using Own = RadiationSettings;
    Keys<Own> keys;
    keys.add("damping_time", &Own::damping_time, array_of_values<planes>(quantity(units::time, positive)))
        .help("[x, y, z], of amplitudes.");
    keys.add("emittance", &Own::emittance, pair_of(quantity(units::length, not_negative)))
        .help("[x, y] in equilibrium; geometric, rms.");
    keys.add("energy_spread", &Own::energy_spread, quantity(units::none, {1e-12, 1})).help("In equilibrium; rms.");
    return keys.section();
}

Type<CavitySettings> cavity_keys() {
    using Own = CavitySettings;
    const auto with = [](bool has_set_point, bool resonates) {
        Keys<Own> keys;
        keys.add("harmonic", &Own::harmonic, count({1, 100}))
            .otherwise("1")
            .help("Its frequency over that of the buckets.");
        if (has_set_point) {
            keys.add("voltage", &Own::voltage, quantity(units::voltage, not_negative))
                .help("V of the gain V cos(k w tau + phase), where a positive tau is late.");
            keys.add("phase", &Own::phase, or_word("auto", quantity(units::angle)))
                .otherwise("auto")
                .help("auto makes up the energy loss at tau = 0, with no beam. Only the first cavity that is not "
                      "passive may have it.");
        }
        if (resonates) {
            keys.add("shunt_impedance", &Own::shunt_impedance, quantity(units::resistance, not_negative))
                .help(circuit_convention);
            keys.add("quality_factor", &Own::quality_factor, quantity(units::none, resonant)).help("Loaded.");
        }
        return keys;
    };
    Keys<Own> passive = with(false, true);
    passive.add("detuning", &Own::detuning, quantity(units::frequency))
        .required()
        .help("Its resonance less its harmonic.");
    Keys<Own> driven = with(true, true);
    driven.add("detuning", &Own::detuning, or_word("optimal", quantity(units::frequency)))
        .help("Its resonance less its harmonic; optimal cancels the reactive beam loading.");
    driven.add("regulation_time", &Own::regulation_time, quantity(units::time, positive))
        .help("In which the generator brings the mean voltage to its set point. Without it the generator stays as it "
              "starts.");
    return variants<Own, Own::Type>(&Own::type, {{"ideal", Own::Type::ideal, with(true, false)},
                                                 {"flat_potential", Own::Type::flat_potential, with(false, false)},
                                                 {"passive", Own::Type::passive, passive},
                                                 {"driven", Own::Type::driven, driven}});
}

Keys<WakeSettings> wall_keys() {
    using Own = WakeSettings;
    Keys<Own> yokoya;
    for (int part = 0; part < component::count; ++part) {
        const auto read = [part](Node& node, Own& wall, Reading& reading) {
            wall.yokoya[part] = read_quantity(node, units::none, reading);
        };
        yokoya.add(component_names[part], Type<Own>{quantity(units::none).shape, read})
            .otherwise(part < component::quadrupole_x ? "1" : "0")
            .help("The factor on that of a round pipe; for a quadrupole, on its dipole.");
    }
    Keys<Own> keys;
    keys.add("length", &Own::length, quantity(units::length, not_negative)).help("Of the pipe, whose wall is thick.");
    keys.add("radius", &Own::radius, quantity(units::length, positive)).help("Of the pipe.");
    keys.add("conductivity", &Own::conductivity, quantity("S/m", positive)).help("Of the wall.");
    keys.add("yokoya", yokoya.section()).otherwise("{}").help("For a chamber that is not round.");
    return keys;
}

Keys<WakeSettings> table_keys() {
    using Own = WakeSettings;
    Keys<Own> keys;
    keys.include(&Own::file, input_file_keys(units::any).without({"unit"}));
    keys.add("format", &Own::format,
             choice<Own::Format>(
                 {{"headtail", Own::Format::headtail}, {"iw2d", Own::Format::iw2d}, {"csv", Own::Format::csv}}))
        .help("headtail is for wakes only. A csv file has a header with the names of the components, and units.");
    keys.add("component", &Own::component, one_of(component_names)).help("That an iw2d file holds.");
    return keys;
}

Type<WakeSettings> wake_keys() {
    using Own = WakeSettings;
    Keys<Own> resonator;
    resonator.add("component", &Own::component, one_of(component_names))
        .required()
        .help("A positive wake takes energy, or deflects towards the source.");
    resonator.add("frequency", &Own::frequency, quantity(units::frequency, positive)).help("Of the resonance.");
    const auto ohms = [](const Own& wake) {
        return !wake.component ? units::any : *wake.component == component::longitudinal ? units::resistance : "ohm/m";
    };
    resonator
        .add("shunt_impedance",
             in_unit_of<Own>(&Own::shunt_impedance, ohms, [](const char* unit) { return quantity(unit); }))
        .help("In ohm, or if transverse in ohm/m. It is the circuit value.");
    resonator.add("quality_factor", &Own::quality_factor, quantity(units::none, resonant)).help("Loaded.");
    Keys<Own> wake_table = table_keys();
    std::vector<std::string> columns{"time", "skip"};
    columns.insert(columns.end(), component_names.begin(), component_names.end());
    wake_table.add("columns", &Own::columns, list_of(word(columns))).help("What each column of a headtail file holds.");
    wake_table.add("memory", &Own::memory, count({0, 10'000}))
        .otherwise("0")
        .help("Turns for which its transverse columns also act between bunches.");
    std::vector<Variant<Own, Own::Type>> types{{"resonator", Own::Type::resonator, resonator},
                                               {"resistive_wall", Own::Type::resistive_wall, wall_keys()},
                                               {"wake_table", Own::Type::wake_table, wake_table},
                                               {"impedance_table", Own::Type::impedance_table, table_keys()}};
    for (auto& type : types) {
        type.keys.add("beta", &Own::beta, pair_of(quantity(units::length, positive)))
            .help("[x, y] at the source of the wake; by default the ring's.");
        type.keys.add("scale", &Own::scale, quantity(units::none)).otherwise("1").help("A factor on the wake.");
    }
    return with_file(variants(&Own::type, types));
}

Type<FeedbackSettings> feedback_keys() {
    using Own = FeedbackSettings;
    Keys<Own> damper;
    damper.add("plane", &Own::plane, one_of(plane_names)).help("In which it kicks each bunch as a whole.");
    Keys<Own> filter = damper;
    damper.add("damping_time", &Own::damping_time, quantity(units::time, positive))
        .help("Of the centroid's amplitude.");
    const auto tap_unit = [](const Own& own) { return own.plane == z_plane ? "1/s" : units::none; };
    filter.add("taps", in_unit_of<Own>(&Own::taps, tap_unit, [](const char* unit) { return list_of(quantity(unit)); }))
        .help("From the mean X, or in z the mean tau, to the kick, with the newest reading first. Plain numbers, or in "
              "z 1/s.");
    filter.add("delay", &Own::delay, count({0, 100'000}))
        .otherwise("0")
        .help("Turns from the newest reading that it uses to the newest that there is.");
    const auto kick_unit = [](const Own& own) { return own.plane == z_plane ? "eV" : units::angle; };
    for (Keys<Own>* keys : {&damper, &filter}) {
        keys->add("max_kick", in_unit_of<Own>(&Own::max_kick, kick_unit,
                                              [](const char* unit) { return quantity(unit, not_negative); }))
            .optional()
            .help("An angle, or in z an energy.");
    }
    return variants<Own, bool>(&Own::is_filter, {{"damper", false, damper}, {"fir", true, filter}});
}

Type<FillSettings> fill_keys() {
    using Own = FillSettings;
    const Range buckets{0, most_buckets};
    Keys<Own> uniform;
    uniform.add("spacing", &Own::spacing, count({1, most_buckets}))
        .otherwise("1")
        .help("Buckets from one bunch to the next.");
    Keys<Own> trains = uniform;
    trains.add("count", &Own::count, count({1, most_buckets}))
        .otherwise("1")
        .help("Of trains. Train j starts at bucket j (bunches x spacing + gap).");
    trains.add("bunches", &Own::bunches, count({1, most_buckets})).help("In a train.");
    trains.add("gap", &Own::gap, count(buckets)).otherwise("0").help("Further empty buckets after each train.");
    Keys<Own> listed;
    listed.add("buckets", &Own::buckets, list_of(count(buckets))).help("Rising, from 0.");
    for (Keys<Own>* keys : {&uniform, &trains, &listed}) {
        keys->add("weights", &Own::weights, list_of(quantity(units::none, not_negative)))
            .help("The relative charge of each bunch; by default equal.");
    }
    Keys<Own> table;
    table.include(&Own::file, input_file_keys(units::none).without({"unit"}));
    return with_file(variants<Own, Own::Type>(&Own::type,
                                              {{"single", Own::Type::single},
                                               {"uniform", Own::Type::uniform, uniform},
                                               {"trains", Own::Type::trains, trains},
                                               {"buckets", Own::Type::buckets, listed},
                                               {"table", Own::Type::table, table}},
                                              "single"));
}

Type<BeamSettings> offset_keys() {
    Keys<BeamSettings> keys;
    for (int plane = 0; plane < planes; ++plane) {
        Keys<OffsetSettings> own;
        own.add("amplitude", &OffsetSettings::amplitude, quantity(plane == z_plane ? units::time : units::length))
            .help("Of the centroid.");
        own.add("mode", &OffsetSettings::mode, count({-most_buckets, most_buckets}))
            .help("Gives bucket b the phase -2 pi (mode + Q) b / h; without it all have 0.");
        own.add("bucket", &OffsetSettings::bucket, count({0, most_buckets})).help("Moves this bunch alone.");
        const auto section = own.section();
        const auto read = [section, plane](Node& node, BeamSettings& beam, Reading& reading) {
            section.read(node, beam.offset[plane].emplace(), reading);
        };
        keys.add(plane_names[plane], Type<BeamSettings>{section.shape, read})
            .optional()
            .help("The displacement in this plane.");
    }
    return keys.section();
}

Type<BeamSettings> beam_keys() {
    using Own = BeamSettings;
    Keys<Own> keys;
    keys.add("current", &Own::current, quantity(units::current, not_negative)).help("Of all bunches together.");
    keys.add("particles_per_bunch", &Own::particles_per_bunch, count({1, 2e9}))
        .help("Macroparticles. With 1, each bunch is a point.");
    keys.add("emittance", &Own::emittance, pair_of(quantity(units::length, not_negative)))
        .help("[x, y] at the start; by default that of radiation.");
    keys.add("energy_spread", &Own::energy_spread, quantity(units::none, {1e-12, 1}))
        .help("At the start; by default that of radiation.");
    keys.add("fill", &Own::fill, fill_keys())
        .otherwise("{}")
        .help("The buckets that hold a bunch; by default bucket 0. A table has the columns bucket and weight.");
    keys.add("offset", offset_keys()).optional().help("Of the bunches at the start.");
    return keys.section();
}

} // namespace

Type<Settings> model_keys() {
    Keys<ApertureSettings> aperture;
    aperture.add("type", &ApertureSettings::is_ellipse, choice<bool>({{"rectangle", false}, {"ellipse", true}}))
        .help("Its shape.");
    aperture.add("half_size", &ApertureSettings::half_size, pair_of(quantity(units::length, positive))).help("[x, y].");
    Keys<Settings> slices;
    slices.add("count", &Settings::slice_count, count({2, 4096})).otherwise("128").help("Of nodes.");
    slices.add("width", &Settings::slice_width, quantity(units::time, positive))
        .help("At most one bucket; by default 16 initial rms lengths.");
    Keys<Settings> analysis;
    analysis.add("from", &Settings::analysis_from, span(units::time, true))
        .help("A time, or turns as in 2000 steps; by default halfway to its end.");
    analysis.add("to", &Settings::analysis_to, span(units::time, true)).help("By default the end of the run.");

    Keys<Settings> keys;
    keys.add("ring", &Settings::ring, ring_keys()).help("The optics of one turn.");
    keys.add("radiation", &Settings::radiation, radiation_keys()).help("Damping and quantum excitation.");
    keys.add("rf", &Settings::rf, named(cavity_keys()))
        .help("The cavities, by name. The first that is not passive is the main one.");
    keys.add("wakes", &Settings::wakes, named(wake_keys())).optional().help("By name.");
    keys.add("feedback", &Settings::feedback, named(feedback_keys()))
        .optional()
        .help("Bunch-by-bunch systems, by name.");
    keys.add("aperture", &Settings::aperture, aperture.section())
        .help("A particle outside it is lost, as is one that is a bucket early or late.");
    keys.add("slices", slices.section())
        .otherwise("{}")
        .help("The grid along each bunch, on which its wakes are found.");
    keys.add("beam", &Settings::beam, beam_keys()).help("At the start.");
    keys.add("analysis", analysis.section())
        .otherwise("{}")
        .help("The window of the results and curves, with its ends.");
    return keys.section();
}

} // namespace lockstep::beams
