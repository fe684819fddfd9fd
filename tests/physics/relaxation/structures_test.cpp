// What the scenarios do not cover of the method. The checks of the input and the files are in tests/cli.
#include "engine/compute/failure.hpp"
#include "physics/relaxation/method/fabric.hpp"
#include "tests/support/support.hpp"

#include <fmt/core.h>
#include <random>

namespace lockstep::test {
namespace {

using relaxation::Fabric;
using relaxation::Stress;
using relaxation::Wrinkling;

constexpr const char* cushion = R"(
physics: relaxation
model:
  meshes:
    cushion: {type: disc, radius: 2 m, rings: 6, layers: 2}
  nodes:
    top: {near: [0, 0, 0]}
  materials:
    foil: {type: isotropic, youngs_modulus: 900 MPa, poisson_ratio: 0.3, thickness: 0.25 mm, mass_per_area: 0.4 kg/m^2}
  membranes:
    foil: {set: cushion, material: foil}
  supports:
    frame: {set: cushion.boundary}
  chambers:
    air: {set: cushion}
  loads:
    gust: {type: pressure, set: cushion.upper, value: -300 Pa}
  stages:
    inflate: {type: analysis, chambers: {air: {type: pressure, pressure: 250 Pa}}}
    gust: {type: analysis, chambers: {air: {type: sealed}}, loads: {gust: 1}}
)";

constexpr const char* sheet = R"(
physics: relaxation
model:
  meshes:
    sheet: {type: grid, corners: [[0, 0, 0], [4 m, 0, 3 m], [4 m, 2 m, 3 m], [0, 2 m, 0]], divisions: [8, 4]}
  materials:
    cloth: {type: isotropic, youngs_modulus: 500 MPa, poisson_ratio: 0.3, thickness: 1 mm, mass_per_area: 2 kg/m^2}
    wire: {type: line, axial_stiffness: 1 MN}
  membranes:
    cloth: {set: sheet, material: cloth, prestress: 1 kN/m}
  supports:
    rim: {set: sheet.boundary}
  loads:
    load: {type: snow, set: sheet, value: 1 kPa}
  stages:
    loaded: {type: analysis, loads: {load: 1}}
)";

constexpr const char* bar = R"(
physics: relaxation
model:
  nodes:
    foot: {at: [1 m, 2 m, 0]}
    head: {at: [1 m, 2 m, 3 m]}
  materials:
    steel: {type: line, axial_stiffness: 1 MN}
  struts:
    post: {between: [[foot, head]], material: steel}
  supports:
    floor: {set: foot, fix: z}
    guide: {set: [foot, head], fix: xy}
    again: {set: foot}
  loads:
    push: {type: point, set: head, force: [200 N, 0, -1 kN]}
  stages:
    loaded: {type: analysis, loads: {push: 1}}
)";

auto near(double value, double share = 1e-5) {
    return Approx(value).epsilon(share);
}

/// A cone of triangles round one node, with a cable along each of its ribs.
std::string hub(const Scratch& scratch, int ribs) {
    std::string text = "v 0 0 0\n";
    for (int rib = 0; rib < ribs; ++rib) {
        text += fmt::format("v {} {} 0\n", std::cos(2 * maths::pi * rib / ribs), std::sin(2 * maths::pi * rib / ribs));
    }
    for (int rib = 0; rib < ribs; ++rib) {
        text += fmt::format("f 1 {} {}\nl 1 {}\n", rib + 2, (rib + 1) % ribs + 2, rib + 2);
    }
    return fmt::format(R"(
physics: relaxation
model:
  meshes: {{wheel: {{file: '{}', unit: m}}}}
  nodes: {{hub: {{at: [0, 0, 0]}}}}
  materials:
    foil: {{type: isotropic, youngs_modulus: 1 GPa, poisson_ratio: 0.3, thickness: 1 mm}}
    wire: {{type: line, axial_stiffness: 1 MN}}
  membranes: {{foil: {{set: wheel, material: foil, prestress: 1 kN/m}}}}
  cables: {{ribs: {{set: wheel, material: wire, force_density: 2 N/m}}}}
  supports: {{rim: {{set: wheel.boundary}}}}
  loads: {{lamp: {{type: point, set: hub, force: [0, 0, -100 N]}}}}
  stages: {{shape: {{type: form_finding, loads: {{lamp: 1}}}}}}
  solver: {{tolerance: 1e-10}}
)",
                       scratch.write("hub.obj", text));
}

struct Weave {
    double warp;
    double weft;
    double shear;
    double poisson_ratio;

    /// Twice the complementary energy, as a product of two stresses.
    [[nodiscard]] double energy(const Stress& a, const Stress& b) const {
        return (a.warp * b.warp - poisson_ratio * (a.warp * b.weft + a.weft * b.warp)) / warp + a.weft * b.weft / weft +
               a.shear * b.shear / shear;
    }

    /// The nearest pull in one direction, by trying them all.
    [[nodiscard]] Stress nearest_pull(const Stress& stress) const {
        Stress nearest;
        double best = 0;
        for (int step = 0; step < 4000; ++step) {
            const double cosine = std::cos(maths::pi * step / 4000);
            const double sine = std::sin(maths::pi * step / 4000);
            const Stress unit{cosine * cosine, sine * sine, cosine * sine};
            const double size = std::max(0.0, energy(unit, stress) / energy(unit, unit));
            if (size * energy(unit, stress) > best) {
                best = size * energy(unit, stress);
                nearest = {size * unit.warp, size * unit.weft, size * unit.shear};
            }
        }
        return nearest;
    }
};

} // namespace

TEST_CASE("Wrinkling gives the nearest stress without compression, also in a very uneven weave") {
    const Weave weave =
        GENERATE(Weave{1, 1, 1 / 2.8, 0.4}, Weave{8, 4, 0.4, 0.35}, Weave{20, 2, 0.02, 2.5}, Weave{1, 3, 5, -0.2});
    const Fabric fabric = Fabric::of(weave.warp, weave.weft, weave.shear, weave.poisson_ratio,
                                     weave.warp == weave.weft ? Wrinkling::isotropic : Wrinkling::orthotropic);
    std::mt19937 random(1);
    std::normal_distribution<double> strain;
    for (int trial = 0; trial < 150; ++trial) {
        const Stress taut = taut_stress(fabric, {}, {strain(random), strain(random), strain(random)});
        const Stress expected = has_compression(taut) ? weave.nearest_pull(taut) : taut;
        const Stress stress = carried(fabric, taut);
        const Stress miss{stress.warp - expected.warp, stress.weft - expected.weft, stress.shear - expected.shear};
        CHECK(std::sqrt(weave.energy(miss, miss)) <= 0.02 * std::sqrt(weave.energy(taut, taut)));
        CHECK(stress.warp * stress.weft - stress.shear * stress.shear >=
              -1e-6 * maths::square(stress.warp + stress.weft));
    }
}

TEST_CASE("Without wrinkling a sheared sheet carries compression, as Hooke's law has it") {
    const Overrides sheared{"model.meshes.sheet={type: grid, size: [1 m, 1 m], divisions: [2, 2]}",
                            "model.membranes.cloth.prestress=0",
                            "model.loads.load={type: move, set: sheet.boundary, by: [= 1e-6 * y, 0, 0]}"};
    CHECK(outcome_of(sheet, sheared).result("membranes.cloth.max_stress") == near(5e5 * 1e-6 / 2, 1e-4));
    Overrides stiff = sheared;
    stiff.emplace_back("model.membranes.cloth.wrinkling=false");
    const Outcome outcome = outcome_of(sheet, stiff);
    CHECK(outcome.result("membranes.cloth.min_stress") == near(-5e5 / 2.6 * 1e-6, 1e-4));
    CHECK(outcome.result("membranes.cloth.wrinkled_fraction") == 0);
    CHECK(std::abs(outcome.field("principal_direction")[0]) == near(std::sqrt(0.5), 1e-4));
}

TEST_CASE("Snow counts the plan area, weight the true area, and a formula the centre of each face") {
    const Outcome snow = outcome_of(sheet);
    CHECK(snow.result("load.z") == near(-8000));
    CHECK(snow.result("reaction.z") == near(8000));
    CHECK(outcome_of(sheet, {"model.loads.load={type: self_weight}"}).result("load.z") == near(-10 * 2 * 9.81));
    CHECK(outcome_of(sheet, {"model.loads.load.value== 100 * x"}).result("load.z") == near(-8 * 200));
    const Outcome wind = outcome_of(sheet, {"model.loads.load.type=pressure"});
    CHECK(wind.result("load.x") == near(-6000));
    CHECK(wind.result("reaction.z") == near(-8000));
}

TEST_CASE("Faces that are no membrane pass their load on to a net") {
    const Outcome outcome =
        outcome_of(sheet, {"model.membranes=null", "model.cables.net={set: sheet.edges, material: wire}"});
    CHECK(outcome.result("reaction.z") == near(8000));
    CHECK_HOLDS(outcome.summary.warnings.at(0), "in no membrane");
}

TEST_CASE("A component that is held twice counts for the first support, and moments are of the deformed shape") {
    const Outcome outcome = outcome_of(bar);
    CHECK(outcome.result("supports.floor.reaction.z") == near(1000));
    CHECK(outcome.result("supports.again.reaction.z") == 0);
    CHECK(outcome.result("supports.floor.moment.x") == near(2000));
    CHECK(outcome.result("supports.guide.moment.y") == near(-200 * 2.997, 1e-7));
    CHECK(outcome.result("supports.guide.moment.z") == near(400));
}

TEST_CASE("A strut's tension may be a push, and a line's stiffness is by its unstressed length") {
    const Outcome outcome = outcome_of(bar, {"model.struts.post.tension=-250 kN"});
    CHECK(outcome.result("struts.post.unstressed_length") == near(4));
    CHECK(outcome.result("struts.post.length") == near(4 * 0.999));
}

TEST_CASE("Survey coordinates give the same answer") {
    const Outcome home = outcome_of(cushion);
    const Outcome away = outcome_of(cushion, {"model.meshes.cushion.origin=[4500 km, 5400 km, 300 m]",
                                              "model.nodes.top.near=[4500 km, 5400 km, 300 m]"});
    CHECK(away.result("nodes.top.displacement.z") == near(home.result("nodes.top.displacement.z")));
    CHECK(away.result("nodes.top.position.x") == Approx(4.5e6).margin(1e-6).epsilon(0));
    CHECK(away.result("chambers.air.pressure") == near(home.result("chambers.air.pressure")));
    CHECK(away.summary.warnings.empty());
}

TEST_CASE("A sealed chamber keeps its air until a stage gives it a pressure again") {
    const Outcome outcome = outcome_of(
        cushion,
        {"model.stages.calm={type: analysis}", "model.stages.storm={type: analysis, loads: {gust: 3}}",
         "model.stages.vent={type: analysis, increments: 2, chambers: {air: {type: pressure, pressure: 100 Pa}}}",
         "model.stages.branch={type: analysis, from: inflate, loads: {gust: 0.5}}"});
    const auto gas = [&](const std::string& stage) {
        return (101325 + outcome.result(stage + ".chambers.air.pressure")) *
               outcome.result(stage + ".chambers.air.volume");
    };
    CHECK(gas("storm") == near(gas("inflate"), 1e-12));
    CHECK(outcome.result("calm.chambers.air.pressure") == near(250));
    CHECK(outcome.curve("path.vent.chambers.air.pressure").values.at(0) ==
          near((outcome.result("storm.chambers.air.pressure") + 100) / 2, 1e-12));
    CHECK(outcome.result("branch.chambers.air.pressure") == 250);
    CHECK(outcome.result("envelope.max_displacement") == outcome.result("storm.max_displacement"));
}

TEST_CASE("An open chamber is closed by the plane of its rim") {
    const Outcome whole = outcome_of(cushion);
    const Outcome half = outcome_of(cushion, {"model.meshes.cushion.layers=1", "model.loads.gust.set=cushion"});
    CHECK(half.result("inflate.chambers.air.volume") == near(whole.result("inflate.chambers.air.volume") / 2));
    CHECK(half.result("gust.chambers.air.pressure") == near(550, 0.01)); // the air hardly yields
}

TEST_CASE("A stage leaves the one that it starts from as it was") {
    const Overrides start{"model.stages={shape: {type: form_finding, loads: {load: 0.1}}}"};
    const std::string last = "model.stages.last={type: analysis, from: shape, loads: {load: -1}}";
    const Outcome direct = outcome_of(sheet, {start[0], last});
    const Outcome after_others =
        outcome_of(sheet, {start[0], "model.stages.again={type: form_finding, loads: {load: 0.3}}",
                           "model.stages.heavy={type: analysis, loads: {load: 5}}", last});
    CHECK(largest_difference(direct.field("stress"), after_others.field("stress")) == 0);
    CHECK(direct.result("iterations") == after_others.result("iterations"));
}

TEST_CASE("Under pressure, form finding gives a sphere of radius twice the prestress over the pressure") {
    const Outcome outcome = outcome_of(
        cushion, {"model.meshes.cushion.rings=12", "model.membranes.foil.prestress=500 N/m", "model.loads=null",
                  "model.stages={shape: {type: form_finding, updates: 10, chambers: {air: {type: pressure, pressure: "
                  "250 Pa}}}, rest: {type: analysis}}"});
    CHECK(outcome.result("nodes.top.position.z") == near(4 - std::sqrt(12.0), 0.003));
    CHECK(outcome.result("rest.max_displacement") < 1e-6);
    const std::vector<double>& errors = outcome.curve("updates.shape.prestress_error").values;
    CHECK(errors.back() < errors.front() / 10);
}

TEST_CASE("A node may have thousands of elements") {
    const Scratch scratch;
    const int ribs = 3000; // with pi times the prestress, the stiffness of a flat cone
    CHECK(outcome_of(hub(scratch, ribs)).result("nodes.hub.position.z") == near(-100 / (1000 * maths::pi + 2 * ribs)));
}

TEST_CASE("A load that the tolerance hides behind the prestress is warned of") {
    CHECK(outcome_of(sheet).summary.warnings.empty());
    const Summary summary = outcome_of(sheet, {"model.loads.load.value=1 mPa"}).summary;
    CHECK_HOLDS(summary.warnings.at(0), "lower solver.tolerance");
}

TEST_CASE("No shape is a result unless it is in balance") {
    CHECK_HOLDS(failure_of(sheet, {"model.solver.max_iterations=20"}),
                "has not converged after 20 iterations: the worst is node");
    CHECK_HOLDS(failure_of(bar, {"model.supports={side: {set: foot, fix: x}}", "model.solver.max_iterations=5000"}),
                "stage loaded, at a residual of");
    CHECK_HOLDS(failure_of(bar, {"model.loads.push.force=[0, 0, 1e300 N]"}), "NaN or infinite");
    CHECK_HOLDS(failure_of(bar, {"model.materials.steel.axial_stiffness=1e20 N"}), "rounding hides the loads");
    CHECK_HOLDS(failure_of(sheet, {"model.supports.rim.set=sheet.corners",
                                   "model.stages.loaded={type: form_finding, updates: 200}"}),
                "has collapsed");
    CHECK_HOLDS(failure_of(cushion, {"model.stages.inflate.chambers=null"}), "sealed with no air");
}

TEST_CASE("On the GPU a structure has the same bits as on the CPU", "[gpu]") {
    if (!has_gpu()) {
        return;
    }
    const Scratch scratch;
    Overrides many_chambers{"model.stages.gust.chambers.air={type: pressure, pressure: 300 Pa}"};
    for (int index = 0; index < 10; ++index) {
        many_chambers.insert(
            many_chambers.end(),
            {fmt::format("model.meshes.c{0}={{type: disc, radius: 1 m, rings: 4, origin: [0, 0, {0}1 m]}}", index),
             fmt::format("model.membranes.c{0}={{set: c{0}, material: foil}}", index),
             fmt::format("model.supports.c{0}={{set: c{0}.boundary}}", index),
             fmt::format("model.chambers.c{0}={{set: c{0}}}", index),
             fmt::format("model.stages.inflate.chambers.c{0}={{type: pressure, pressure: {0}50 Pa}}", index),
             fmt::format("model.stages.gust.chambers.c{}={{type: sealed}}", index)});
    }
    const std::vector<std::pair<std::string, Overrides>> cases{
        {bar, {}},
        {hub(scratch, 3000), {}},
        {cushion, many_chambers},
        {cushion, {"model.meshes.cushion.rings=110", "model.solver.tolerance=1e-3"}},
        {sheet,
         {"model.meshes.sheet.divisions=[60, 30]", "model.loads.load.value== 3000 * x",
          "model.supports.rim.set=sheet.corners", "model.cables.rim={set: sheet.boundary, material: wire}",
          "model.solver.tolerance=1e-3"}}};
    for (const auto& [yaml, overrides] : cases) {
        const Outcome on_cpu = outcome_of(yaml, overrides, {Backend::cpu, 0});
        const Outcome on_gpu = outcome_of(yaml, overrides, {Backend::cuda});
        CHECK(largest_difference(on_cpu.curve("residual").values, on_gpu.curve("residual").values) == 0);
        CHECK(largest_difference(on_cpu.frames.back().mesh->positions, on_gpu.frames.back().mesh->positions) == 0);
    }
}

} // namespace lockstep::test
