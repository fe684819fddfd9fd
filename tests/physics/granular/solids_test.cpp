// The finite elements, their loads and their contacts, where no scenario covers them.
#include "physics/granular/method/wall.hpp"
#include "physics/granular/setup/element_at_rest.hpp"
#include "tests/physics/granular/same_runs.hpp"

#include <fmt/core.h>

namespace lockstep::test {
namespace {

using granular::Eight;
using granular::Elasticity;
using granular::ElementAtRest;
using granular::Point;

/// A cube of 20 mm and 8 g.
const std::string cube = R"(
physics: granular
time: {end: 50 ms}
model:
  materials:
    rubber: {youngs_modulus: 1 MPa, poisson_ratio: 0.3, density: 1000 kg/m^3}
    bead: {youngs_modulus: 10 MPa, poisson_ratio: 0.3, density: 2500 kg/m^3}
  contacts:
    every: {between: all, restitution: 0.5, friction: 0.5, rolling_friction: 0.1}
  solids:
    cube: {type: block, material: rubber, x: [0, 20 mm], y: [0, 20 mm], z: [0, 20 mm], divisions: [2, 2, 2]}
output: {fields: {every: 1 s}, series: {every: 10 ms}}
)";

const std::string floor_plane = "model.walls.floor={type: plane, point: [0, 0, 0], normal: [0, 0, 1], material: bead}";
const std::string weightless = "model.gravity=[0, 0, 0]";
const std::string clamped = "model.solids.cube.supports.base={set: z_min}";
const std::string damped = "model.solids.cube.damping=2000 1/s";
constexpr double weight = 9.81 * 8e-3;

std::string ball_at(const std::string& place, const std::string& more = "") {
    return fmt::format("model.grains.ball={{type: single, material: bead, diameter: 6 mm, at: [{}], {}}}", place, more);
}

Eight<double> box_corners(const Point& sides) {
    Eight<double> corners;
    for (int corner = 0; corner < 8; ++corner) {
        corners[corner] = Box{-0.5 * sides, 0.5 * sides}.corner(corner);
    }
    return corners;
}

/// With no symmetry.
Eight<double> disturbed(Eight<double> corners, double size, int seed) {
    for (int number = 0; number < 24; ++number) {
        corners[number / 3][number % 3] += size * std::sin(seed + number * number);
    }
    return corners;
}

struct Element {
    ElementAtRest::Constants constants;

    [[nodiscard]] double energy(Eight<double> displacements) const {
        const granular::Hexahedron<double> element{constants.data()};
        return element.energy(element.deformed_by(displacements));
    }

    [[nodiscard]] Eight<double> forces(Eight<double> displacements) const {
        const granular::Hexahedron<double> element{constants.data()};
        return element.forces(element.deformed_by(displacements));
    }
};

const Elasticity rubber = Elasticity::of(1, 0.45);

void check_grain_stays_held(const Request& request) {
    const Overrides changes{
        clamped,
        "model.solids.cube.damping=200 1/s",
        "model.gravity=[0.7 m/s^2, 0, -9.81 m/s^2]",
        ball_at("10 mm, 10 mm, 22.99 mm"),
        "time.end=0.4 s",
        std::string("model.grains.passer={type: single, material: bead, diameter: 6 mm, at: [0, 0, 1 m], "
                    "velocity: [5 m/s, 0, 0], fixed: true}")}; // it calls for searches
    const Outcome outcome = outcome_of(cube, changes, request);
    const std::vector<double>& path = outcome.curve("grains.ball.position.x").values;
    CHECK(outcome.summary.timing.speeds.at("stages.run.list_builds") > 1000);
    CHECK(std::abs(path.back() - path.at(path.size() / 2)) < 1e-8);
    CHECK(outcome.result("solids.cube.contact_force.z") ==
          Approx(-9.81 * outcome.result("grains.ball.mass")).epsilon(1e-3));
}

/// A cube with all that can act on it, among grains.
const Overrides crowded{floor_plane,
                        "time.end=20 ms",
                        "model.domain={x: [-10 mm, 40 mm], y: [-10 mm, 40 mm], periodic: [x, y]}",
                        "model.solids.cube.velocity=[0.5 m/s, 0, -0.1 m/s]",
                        "model.solids.cube.pressures.top={set: z_max, value: = 1e5 * t}",
                        "model.solids.cube.supports.side={set: y_min, fix: [y], velocity: [0, = t, 0]}",
                        std::string("model.grains.bed={type: fill, material: bead, diameter: 4 mm, solid_fraction: "
                                    "0.3, velocity: [0, 0, -0.3 m/s], "
                                    "region: {type: box, x: [-10 mm, 40 mm], y: [-10 mm, 40 mm], z: [0, 30 mm]}}")};

} // namespace

TEST_CASE("An element's forces are the gradient of its energy, which no rotation changes") {
    const Eight<double> corners = disturbed(box_corners({2, 1, 1.5}), 0.15, 1);
    const Element element{ElementAtRest(corners).constants(rubber)};
    const Eight<double> displacements = disturbed({}, 0.2, 2);
    const Eight<double> forces = element.forces(displacements);
    Eight<double> turned;
    for (int number = 0; number < 24; ++number) {
        const int corner = number / 3;
        Eight<double> more = displacements;
        Eight<double> less = displacements;
        more[corner][number % 3] += 1e-6;
        less[corner][number % 3] -= 1e-6;
        CHECK(forces[corner][number % 3] == Approx((element.energy(less) - element.energy(more)) / 2e-6).margin(1e-8));
        turned[corner] = granular::Rotation::by({1, 2, 0.5})(corners[corner] + displacements[corner]) - corners[corner];
    }
    CHECK(element.energy(turned) == Approx(element.energy(displacements)).epsilon(1e-12));
}

TEST_CASE("One element through the thickness bends as a beam does, and a skewed one takes a uniform strain exactly") {
    const Eight<double> slab = box_corners({10, 3, 1});
    const Eight<double> skewed = disturbed(box_corners({2, 1, 1.5}), 0.15, 1);
    constexpr double little = 1e-7;
    Eight<double> bent;
    Eight<double> stretched;
    for (int corner = 0; corner < 8; ++corner) {
        const auto [x, y, z] = slab[corner];
        bent[corner] = little * Point{x * z, -0.45 * y * z, 0};
        stretched[corner] = little * granular::product({1, -0.45, -0.45}, skewed[corner]);
    }
    CHECK(Element{ElementAtRest(slab).constants(rubber)}.energy(bent) == Approx(10 * 0.25 * little * little / 2));
    const Element element{ElementAtRest(skewed).constants(rubber)};
    CHECK(element.energy(stretched) == Approx(element.constants[granular::constant::volume] * little * little / 2));
}

TEST_CASE("The highest frequency of a cube is that of its change of volume, and of a thin plate that across it") {
    CHECK(ElementAtRest(box_corners({2, 2, 2})).highest_frequency(rubber, 4) ==
          Approx(std::sqrt(3 * rubber.bulk_modulus / 4)));
    const double speed = std::sqrt(rubber.bulk_modulus + 4 * rubber.shear_modulus / 3);
    CHECK(ElementAtRest(box_corners({500, 700, 1})).highest_frequency(rubber, 1) == Approx(2 * speed).epsilon(1e-4));
}

TEST_CASE("A steel block that falls far in single precision stays free of strain") {
    const Outcome outcome = outcome_of(cube, {"model.materials.rubber.youngs_modulus=200 GPa", "time.end=2 ms",
                                              "model.solids.cube.velocity=[300 m/s, 0, 0]"});
    CHECK(outcome.result("solids.cube.position.z") == Approx(0.01 - 9.81 * 2e-6).epsilon(1e-9));
    CHECK(outcome.result("solids.cube.strain_energy") == 0);
}

TEST_CASE("Pressure follows the faces, and the fields show Cauchy's stress") {
    Overrides changes{weightless, damped};
    for (const char* side : {"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"}) {
        changes.push_back(
            fmt::format("model.solids.cube.pressures.{0}={{set: {0}, value: '= 2e5 * min(1, 100 * t)'}}", side));
    }
    const Outcome outcome = outcome_of(cube, changes);
    const double volume = 1 - 2e5 / Elasticity::of(1e6, 0.3).bulk_modulus;
    CHECK(outcome.result("solids.cube.sets.x_max.displacement.x") ==
          Approx(0.01 * (std::cbrt(volume) - 1)).epsilon(1e-4));
    CHECK(outcome.field("solid_stress").at(4) == Approx(-2e5).epsilon(1e-4));
    CHECK(outcome.field("von_mises").at(7) < 20);

    const Outcome pushed =
        outcome_of(cube, {weightless, damped, changes.at(7), "model.solids.cube.supports.base={set: z_min, fix: [z]}"});
    const double side = 0.02 + 2 * pushed.result("solids.cube.sets.x_max.displacement.x");
    CHECK(pushed.result("solids.cube.supports.base.force.z") == Approx(2e5 * side * side).epsilon(1e-4));
    CHECK(pushed.field("von_mises").at(0) == Approx(2e5).epsilon(1e-4));
}

TEST_CASE("A block on a plane sticks, slides by Coulomb's law, rides a belt and bears a free lid") {
    const auto on_floor = [](Overrides changes) {
        changes.insert(changes.begin(), {floor_plane, "time.end=0.2 s", "model.solids.cube.z=[0, 5 mm]",
                                         "model.solids.cube.divisions=[2, 2, 1]"});
        return outcome_of(cube, changes);
    };
    CHECK(std::abs(on_floor({"model.gravity=[3 m/s^2, 0, -9.81 m/s^2]"}).result("solids.cube.position.x") - 0.01) <
          1e-6);
    const Outcome sliding = on_floor({"model.gravity=[7 m/s^2, 0, -9.81 m/s^2]"});
    CHECK(sliding.result("solids.cube.velocity.x") +
              0.5 * sliding.result("solids.cube.velocity.z") == // it hops a little
          Approx(0.2 * (7 - 0.5 * 9.81)).epsilon(2e-3));
    CHECK(on_floor({"model.walls.floor.surface_velocity=[0, 0.3 m/s, 0]"}).result("solids.cube.velocity.y") ==
          Approx(0.3).epsilon(1e-3));
    const Outcome pressed = on_floor({damped, "model.walls.lid={type: plane, point: [0, 0, 5 mm], normal: [0, 0, -1], "
                                              "material: bead, free: [z], mass: 10 g}"});
    CHECK(pressed.result("walls.floor.force.z") == Approx(-9.81 * 12e-3).epsilon(1e-3));
    CHECK(pressed.result("walls.lid.force.z") == Approx(9.81 * 10e-3).epsilon(1e-3));
}

TEST_CASE("A dead bounce on a plane shortens the step, and gains no energy") {
    const Outcome outcome = outcome_of(cube, {floor_plane, weightless, "model.contacts.every.restitution=0.01",
                                              "model.solids.cube.velocity=[0.3 m/s, 0, -1 m/s]"});
    CHECK(outcome.result("stages.run.step") < 0.7 * outcome.result("solids.cube.stable_step"));
    CHECK(outcome.result("solids.cube.velocity.z") > 0);
    CHECK(outcome.result("solids.cube.kinetic_energy") + outcome.result("solids.cube.strain_energy") < 4e-3);
}

TEST_CASE("A grain stays held on a solid through searches, on a corner of eight triangles") {
    check_grain_stays_held({Backend::cpu, 1});
}

TEST_CASE("A solid rests on a fixed grain") {
    const Outcome outcome = outcome_of(
        cube, {ball_at("10 mm, 10 mm, -3 mm", "fixed: true"), "model.solids.cube.damping=300 1/s", "time.end=0.1 s"});
    CHECK(outcome.result("grains.ball.force.z") == Approx(-weight).epsilon(1e-3));
    CHECK(outcome.field("contact_force").at(3 * 4 + 2) == Approx(weight).epsilon(1e-3));
}

TEST_CASE("What a grain and a solid lose in an impact is what their contact and the damping take") {
    const Outcome outcome = outcome_of(
        cube, {weightless, clamped, "model.solids.cube.damping=300 1/s", "time={end: 2 ms, step: 1 us}",
               "output.series.every=1 steps",
               ball_at("6 mm, 12 mm, 23.01 mm", "velocity: [0.3 m/s, 0.1 m/s, -0.3 m/s], spin: [50 rad/s, 0, 0]")});
    const auto at = [&](const char* name, std::size_t sample) { return outcome.curve(name).values.at(sample); };
    double lost = 0;
    for (std::size_t sample = 0; sample < 2000; ++sample) {
        const double held = at("kinetic_energy", sample) + at("contact_energy", sample) +
                            at("solids.cube.kinetic_energy", sample) + at("solids.cube.strain_energy", sample);
        REQUIRE(held + lost == Approx(at("kinetic_energy", 0)).epsilon(5e-3));
        lost += 1e-6 * (at("contact_loss", sample) + at("solids.cube.damping_loss", sample));
    }
    CHECK(lost > 0.4 * at("kinetic_energy", 0));
}

TEST_CASE("A fill keeps out of a solid, and neither frames nor threads change the run") {
    const Outcome outcome = outcome_of(cube, crowded);
    const std::vector<double> centres = outcome.field("position", 0);
    CHECK(outcome.curve("max_overlap").values.at(0) == 0);
    for (std::size_t first = 0; first < centres.size(); first += 3) {
        REQUIRE_FALSE(Box{{}, {0.02, 0.02, 0.02}}.holds({centres[first], centres[first + 1], centres[first + 2]}));
    }
    Overrides changes = crowded;
    changes.emplace_back("output.fields={every: 7 steps, names: [stress, contact_force, force]}");
    check_same(outcome, outcome_of(cube, changes, {Backend::cpu, 3}));
}

TEST_CASE("A stage lowers a solid or a wall until the gap to the nearest grain is left") {
    const auto lowered = [](const std::string& place, const std::string& name) {
        return Overrides{weightless, ball_at(place), "time.end=1 ms", "model.stages.run.lower={" + name + ": 2 mm}",
                         "model.walls.lid={type: plane, point: [0, 0, 1 m], normal: [0, 0, -1], material: bead}"};
    };
    CHECK(outcome_of(cube, lowered("5 mm, 3 mm, -0.1 m", "cube")).result("solids.cube.position.z") == Approx(-0.085));
    CHECK(outcome_of(cube, lowered("23 mm, 3 mm, -0.1 m", "cube")).result("solids.cube.position.z") == Approx(-0.086));
    CHECK(outcome_of(cube, lowered("5 mm, 3 mm, 0.1 m", "lid")).result("walls.lid.position.z") == Approx(0.105));
    CHECK_HOLDS(failure_of(cube, lowered("26 mm, 3 mm, -0.1 m", "cube")), "no grain lies below it");
}

TEST_CASE("A wheel's rig bears its weight, and its damping brakes no rigid motion") {
    const std::string tire =
        "model.solids={tire: {type: tire, centre: [0, 0, 1 m], radius: 100 mm, width: 60 mm, rim_radius: 60 mm, "
        "thickness: "
        "8 mm, shoulder_radius: 18 mm, divisions: {around: 16, side: 1, shoulder: 1, tread: 2, layers: 2}, material: "
        "rubber, damping: 500 1/s, wheel: {mass: 1 kg, load: 2 N, speed: 0.1 m/s, slip: 0.5}}}";
    const Outcome falling = outcome_of(cube, {tire, "time.end=0.1 s"});
    const double mass = 1 + falling.result("solids.tire.mass");
    CHECK(falling.result("solids.tire.velocity.z") == Approx(-0.2 / mass).epsilon(1e-3));
    CHECK(falling.result("solids.tire.velocity.x") == Approx(0.1).epsilon(1e-4));
    CHECK(falling.result("solids.tire.sets.crown.displacement.x") == Approx(-0.1 * std::sin(0.2)).epsilon(1e-2));
    const Outcome braked = outcome_of(cube, {tire, "time.end=0.1 s", "model.solids.tire.wheel.damper=200 N s/m"});
    CHECK(braked.result("solids.tire.velocity.z") == Approx(-0.01).epsilon(1e-3));
    CHECK_HOLDS(failure_of(cube, {tire, "model.solids.tire.wheel.slip== 100 * t"}), "slip must stay below 1");
}

TEST_CASE("A solid falls exactly from the stage that adds it, and keeps its last values when it is removed") {
    const Outcome outcome = outcome_of(cube, {"model.stages={wait: {duration: 10 ms}, fall: {duration: 7 ms, add: "
                                              "[cube]}, on: {duration: 13 ms}, gone: {remove: [cube]}}"});
    CHECK(std::isnan(outcome.curve("solids.cube.position.z").values.at(0)));
    CHECK(outcome.result("solids.cube.position.z") == Approx(0.01 - 9.81 * 2e-4).epsilon(1e-9));
    CHECK(outcome.result("momentum.z") == 0);
    CHECK(outcome.field("elements").empty());
}

TEST_CASE("An element that turns inside out stops the run, and is named") {
    CHECK_HOLDS(failure_of(cube, {"model.solids.cube.supports.top={set: z_max, velocity: [0, 0, -500 m/s]}"}),
                "element 4 of cube, which started at [0, 0, 0.01] m, has turned inside out");
}

TEST_CASE("On the GPU a grain stays held on a solid, and double precision gives the CPU's bits", "[gpu]") {
    if (has_gpu()) {
        check_grain_stays_held({Backend::cuda});
        Overrides changes = crowded;
        changes.emplace_back("precision=double");
        check_same(outcome_of(cube, changes), outcome_of(cube, changes, {Backend::cuda}));
    }
}

} // namespace lockstep::test
