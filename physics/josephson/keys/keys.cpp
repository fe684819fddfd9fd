#include "engine/scenario/value_list.hpp"
#include "physics/josephson/method/junction.hpp"
#include "physics/josephson/settings.hpp"

namespace lockstep::josephson {
namespace {

Type<HarmonicSettings> harmonic_keys() {
    Keys<HarmonicSettings> keys;
    keys.add("order", &HarmonicSettings::order, count({2, highest_order}))
        .help("The k of the term a sin(k phi + delta).");
    keys.add("amplitude", &HarmonicSettings::amplitude, quantity(units::none, {-100, 100}))
        .help("Its a, relative to sin(phi).");
    keys.add("phase", &HarmonicSettings::phase, quantity(units::angle)).otherwise("0").help("Its delta.");
    return keys.section();
}

Type<GapSettings> gap_keys() {
    Keys<GapSettings> keys;
    keys.add("voltage", &GapSettings::voltage, quantity(units::voltage, positive))
        .help("Middle of the rise in conductance.");
    keys.add("width", &GapSettings::width, quantity(units::voltage, positive)).help("Width of that rise.");
    keys.add("subgap_resistance", &GapSettings::subgap_resistance, quantity(units::resistance, positive))
        .help("Resistance under the gap.");
    return keys.section();
}

Type<JunctionSettings> junction_keys() {
    using Own = JunctionSettings;
    Keys<Own> physical;
    physical.add("critical_current", &Own::critical_current, quantity(units::current, positive)).help("Ic.");
    physical.add("resistance", &Own::resistance, quantity(units::resistance, positive))
        .help("R; with a gap, that above it.");
    physical.add("capacitance", &Own::capacitance, quantity(units::capacitance, not_negative))
        .help("C; 0 is overdamped.");
    physical.add("temperature", &Own::temperature, quantity(units::temperature, not_negative))
        .help("Of the resistor; 0 turns thermal noise off.");
    physical.add("gap", &Own::gap, gap_keys()).help("Makes it a tunnel junction. It needs a capacitance.");

    Keys<Own> normalised;
    normalised.add("damping", &Own::damping, or_word("overdamped", quantity(units::none, positive)))
        .help("g. With this type, every time, current, voltage and frequency of the scenario is a bare number.");
    normalised.add("temperature", &Own::temperature, quantity(units::none, not_negative))
        .help("theta, which is kB T over the Josephson energy; 0 turns thermal noise off.");

    for (Keys<Own>* keys : {&physical, &normalised}) {
        keys->add("harmonics", &Own::harmonics, named(harmonic_keys()))
            .optional()
            .help("Further terms of the supercurrent, by name.");
    }
    return variants<Own, Own::Type>(
        &Own::type, {{"physical", Own::Type::physical, physical}, {"normalised", Own::Type::normalised, normalised}},
        "physical");
}

Type<Bias> bias_keys(const Units& in) {
    Keys<Bias> keys;
    keys.add("current", &Bias::current, quantity(in.current)).otherwise("0").help("At the start.");
    keys.add("ramp", &Bias::ramp, quantity(in.ramp)).otherwise("0").help("Its rate of change, of either sign.");
    return keys.section();
}

Keys<SignalSettings> sine_keys(const Units& in) {
    using Own = SignalSettings;
    Keys<Own> keys;
    keys.add("amplitude", &Own::amplitude, quantity(in.current)).help("Peak current.");
    keys.add("frequency", &Own::frequency, quantity(in.frequency, positive)).help("In cycles, not radians.");
    keys.add("phase", &Own::phase, random_value(units::angle))
        .otherwise("0")
        .help("At t = 0; a random one is drawn for each trajectory.");
    return keys;
}

Keys<SignalSettings> pulse_keys(const Units& in) {
    using Own = SignalSettings;
    Keys<Own> keys;
    keys.add("shape", &Own::is_square, choice<bool>({{"gaussian", false}, {"square", true}}))
        .otherwise("gaussian")
        .help("Of the pulse.");
    keys.add("amplitude", &Own::amplitude, quantity(in.current)).help("Peak current.");
    keys.add("at", &Own::at, quantity(in.time)).help("Its centre.");
    keys.add("width", &Own::width, quantity(in.time, positive))
        .help("The standard deviation of a Gaussian, or the full length of a square.");
    return keys;
}

Keys<SignalSettings> photon_keys(const Units& in) {
    using Own = SignalSettings;
    Keys<Own> keys;
    keys.add("frequency", &Own::frequency, quantity(in.frequency, positive)).help("Of the carrier.");
    keys.add("at", &Own::at, quantity(in.time)).help("Centre of the packet.");
    keys.add("width", &Own::width, quantity(in.time, positive)).help("Standard deviation of its envelope.");
    keys.add("count", &Own::count, quantity(units::none, not_negative))
        .otherwise("1")
        .help("The quanta that it carries.");
    keys.add("impedance", &Own::impedance, quantity(units::resistance, positive))
        .otherwise("50 ohm")
        .help("Of the line that carries them.");
    keys.add("phase", &Own::phase, random_value(units::angle))
        .otherwise("{uniform: [0, 360 deg]}")
        .help("Of the carrier at the centre.");
    return keys;
}

Keys<SignalSettings> table_keys(const Units& in) {
    using Own = SignalSettings;
    Keys<Own> keys;
    keys.include(&Own::file, input_file_keys(in.current));
    keys.add("column", &Own::column, text()).help("Of the current: a name, or a number from 1. By default it is 2.");
    keys.add("interval", &Own::interval, quantity(in.time, positive))
        .help("Between samples, for a file that has no times.");
    keys.add("scale", &Own::scale, quantity(units::none)).otherwise("1").help("A factor for its currents.");
    keys.add("delay", &Own::delay, quantity(in.time)).otherwise("0").help("Added to its times.");
    return keys;
}

Type<SignalSettings> signal_keys(const Units& in) {
    using Own = SignalSettings;
    Keys<Own> of_formula;
    of_formula.add("current", &Own::current, formula(in.current, {"t"})).help("A formula of t.");
    std::vector<Variant<Own, Own::Type>> types{{"sine", Own::Type::sine, sine_keys(in)},
                                               {"pulse", Own::Type::pulse, pulse_keys(in)},
                                               {"photon", Own::Type::photon, photon_keys(in)},
                                               {"table", Own::Type::table, table_keys(in)},
                                               {"formula", Own::Type::formula, of_formula}};
    for (auto& type : types) {
        type.keys.add("from", &Own::from, quantity(in.time)).help("The signal is 0 before this.");
        type.keys.add("to", &Own::to, quantity(in.time)).help("The signal is 0 after this.");
    }
    const auto any_signal = variants(&Own::type, types);
    return {any_signal.shape, [any_signal](Node& node, Own& signal, Reading& reading) {
                any_signal.read(node, signal, reading);
                if (!signal.file.path.empty() && reading.is_sound(node.path + ".file")) {
                    locate(signal.file, node, reading);
                }
            }};
}

Type<NoiseSettings> noise_keys(const Units& in) {
    using Own = NoiseSettings;
    Keys<Own> coloured;
    coloured.add("std", &Own::deviation, quantity(in.current, not_negative)).help("Standard deviation of its current.");
    coloured.add("correlation_time", &Own::correlation_time, quantity(in.time, positive))
        .help("Of its exponential correlation.");
    Keys<Own> levy;
    levy.add("index", &Own::index, quantity(units::none, {0, 2, true}))
        .help("Of stability; 2 is Gaussian and 1 is Cauchy.");
    levy.add("scale", &Own::scale, quantity(units::none, not_negative))
        .help("Of its jumps over unit time. It needs a normalised junction.");
    return variants<Own, Own::Type>(&Own::type,
                                    {{"coloured", Own::Type::coloured, coloured}, {"levy", Own::Type::levy, levy}});
}

Type<Initial> initial_keys(const Units& in) {
    Keys<Initial> keys;
    keys.add("phase", &Initial::phase, random_value(units::angle))
        .help("By default the minimum nearest to 0, or 0 if there is none.");
    keys.add("voltage", &Initial::voltage, random_value(in.voltage))
        .help("By default 0; for retrapping, that of the running state.");
    return keys.section();
}

Variant<Stop, Stop::Type> phase_stop() {
    Keys<Stop> keys;
    keys.add("lower", &Stop::lower, quantity(units::angle))
        .otherwise("-360 deg")
        .help("It stops at or under this phase.");
    keys.add("upper", &Stop::upper, quantity(units::angle))
        .otherwise("360 deg")
        .help("It stops at or over this phase.");
    return {"phase", Stop::Type::phase, keys};
}

Variant<Stop, Stop::Type> voltage_stop(const Units& in) {
    Keys<Stop> keys;
    keys.add("level", &Stop::level, quantity(in.voltage, positive))
        .help("It stops when the size of a window's mean voltage is above this; for retrapping, below.");
    keys.add("window", &Stop::window, quantity(in.time, positive)).help("Length of a window.");
    return {"voltage", Stop::Type::voltage, keys};
}

Keys<Experiment> iv_keys(const Units& in) {
    Keys<Experiment> keys;
    keys.add("currents", &Experiment::currents, quantities(in.current)).help("The biases, in place of bias.");
    keys.add("order", &Experiment::up_down, choice<bool>({{"independent", false}, {"up_down", true}}))
        .otherwise("independent")
        .help("Each current starts afresh, or the state is carried through the list and back.");
    keys.add("settle", &Experiment::settle, quantity(in.time, not_negative))
        .help("The wait at each current; by default 20 max(m/g, g) time units, with the subgap g.");
    keys.add("average", &Experiment::average, quantity(in.time, positive))
        .help("The time over which the voltage is taken; by default 2000 time units.");
    return keys;
}

Type<Experiment> experiment_keys(const Units& in) {
    using Own = Experiment;
    Keys<Own> stopping;
    stopping.add("stop", &Own::stop, variants<Stop, Stop::Type>(&Stop::type, {phase_stop(), voltage_stop(in)}, "phase"))
        .otherwise("{type: phase}")
        .help("When a trajectory has switched.");

    Keys<Own> detection = stopping;
    detection.add("signal", &Own::signal, text()).help("Name of the signal that the dark ensemble lacks.");

    Keys<Own> escape = stopping;
    escape.add("method", &Own::by_forward_flux, choice<bool>({{"direct", false}, {"forward_flux", true}}))
        .otherwise("direct")
        .help("Forward flux reaches rates that no direct run can.");

    Keys<Own> retrapping;
    retrapping.add("stop", &Own::stop, variants<Stop, Stop::Type>(&Stop::type, {voltage_stop(in)}, "voltage"))
        .help("When a trajectory has been trapped.");

    for (Keys<Own>* keys : {&escape, &retrapping}) {
        keys->add("discard", &Own::discard, quantity(in.time, not_negative))
            .help("The start that rate leaves out; by default 10 max(m/g, g/U'') time units.");
        keys->add("bins", &Own::bins, count({1, 100'000}))
            .otherwise("100")
            .help("Of each histogram, over the range of the events.");
    }
    return variants<Own, Own::Type>(&Own::type, {{"escape", Own::Type::escape, escape},
                                                 {"retrapping", Own::Type::retrapping, retrapping},
                                                 {"iv", Own::Type::iv, iv_keys(in)},
                                                 {"detection", Own::Type::detection, detection}});
}

} // namespace

const SignalSettings* Settings::only_sine() const {
    const auto is_sine = [](const auto& signal) { return signal.value.type == SignalSettings::Type::sine; };
    return std::count_if(signals.begin(), signals.end(), is_sine) == 1
               ? &std::find_if(signals.begin(), signals.end(), is_sine)->value
               : nullptr;
}

Type<Settings> model_keys(const Units& in) {
    Keys<Settings> keys;
    keys.add("junction", &Settings::junction, junction_keys()).help("The junction, in SI or normalised.");
    keys.add("bias", &Settings::bias, bias_keys(in))
        .help("A current that is constant, or changes at a steady rate; by default none.");
    keys.add("signals", &Settings::signals, named(signal_keys(in)))
        .optional()
        .help("Currents that add to the bias, by name.");
    keys.add("noise", &Settings::noise, named(noise_keys(in)))
        .optional()
        .help("Up to six sources beside the thermal one, by name.");
    keys.add("initial", &Settings::initial, initial_keys(in)).optional().help("The state at the start.");
    keys.add("trajectories", &Settings::trajectories, count({1, std::numeric_limits<std::int32_t>::max()}))
        .help("For each scan point, current, ramp node and ensemble; by default 4096, or 1 if nothing is random.");
    keys.add("experiment", &Settings::experiment, experiment_keys(in)).help("What is measured.");
    keys.add("scan", read_later<Settings>(combinations_shape()))
        .optional()
        .help("Paths of one or two numeric keys of model, each with its values. All points run at once.");
    keys.add("traces", &Settings::traces, count({0, 1024}))
        .otherwise("0")
        .help("How many trajectories, from the first, are written as series.");
    return keys.section();
}

} // namespace lockstep::josephson
