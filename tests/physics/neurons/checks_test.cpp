#include "tests/physics/neurons/scenarios.hpp"

namespace lockstep::test {

TEST_CASE("A network's scenario is refused where it cannot mean what it says") {
    const std::string q = "model.projections.q.";
    const std::string cell = "model.neuron_types.cell.";
    const std::string b = "model.populations.b.";
    const std::string conductance = cell + "receptors.syn={type: conductance_exp, tau: 1 ms, e_rev: 0}";
    const std::string stdp = q + "stdp={tau_plus: 1 s, tau_minus: 1 s, a_plus: 0, a_minus: 0, w_max: 1 nA}";
    const std::string custom =
        b + "neuron={type: custom, state: {v: 0}, equations: {v: = -v}, receptors: {r: {type: current_exp, tau: 1 s}}}";
    const auto [overrides, message] = GENERATE_COPY(table<Overrides, std::string>({
        {{cell + "v_reset=1 kV"}, "v_reset must be below v_th"},
        {{cell + "g_l=1 nS"}, "give either tau_m or g_l"},
        {{b + "set={g_l: -1 nS}"}, "set.g_l: must be at least 0"},
        {{b + "set={tau_n: 1 ms}"}, "did you mean \"tau_m\""},
        {{b + "size=500", b + "set.c_m={normal: {mean: 1 pF, std: 1 pF}}"}, "give the random value a min"},
        {{b + "set.i_e=[1 pA, 2 pA]"}, "there are 2 values for the 1 neurons"},
        {{b + "set.i_e== x"}, "has no positions"},
        {{b + "initial.w=0"}, "there is no variable \"w\""},
        {{b + "positions={grid: [2, 2], spacing: 1 mm}"}, "there are 4 places for 1 neurons"},
        {{b + "neuron=cel"}, "did you mean \"cell\""},
        {{b + "neuron={type: adex, c_m: 1 pF, g_l: 1 nS, e_l: 0, v_t: 0, delta_t: 0, v_peak: 1 V, v_reset: 0, a: 0, b: "
              "0, tau_w: 1 s}",
          "model.projections=null"},
         "the neuron is a lif"},
        {{custom, b + "neuron.equations.v== -v / tau"}, "unknown name \"tau\""},
        {{custom, b + "neuron.equations.w== 1"}, "there is no variable in state called \"w\""},
        {{custom, b + "neuron.state={u: 0}"}, "the state must hold v"},
        {{custom, b + "neuron.constants={t: 1}"}, "\"t\" already has a meaning"},
        {{"model.populations.a.neuron={type: poisson_source, rate: 11 kHz}"}, "at most 10 kHz"},
        {{"model.populations.a.neuron={type: poisson_source, rate: = 100 - 1e4 * t}"},
         "at t = 10.05 ms it must be at least 0"},
        {{"model.populations.a.size=2"}, "there are 1 lists of times for the 2 neurons"},
        {{q + "weight=1 nS"}, "q.weight: expected a current"},
        {{q + "weight=null"}, "q.weight: this key is missing"},
        {{conductance, q + "weight=-1 nS"}, "q.weight: must be at least 0"},
        {{conductance, b + "size=900", q + "weight={normal: {mean: 1 nS, std: 1 nS}}"}, "add min: 0 S"},
        {{q + "weight== distance"}, "a distance needs positions at both ends"},
        {{q + "delay=0.04 ms"}, "at least one step"},
        {{q + "to=[b, c]"}, "there is no population \"c\""},
        {{cell + "receptors.more={type: delta}"}, "add the key receptor, with one of syn, more"},
        {{q + "rule={type: fixed_indegree, k: 2, multapses: false}"}, "there are only 1 to choose from"},
        {{q + "from=b", q + "rule={type: fixed_outdegree, k: 1, autapses: false}"}, "there are only 0 to choose from"},
        {{b + "size=2", q + "rule={type: one_to_one}"}, "one_to_one needs equal sizes"},
        {{q + "rule={type: bernoulli, p: 1.5}"}, "must be at most 1"},
        {{stdp, q + "weight=2 nA"}, "must be at most 1 nA"},
        {{stdp, q + "stdp.a_triplet=1 pA"}, "tau_triplet: this key is missing"},
        {{"model.probes.b.index=1"}, "must be at most 0"},
        {{"model.record_spikes=nope"}, "there is no population \"nope\""},
        {{q + "to=a", q + "weight=1 m"}, "q.weight: expected a current"},
        {{"time.end=30 d"}, "a run has 1 to 2000000000 steps"},
    }));
    CHECK_HOLDS(errors_of(one_synapse, overrides), message);
}

TEST_CASE("A fault that only the wiring shows is refused at its key") {
    const Overrides placed{"model.populations.a.positions={box: [[0, 0], [0, 0]]}",
                           "model.populations.b.positions={box: [[1 mm, 0], [1 mm, 0]]}"};
    const auto refusal_with = [&](const std::string& change) {
        return refusal([&] { outcome_of(one_synapse, {placed[0], placed[1], "model.projections.q." + change}); });
    };
    CHECK_HOLDS(refusal_with("delay== distance / 100"), "model.projections.q.delay: some synapse's delay");
    CHECK_HOLDS(refusal_with("weight== log(-distance)"), "model.projections.q.weight: some synapse's weight");
    CHECK_HOLDS(refusal_with("rule={type: bernoulli, p: = 1 / distance}"), "p is not between 0 and 1");
}

TEST_CASE("Durations are rounded to the grid, with one warning for those that are off it") {
    CHECK(warnings_of(one_synapse, {"model.projections.q.delay=0.3 ms"}).empty());
    const Outcome outcome = outcome_of(one_synapse, {"model.projections.q.delay=0.25 ms",
                                                     "model.neuron_types.cell.t_ref=0.12 ms", "time.end=20.04 ms"});
    CHECK(outcome.summary.warnings.size() == 1);
    CHECK(outcome.result("projections.q.delay_mean") == Approx(0.3e-3));
    CHECK(outcome.summary.now.steps == 200);
}

TEST_CASE("An empty list, a source without spikes and a silent population are valid") {
    const Scratch scratch;
    const Outcome outcome = outcome_of(one_synapse, {"model.projections.q.rule={type: list, file: '" +
                                                         scratch.write("list.csv", "source;target\r\n") + "'}",
                                                     "model.populations.a.neuron={type: spike_source, file: '" +
                                                         scratch.write("spikes.csv", "id,time [ms]\n") + "'}"});
    CHECK(outcome.result("synapse_count") == 0);
    CHECK(outcome.result("populations.a.first_spike") == 0);
    CHECK(outcome.result("populations.b.rate") == 0);
    CHECK(std::isnan(outcome.result("populations.b.cv_isi")));
    CHECK(std::isnan(outcome.result("projections.q.weight_mean")));
}

TEST_CASE("A parameter comes from its column of a table, whatever the other columns hold") {
    const Scratch scratch;
    const auto with_table = [&](const std::string& text) {
        return Overrides{"model.populations.b.size=2", "model.projections=null", "model.probes.b.index=1",
                         "model.populations.b.set.i_e={column: i_e, file: '" + scratch.write("cells.csv", text) + "'}"};
    };
    const std::string text =
        GENERATE("i_e [pA]\n1\n200.5\n", "Cells\ntype,I_e (nA),note\npyr,0.001,\n\"a, b\",0.2005,x\n",
                 ";id;i_e [pA]\r\n7;0;1\r\n8;1;200,5\r\n", "# id i_e [pA]\n0 1\n1 200.5\n");
    CHECK(last_of(outcome_of(one_synapse, with_table(text)), "probes.b.v") ==
          Approx(200.5e-12 / 20e-9 * -std::expm1(-2.0)));
    CHECK_HOLDS(errors_of(one_synapse, with_table("id,i_e [pA]\n1,5\n0,6\n")),
                "cells.csv:2: the rows are the neurons in order");
    CHECK_HOLDS(errors_of(one_synapse, with_table("I_E [PA]\n5\n6\n")), "write its prefix in lower case");
}

TEST_CASE("set can change one parameter of a receptor") {
    CHECK(last_of(outcome_of(one_synapse, {"model.populations.b.set.receptors.syn.tau=3 ms"}), "probes.b.v") ==
          last_of(outcome_of(one_synapse, {"model.neuron_types.cell.receptors.syn.tau=3 ms"}), "probes.b.v"));
}

TEST_CASE("Single precision is warned of where it loses small changes") {
    CHECK_HOLDS(warnings_of(one_synapse, {"precision=single", "time.step=1 us"}),
                "single precision loses slow changes");
    CHECK_HOLDS(warnings_of(one_synapse,
                            {"precision=single", "time.end=200 s", "model.projections=null",
                             "model.populations.b.neuron={type: custom, state: {v: 0}, equations: {v: = sin(t)}}"}),
                "the t of a custom neuron is rounded");
}

TEST_CASE("A bad line of a list is named") {
    const Scratch scratch;
    const auto errors_with = [&](const std::string& text) {
        return errors_of(one_synapse,
                         {"model.projections.q.rule={type: list, file: '" + scratch.write("list.csv", text) + "'}"});
    };
    CHECK_HOLDS(errors_with("source,target\n0,0\n0,1\n"), "list.csv:3: none of the 1 neurons of \"b\" has the id 1");
    CHECK_HOLDS(errors_with("source,target,delay [ms]\n0,0,0.01\n"), "list.csv:2: the delay is 10 us");
    CHECK_HOLDS(errors_with("source,target,wieght [pA]\n0,0,1\n"), "the column \"wieght\"");
}

TEST_CASE("Equations that would lose a slow variable or a current are warned of, and so are spikes before 0") {
    const std::string cell = "model.neuron_types.cell.";
    const Overrides custom{
        "model.neuron_types.cell={type: custom, constants: {tau: 100 s}, state: {v: 0 mV, na: 10.5}, "
        "define: {gap: = 10 - na}, equations: {v: = i_in / 2e-10, na: = gap / tau}, "
        "receptors: {syn: {type: current_exp, tau: 2 ms}}}"};
    const auto warnings_with = [&](Overrides more) {
        more.insert(more.begin(), custom.front());
        return warnings_of(one_synapse, more);
    };
    CHECK(warnings_with({}).empty());
    CHECK_HOLDS(warnings_with({"precision=single"}), "na changes over about 100 s");
    CHECK(warnings_with({"precision=single", cell + "constants.tau=1 s"}).empty());
    CHECK_HOLDS(warnings_with({cell + "equations.v== -v"}), "no formula uses i_in");
    const Overrides deaf{cell + "equations.v== -v", cell + "receptors.syn={type: delta}", "model.projections=null"};
    CHECK(warnings_with(deaf).empty());
    CHECK_HOLDS(
        warnings_with({deaf[0], deaf[1], deaf[2], "model.inputs.drive={type: current, to: b, amplitude: 1 nA}"}),
        "no formula uses i_in");

    const Scratch scratch;
    const std::string file = scratch.write("early.csv", "id,time [ms]\n0,-20\n0,1\n");
    CHECK_HOLDS(warnings_of(one_synapse, {"model.populations.a.neuron={type: spike_source, file: '" + file + "'}"}),
                "early.csv has times before 0");
    CHECK_HOLDS(warnings_of(one_synapse, {"model.populations.a.neuron={type: spike_source, times: [[-20 ms, 1 ms]]}"}),
                "it has times before 0");
}

} // namespace lockstep::test
