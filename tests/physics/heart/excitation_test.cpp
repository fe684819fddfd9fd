#include "physics/heart/method/arrival.hpp"
#include "physics/heart/setup/jobs/voxels.hpp"
#include "tests/physics/heart/scenarios.hpp"

#include <random>

namespace lockstep::test {
namespace {

using heart::Point;

/// The pixels of a cube of 1 mm voxels.
template <class Visit>
void visit_cube(int side, const Visit& visit) {
    for (int pixel = 0; pixel < side * side * side; ++pixel) {
        visit(pixel, heart::place_in({side, side, side}, pixel).as<double>());
    }
}

void check_same_on_both(const Overrides& changes) {
    const Outcome on_cpu = outcome_of(cable, changes, {Backend::cpu, 4});
    const Outcome on_gpu = outcome_of(cable, changes, {Backend::cuda});
    for (const char* name : {"last_activation_time", "apd", "count", "fibre"}) {
        CHECK(largest_difference(on_cpu.field(name), on_gpu.field(name)) == 0);
    }
    CHECK(on_cpu.curve("active_fraction").values == on_gpu.curve("active_fraction").values);
}

} // namespace

TEST_CASE("A plane front arrives exactly, whatever its direction and the fibre's") {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp)
    const auto any_direction = [&] {
        std::normal_distribution<double> normal;
        return direction_of(Point{normal(random), normal(random), normal(random)});
    };
    const auto fans = heart::Fans<double>::of({{3, 3, 3}, {}, 1});
    double worst = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const heart::Metric<double> metric{any_direction(), 1.0 / 9 - 1};
        const Point ray = any_direction();
        const Point slowness = 1 / std::sqrt(dot(ray, metric.times(ray))) * metric.times(ray);
        std::array<double, heart::neighbours> times{};
        for (int neighbour = 0; neighbour < heart::neighbours; ++neighbour) {
            times[neighbour] = 5 + dot(slowness, heart::step_to(neighbour).as<double>());
        }
        const heart::NeighbourTimes<1> known{times.data()};
        const double time = heart::Arrival(fans, known, metric, 1.0).time([&](int) { return slowness; });
        CHECK(time > 5 - 1e-12);
        worst = std::max(worst, time - 5);
    }
    CHECK(worst < 0.02); // the two fans that are tried may miss the best triangle
}

TEST_CASE("A front from a point is within 4 % of the ellipsoid at 20 voxels, in both precisions") {
    const std::string precision = GENERATE("precision=single", "precision=double");
    const auto times =
        outcome_of(cable, {precision, "model.geometry.size=[24 mm, 24 mm, 24 mm]", "model.probes={}", "time.end=300 ms",
                           "model.tissues.muscle.cross_speed== 0.5 / 3", "model.fibres.direction=[1, -2, 0.7]"})
            .field("activation_time");
    const heart::Metric<double> metric{direction_of(Point{1, -2, 0.7}), 1.0 / 9 - 1};
    double worst = 0;
    visit_cube(24, [&](int pixel, Point way) {
        const double exact = 6e-3 * std::sqrt(dot(way, metric.times(way)));
        worst = norm(way) >= 20 ? std::max(worst, std::abs(times[pixel] / exact - 1)) : worst;
    });
    CHECK(worst < 0.04);
}

TEST_CASE("A wave passes neither a diagonal scar one voxel thick, nor into the other chamber") {
    const std::string divide =
        GENERATE("{where: = abs(x + y - 0.02) < 1e-4, tissue: scar}", "{where: = x + y > 0.0199, tissue: atrium}");
    const Outcome outcome = outcome_of(cable, {as_sheet, "time.end=500 ms", "model.regions.r=" + divide,
                                               "model.tissues.atrium={speed: 1 m/s, apd: 100 ms, chamber: atria}"});
    CHECK(outcome.result("activations") == 19.0 * 20 / 2);
    CHECK(outcome.result("probes.right.count") == 0);
}

TEST_CASE("Pulses in one step all act, and the earliest sets a voxel's time") {
    const Outcome outcome =
        outcome_of(cable, {"model.stimuli.left.start=0.7 ms",
                           "model.stimuli.again={site: {type: point, at: [0, 0, 0]}, start: 0.2 ms}",
                           "model.stimuli.right={site: {type: point, at: [40 mm, 0, 0]}, start: 0.5 ms}"});
    CHECK(outcome.result("tissues.muscle.first_activation") == 0.2e-3);
    CHECK(outcome.result("probes.right.activation_time") == Approx(0.5e-3));
    CHECK(outcome.result("probes.middle.activation_time") == Approx(38.5e-3));
    CHECK(outcome.result("activations") == 40);
}

TEST_CASE("A front dies at a block, and blocks that overlap each keep their time") {
    const auto reaches_end = [](const std::string& start) {
        return outcome_of(cable, {"time.end=500 ms", "model.stimuli.left.start=" + start,
                                  "model.blocks.early={site: {where: = abs(x - 0.011) < 0.001}, until: 50 ms}",
                                  "model.blocks.late={site: {where: = abs(x - 0.012) < 0.001}, from: 200 ms}"})
            .result("probes.right.count");
    };
    CHECK(reaches_end("31 ms") == 0); // the voxel before the block fires at 49 ms
    CHECK(reaches_end("33 ms") == 1);
    CHECK(reaches_end("181 ms") == 0);
}

TEST_CASE("A pacemaker is reset by any firing, and misses a cycle in which it is refractory") {
    const auto firings = [](const std::string& cycle) {
        return outcome_of(
                   cable,
                   {"time.end=700 ms", "model.regions.node={type: point, at: [40 mm, 0, 0], tissue: node}",
                    "model.tissues.node={speed: 0.5 m/s, apd: 100 ms, automaticity: {first: 90 ms, cycle_length: " +
                        cycle + "}}"})
            .curve("probes.right.apd")
            .abscissae;
    };
    CHECK(largest_difference(firings("300 ms"), {0.078, 0.378, 0.678}) < 1e-12);
    CHECK(largest_difference(firings("110 ms"), {0.078, 0.298, 0.518}) < 1e-12);
}

TEST_CASE("A path passes the origin on, so that a loop through it is re-entry") {
    const auto with_path = [](const std::string& keys) {
        return outcome_of(cable,
                          {"time.end=1 s", "model.conduction={nodes: {a: {at: [0, 0, 0]}, b: {at: [40 mm, 0, 0]}}, "
                                           "paths: {back: {from: b, to: a, delay: 90 ms, " +
                                               keys + "}}}"});
    };
    const Outcome one_way = with_path("retrograde: false");
    CHECK(one_way.result("reentry.sustained") == 1);
    CHECK(one_way.result("reentry.onset") == Approx(0.168));
    CHECK(one_way.result("reentry.cycle_length") == Approx(0.168));
    CHECK(one_way.result("rr_interval") == Approx(0.168));

    const Outcome blocking = with_path("retrograde: false, refractory: 100 ms");
    CHECK(blocking.result("reentry.detected") == 1);
    CHECK(blocking.result("reentry.sustained") == 0);
    CHECK(blocking.result("paths.back.blocked") == 1);
    CHECK(std::get<std::vector<std::int32_t>>(blocking.tables.at("paths.back")[2]) == std::vector{0, 1});

    const Outcome paced =
        outcome_of(cable, {"time.end=1 s", "model.stimuli.left.extra=[600 ms]",
                           "model.conduction={nodes: {a: {at: [0, 0, 0]}, b: {at: [40 mm, 0, 0]}}, "
                           "paths: {back: {from: b, to: a, delay: 90 ms, retrograde: false, refractory: 2 s}}}"});
    CHECK_HOLDS(paced.summary.warnings.at(0), "later waves of another origin");

    const Outcome both_ways = with_path("retrograde: true"); // the two waves meet in it
    CHECK(both_ways.result("reentry.detected") == 0);
    CHECK(both_ways.result("paths.back.conducted") == 1);
    CHECK(both_ways.result("paths.back.blocked") == 0);
    CHECK(with_path("blocked: true").tables.at("paths.back")[0] == Values(std::vector<double>()));
}

TEST_CASE("The series and the state follow the action potential, whatever the interval of the samples") {
    const std::string every = GENERATE("0.01 ms", "1 ms", "35 ms");
    const Outcome outcome =
        outcome_of(cable, {"time.end=140 ms", "output.series.every=" + every, "output.fields.names=[state]"});
    const Curve& voltage = outcome.curve("probes.middle.voltage");
    std::vector<double> exact;
    std::vector<double> active;
    for (const double time : voltage.abscissae) {
        const double left = std::clamp((0.14 - time) / 0.035, 0.0, 1.0);
        exact.push_back(-0.085 + 0.1 * std::clamp((time - 0.04) / 1e-3, 0.0, 1.0) * left * left * (3 - 2 * left));
        const auto fired_by = [](double moment) { return std::clamp(std::floor(moment / 2e-3 + 1e-6) + 1, 0.0, 40.0); };
        active.push_back((fired_by(time) - fired_by(time - 0.1)) / 40);
    }
    CHECK(voltage.abscissae.back() == Approx(0.14));
    CHECK(largest_difference(voltage.values, exact) < 1e-9);
    CHECK(largest_difference(outcome.curve("active_fraction").values, active) < 1e-12);
    const std::vector<double> state = outcome.field("state");
    CHECK(std::vector{state[10], state[11], state[20], state[21]} == std::vector{0.0, 2.0, 2.0, 1.0});
}

TEST_CASE("A face's solid angle is exact, near and far") {
    CHECK(heart::solid_angle(0.5, 0, 0) == Approx(4 * maths::pi / 6));
    CHECK(heart::solid_angle(-1e-9, 0.2, 0.1) == Approx(-2 * maths::pi));
    CHECK(heart::solid_angle(3e3, 4e3, 0) * 25e6 == Approx(0.6));
}

TEST_CASE("The wall of a sphere has exact distances, and fibres that wind as the rule says") {
    const std::string ball = "{type: sphere, centre: [20.5 mm, 20.5 mm, 20.5 mm], ";
    const Outcome outcome = outcome_of(
        cable, {"model.geometry={type: box, size: [41 mm, 41 mm, 41 mm], spacing: 1 mm, tissue: none, shapes: {wall: " +
                    ball + "radius: 19 mm, tissue: muscle}, cavity: " + ball + "radius: 9 mm, tissue: scar}}}",
                "model.wall={left_cavity: scar, long_axis: [0, 0, 2]}", "model.fibres={type: rule, endo_angle: 80 deg}",
                "model.stimuli={}", "model.probes={}"});
    const std::vector<double> tissue = outcome.field("tissue");
    const std::vector<double> transmural = outcome.field("transmural");
    const std::vector<double> fibre = outcome.field("fibre");
    for (const heart::Indices place : {heart::Indices{32, 20, 20}, {20, 3, 20}, {9, 29, 25}, {20, 20, 5}}) {
        std::array<double, 2> nearest{1e9, 1e9}; // the cavity, and the outside
        visit_cube(41, [&](int pixel, Point other) {
            double& distance = nearest[tissue[pixel] == 2 ? 0 : 1];
            distance = tissue[pixel] == 1 ? distance : std::min(distance, norm(other - place.as<double>()) - 0.5);
        });
        const int pixel = place.x + 41 * (place.y + 41 * place.z);
        CHECK(transmural[pixel] == Approx(nearest[0] / (nearest[0] + nearest[1])));
        const Point normal = direction_of(place.as<double>() - Point{20, 20, 20});
        const Point round = direction_of(cross({0, 0, 1}, normal));
        const double angle = (80 - 140 * transmural[pixel]) * maths::pi / 180;
        const Point found{fibre[3 * pixel], fibre[3 * pixel + 1], fibre[3 * pixel + 2]};
        CHECK(norm(found - (std::cos(angle) * round + std::sin(angle) * cross(normal, round))) < 0.02);
    }
}

TEST_CASE("A site includes its border, a point takes the lowest of equals, and a share is drawn from the seed") {
    const auto scar_of = [](const std::string& site, const std::string& seed = "1") {
        return outcome_of(cable,
                          {as_sheet, "seed=" + seed, "time.steps=1", "model.regions.r={tissue: scar, " + site + "}"});
    };
    CHECK(scar_of("type: box, min: [10.5 mm, 10.5 mm, 0], max: [12.5 mm, 11.5 mm, 1 mm]").result("voxels") == 1600 - 6);
    CHECK(scar_of("type: sphere, centre: [20.5 mm, 20.5 mm, 0.5 mm], radius: 5 mm").result("voxels") == 1600 - 81);
    CHECK(scar_of("type: point, at: [7 mm, 9 mm, 0]").field("tissue")[8 * 40 + 6] == 2);
    CHECK(scar_of("fraction: 0").result("voxels") == 1600);
    CHECK(scar_of("fraction: 0.25").result("voxels") == Approx(1200).margin(4 * std::sqrt(300)));
    CHECK(scar_of("fraction: 0.25").field("tissue") != scar_of("fraction: 0.25", "2").field("tissue"));
}

TEST_CASE("The back ends give the same bits for a wide front, and when all voxels are hit at once", "[gpu]") {
    if (has_gpu()) {
        check_same_on_both({"model.geometry.size=[8 mm, 200 mm, 200 mm]", "model.probes={}", "time.end=200 ms",
                            "model.tissues.muscle.cross_speed=0.2 m/s", "model.fibres.direction=[1, = 20 * y, = 9 * z]",
                            "model.stimuli.left={site: {where: = x < 0.001, fraction: 0.1}, extra: [130 ms]}"});
        check_same_on_both({"model.geometry.size=[130 mm, 130 mm, 130 mm]", "time.steps=3",
                            "model.stimuli.left.site={fraction: 0.9}"});
    }
}

} // namespace lockstep::test
