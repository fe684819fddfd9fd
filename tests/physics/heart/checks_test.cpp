#include "engine/scenario/text.hpp"
#include "tests/physics/heart/scenarios.hpp"

namespace lockstep::test {
namespace {

constexpr const char* built_in = R"(
physics: heart
time: {end: 300 ms}
model:
  geometry: {type: four_chamber, spacing: 2 mm}
  ecg: null
output: {fields: none}
)";

} // namespace

TEST_CASE("A heart's scenario is refused where it cannot mean what it says") {
    const std::string muscle = "model.tissues.muscle.";
    const std::string nodes = "model.conduction={nodes: {a: {at: [0, 0, 0]}, b: {}}, paths: {p: {from: a, ";
    const auto [change, message] = GENERATE_COPY(table<std::string, std::string>({
        {"time.step=1.1 ms", "it may be at most 1 ms"},
        {"model.geometry.tissue=musle", "did you mean \"muscle\""},
        {"model.geometry.tissue=scar", "no voxel conducts"},
        {"model.geometry.size=[40 mm, 0.4 mm, 1 mm]", "along y the size is under half the spacing"},
        {"model.geometry.size=[4 m, 4 m, 4 m]", "4000 by 4000 by 4000 voxels"},
        {muscle + "apd=null", "a tissue with a speed needs it"},
        {muscle + "apd== 300 - 200 * exp(-di / 100)", "a formula works in seconds"},
        {muscle + "speed_factor== 1 - 10 * di", "at di = 100 ms it is 0"},
        {muscle + "apd_scale== 1 - 30 * x", "it must be above 0, but is not at (39.5, 0.5, 0.5) mm"},
        {muscle + "apd_scale== 1 - transmural", "need a wall"},
        {"model.fibres={type: rule}", "a rule needs the key wall"},
        {"model.fibres={type: array}", "the geometry has no file"},
        {"model.wall={left_cavity: scar, long_axis: [0, 0, 1]}", "the geometry has no voxel of this tissue"},
        {"model.regions.r={type: sphere, centre: [1 m, 0, 0], radius: 1 mm, tissue: scar}", "the site holds no voxel"},
        {"model.regions.r={where: = sqrt(x - 0.01), tissue: scar}", "not a number at (9.5, 0.5, 0.5) mm"},
        {"model.probes.right.at=[44 mm, 0.5 mm, 0.5 mm]",
         "the nearest is at (39.5, 0.5, 0.5) mm in muscle, 4.5 mm away"},
        {"model.stimuli.left.count=2", "needs cycle_length"},
        {"model.blocks.b={site: {}, from: 2 s, until: 1 s}", "ends before it starts"},
        {nodes + "to: c, delay: 5 ms}}}", "there is no node \"c\""},
        {nodes + "to: b, delay: 1.9 ms}}}", "at least two steps"},
        {"model.ecg.electrodes.e=[5 mm, 1 mm, 0.5 mm]", "in or on conducting tissue"},
    }));
    CHECK_HOLDS(errors_of(cable, {change}), message);
}

TEST_CASE("What could make a heart's result wrong or empty is warned of") {
    const auto [change, message] = GENERATE(table<std::string, std::string>({
        {"model.tissues.muscle.cross_speed=0.1 m/s", "the speeds differ 5 times"},
        {"model.tissues.muscle.speed=0.01 m/s", "turn back into its own wake"},
        {"model.tissues.scar.apd=1 s", "it has no speed"},
        {"model.stimuli={}", "nothing will fire"},
        {"model.stimuli.left.extra=[50 ms, 1 s]", "1 of 2 pulses did not capture, at 50 ms"},
        {"model.stimuli.left.start=1 s", "the run ends before 1 of its 1 pulses"},
        {"model.ecg.electrodes.RA=[0, 0, 1 m]", "the leads need all of RA, LA and LL"},
        {"time.end=50 ms", "the last beat is cut short"},
    }));
    CHECK_HOLDS(joined(outcome_of(cable, {change}).summary.warnings, "\n"), message);
    CHECK(outcome_of(cable).summary.warnings.empty());
    CHECK_HOLDS(
        warnings_of(cable, {"model.tissues.muscle.cross_speed=0.2 m/s", "model.fibres.direction=[= x < 0.01, 0, 0]"}),
        "30 of 40 voxels have a zero fibre");
}

TEST_CASE("A restitution table is held at its ends, and must rise") {
    const Scratch scratch;
    const auto with_rows = [&](const std::string& rows) {
        return Overrides{"model.tissues.muscle.apd={file: '" + scratch.write("apd.csv", rows) + "'}", "time.end=1 s",
                         "model.stimuli.left.extra=[250 ms, 300 ms]"};
    };
    const Outcome outcome = outcome_of(cable, with_rows("APD [s],di [ms]\n0.1,100\n0.2,300\n"));
    CHECK(largest_difference(outcome.curve("probes.right.apd").values, {0.2, 0.1, 0.15}) < 1e-12);
    CHECK_HOLDS(warnings_of(cable, with_rows("di [ms],bcl [ms]\n8,100\n9,200\n")), "\"bcl\" is taken for that");
    CHECK_HOLDS(errors_of(cable, with_rows("di [ms],apd [ms]\n9,100\n8,200\n")), "apd.csv:3: column 1 must rise");
    CHECK_HOLDS(errors_of(cable, with_rows("bcl [ms],apd [ms]\n8,100\n9,200\n")), "there is no column \"di\"");
}

TEST_CASE("The user's keys are merged into the built-in heart, and null removes one") {
    const Outcome whole = outcome_of(built_in);
    CHECK_FALSE(whole.findings.curves.contains("ecg.II"));
    const Outcome slow = outcome_of(built_in, {"model.conduction.paths.av_node.delay=95 ms"});
    CHECK(slow.result("pr_interval") - whole.result("pr_interval") == Approx(0.03).margin(1e-7));
    CHECK(outcome_of(built_in, {"model.conduction.paths.av_node=null"}).result("beats.ventricles") == 0);
    CHECK_HOLDS(errors_of(built_in, {"model.conduction.paths={av_nod: null}"}), "did you mean \"av_node\"");
    CHECK_HOLDS(
        warnings_of(built_in, {"model.tissues.scar={}", "model.geometry.shapes.s={where: = z < -0.075, tissue: scar}"}),
        "scar does not conduct, so it counts as outside");
    CHECK(errors_of(built_in, {"model.fibres={type: formula}"}).empty());
    CHECK_HOLDS(errors_of(built_in, {"model.conduction.paths.av=null"}), "no such key to remove");
    CHECK_HOLDS(errors_of(cable, {"model.wall=null"}), "no such key to remove");
}

} // namespace lockstep::test
