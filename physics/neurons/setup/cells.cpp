#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/neurons/method/hodgkin_huxley.hpp"
#include "physics/neurons/setup/equation_checks.hpp"
#include "physics/neurons/setup/propagators.hpp"
#include "physics/neurons/setup/wiring/synapse_jobs.hpp"

#include <fmt/core.h>

namespace lockstep::neurons {
namespace {

constexpr double longest_substep = 25e-6; ///< of `hodgkin_huxley`, by default

double decay_over(double steps_of_time_constant) {
    return maths::portable::whole_range_exp(-steps_of_time_constant);
}

/// Turns a population's settings into the parameters that its model's step reads, in their order.
class CellPreparer {
public:
    CellPreparer(int place, Preparation& preparation)
        : preparation_(preparation), place_(place), named_(preparation.setup.settings.populations[place]),
          neuron_(named_.value.neuron), step_(preparation.setup.step) {
        Population& population = cells_.population;
        population.model = neuron_.model;
        population.size = int(named_.value.size);
        population.by_runge_kutta = neuron_.by_runge_kutta;
        population.traub_kinetics = neuron_.traub_kinetics;
        population.has_conductance = std::any_of(neuron_.receptors.begin(), neuron_.receptors.end(),
                                                 [](const auto& receptor) { return receptor.value.is_conductance(); });
    }

    PopulationSetup prepare() {
        if (neuron_.is_source()) {
            return cells_;
        }
        cells_.start.resize(receptor_rows(neuron_).back());
        cells_.parameters = {own("i_e"), refractory_steps()};
        constexpr std::array models{&CellPreparer::lif, &CellPreparer::adex, &CellPreparer::izhikevich,
                                    &CellPreparer::hodgkin_huxley, &CellPreparer::custom};
        (this->*models.at(std::size_t(neuron_.model)))();
        for (const auto& receptor : neuron_.receptors) {
            add_receptor(receptor);
        }
        return std::move(cells_);
    }

private:
    /// A value with a fault is reported, and is NaN from here on.
    Column column(const NeuronValue& value, const std::string& name) {
        Column values = maths::not_a_number;
        preparation_.reading.attempt(value.path,
                                     [&] { values = column_of(value, name, named_, preparation_.setup.run); });
        return values;
    }

    Column own(const std::string& key) {
        return neuron_.values.contains(key) ? column(neuron_.values.at(key), key) : 0;
    }

    void add_parameters(std::initializer_list<Column> columns) {
        cells_.parameters.insert(cells_.parameters.end(), columns);
    }

    [[nodiscard]] Column step_over(const Column& values) const {
        return combine([&](double value) { return step_ / value; }, values);
    }

    /// The start value of a variable, in SI.
    Column start(const std::string& name, const std::function<Column()>& fallback) {
        const auto variables = variables_of(neuron_);
        const StateVariable& variable = variables[place_of(name, variables)].value;
        const auto given = named_.value.initial.find(name);
        Column values = given != named_.value.initial.end() ? column(given->second, "initial." + name) : fallback();
        cells_.start[variable.row] = combine([&](double value) { return value * variable.per_unit; }, values);
        return values;
    }

    Column start(const std::string& name, const Column& fallback) {
        return start(name, std::function([&] { return fallback; }));
    }

    Column refractory_steps() {
        const Column times = own("t_ref");
        if (!times.varies() && times[0] > 0) {
            preparation_.off_grid.check(neuron_.values.at("t_ref").path, times[0]);
        }
        // The step holds the count in the run's precision, so a long one is rounded to that here.
        const auto steps_of = [&](double time) {
            return float(std::min<double>(rounded_steps(time, step_), last_possible_step));
        };
        Column steps = combine(steps_of, times);
        const double fewest = *std::min_element(steps.values.begin(), steps.values.end());
        cells_.shortest_interval = fewest > 0 ? std::int64_t(fewest) + 1 : 1;
        return steps;
    }

    void require_below(const std::string& key, const Column& values, const std::string& limit_name,
                       const Column& limits) {
        for (std::size_t neuron = 0; neuron < std::max(values.values.size(), limits.values.size()); ++neuron) {
            if (values[neuron] >= limits[neuron]) {
                return preparation_.reading.error(neuron_.values.at(key).path,
                                                  fmt::format("{} must be below {}, but neuron {} of {} has {} and {}",
                                                              key, limit_name, neuron, in_quotes(named_.name),
                                                              readable(values[neuron], units::voltage),
                                                              readable(limits[neuron], units::voltage)));
            }
        }
    }

    void lif() {
        const Column c_m = own("c_m");
        const Column g_l = neuron_.values.contains("g_l") ? own("g_l") : combine(std::divides(), c_m, own("tau_m"));
        Column gain = step_over(c_m);
        if (!cells_.population.has_conductance) {
            leak_ = combine(std::multiplies(), gain, g_l);
            gain =
                combine([](double plain, double leak) { return plain * maths::portable::exprel(-leak); }, gain, leak_);
        }
        add_parameters({g_l, own("e_l"), own("v_th"), own("v_reset"), gain});
        require_below("v_reset", cells_.parameters[lif::v_reset], "v_th", cells_.parameters[lif::v_th]);
        start("v", cells_.parameters[lif::e_l]);
    }

    void adex() {
        add_parameters({own("g_l"), own("e_l"), own("v_t"), own("delta_t"), own("v_peak"), own("v_reset"), own("a"),
                        own("b"), step_over(own("c_m")), step_over(own("tau_w"))});
        const std::vector<double>& slopes = cells_.parameters[adex::delta_t].values;
        if (std::count(slopes.begin(), slopes.end(), 0) > 0) {
            preparation_.reading.error(neuron_.values.at("delta_t").path, "must be above 0",
                                       "with a sharp threshold the neuron is a lif, or with adaptation a custom one");
        }
        require_below("v_reset", cells_.parameters[adex::v_reset], "v_peak", cells_.parameters[adex::v_peak]);
        start("v", cells_.parameters[adex::e_l]);
        start("w", Column(0));
    }

    void izhikevich() {
        constexpr double rest = -65e-3;
        const auto in_millivolts = [](double volts) { return volts * izhikevich::per_volt; };
        const Column c = own("c");
        add_parameters({own("a"), own("b"), combine(in_millivolts, c), own("d")});
        require_below("c", c, "the peak", izhikevich::peak / izhikevich::per_volt);
        const Column v = combine(in_millivolts, start("v", Column(rest)));
        start("u", combine(std::multiplies(), cells_.parameters[izhikevich::b], v));
    }

    void hodgkin_huxley() {
        const double needed = step_ * preparation_.setup.run.refinement / longest_substep;
        const int substeps = int(neuron_.substeps.value_or(maths::clamp(std::ceil(needed - 1e-6), 1.0, 1e6)));
        cells_.population.substeps = substeps;
        add_parameters({own("g_l"), own("e_l"), own("g_na"), own("e_na"), own("g_k"), own("e_k"), own("v_spike"),
                        own("v_t"), combine([&](double c_m) { return step_ / substeps / c_m; }, own("c_m"))});
        const Column v = start("v", cells_.parameters[hodgkin_huxley::e_l]);
        for (const auto& gate :
             {std::pair{"m", &Gates<double>::m}, {"h", &Gates<double>::h}, {"n", &Gates<double>::n}}) {
            const auto steady = [&](double volts, double v_t) {
                return (gates_at(neuron_.traub_kinetics, volts, v_t).*gate.second).steady_state();
            };
            start(gate.first, combine(steady, v, cells_.parameters[hodgkin_huxley::v_t]));
        }
    }

    void custom() {
        const CustomSettings& custom = neuron_.custom;
        cells_.population.substeps = int(*neuron_.substeps);
        for (const auto& [name, constant] : custom.constants) {
            add_parameters({column(constant, "constants." + name)});
        }
        for (const auto& variable : custom.state) {
            start(variable.name, std::function([&] { return column(variable.value, "initial." + variable.name); }));
        }
        preparation_.reading.attempt(neuron_.path, [&] { cells_.equations = write_equations(custom); });
        if (cells_.equations && !preparation_.reading.has_errors()) {
            warn_of_equations(place_, preparation_.setup, preparation_.reading);
        }
        if (cells_.equations && custom.spike && custom.resets.empty()) {
            cells_.start[custom.state.size()] = condition_at_start(*cells_.equations);
        }
    }

    /// A condition that holds from the start has not turned true.
    [[nodiscard]] Column condition_at_start(const EquationsSetup& written) const {
        const RegisterLayout at = written.equations.layout;
        const Part condition = written.equations.routines[int(Routine::condition)];
        std::vector<std::array<double, 1>> registers(written.registers);
        Column holds;
        holds.values.resize(cells_.population.size);
        for (std::size_t neuron = 0; neuron < holds.values.size(); ++neuron) {
            for (int variable = 0; variable < at.variables; ++variable) {
                registers[variable] = {cells_.start[variable][neuron]};
            }
            for (int constant = 0; constant < at.constants; ++constant) {
                registers[at.constant(constant)] = {cells_.parameters[cell::own + constant][neuron]};
            }
            registers[at.current()] = {cells_.parameters[cell::i_e][neuron]};
            bytecode::execute(&written.code[condition.first], condition.count, NeuronLanes<1>(), registers.data());
            holds.values[neuron] = registers[at.result(0)][0] != 0 ? 1 : 0;
        }
        return holds;
    }

    void add_receptor(const Named<ReceptorSettings>& named) {
        const ReceptorSettings& given = named.value;
        const auto value = [&](const char* key) {
            return column(given.values.at(key), "receptors." + named.name + "." + key);
        };
        ReceptorSetup site{{}, {0}}; // the quantum waits for the wiring
        site.receptor.kinetics = given.kinetics();
        site.receptor.is_conductance = given.is_conductance();
        site.receptor.row = receptor_rows(neuron_)[cells_.receptors.size()];
        if (given.kinetics() != Receptor::Kinetics::delta) {
            const bool has_two_times = given.values.contains("tau_rise");
            const Column decay = step_over(value(has_two_times ? "tau_decay" : "tau"));
            site.parameters.insert(site.parameters.end(),
                                   {combine(decay_over, decay), combine(share_of_y, decay, leak_),
                                    given.is_conductance() ? value("e_rev") : 0});
            if (given.kinetics() == Receptor::Kinetics::two_stage) {
                const Column rise = has_two_times ? step_over(value("tau_rise")) : decay;
                site.parameters.insert(
                    site.parameters.end(),
                    {combine(decay_over, rise), combine(share_of_x, rise, decay, leak_), combine(x_to_y, rise, decay)});
            }
            start(named.name, Column(0));
        }
        cells_.receptors.push_back(std::move(site));
    }

    Preparation& preparation_;
    int place_;
    const Named<PopulationSettings>& named_;
    const Neuron& neuron_;
    double step_;
    Column leak_; ///< the step over tau_m, where the membrane is solved exactly with its receptors
    PopulationSetup cells_;
};

} // namespace

PopulationSetup prepare_population(int place, Preparation& preparation) {
    PopulationSetup cells = CellPreparer(place, preparation).prepare();
    if (preparation.setup.settings.population(place).neuron.is_source()) {
        prepare_source(place, cells, preparation);
    }
    return cells;
}

} // namespace lockstep::neurons
