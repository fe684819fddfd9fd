#include "engine/scenario/collections.hpp"
#include "engine/scenario/input_file.hpp"
#include "engine/scenario/yaml.hpp"
#include "tests/support/support.hpp"

#include <sstream>

namespace lockstep::test {
namespace {

struct Paddle {
    double period = 0;
    std::int64_t blades = 0;
    RandomValue jitter;
};

Type<std::vector<Named<Paddle>>> paddle_keys() {
    Keys<Paddle> keys;
    keys.add("period", &Paddle::period, quantity(units::time, positive)).help("Of a stroke.");
    keys.add("blades", &Paddle::blades, count()).otherwise("2");
    keys.add("jitter", &Paddle::jitter, random_value(units::length)).optional();
    return named(keys.section());
}

std::vector<Named<Paddle>> read_paddles(const std::string& yaml, std::string* filled = nullptr) {
    Reading reading(parse_yaml({"beach.yaml", yaml}), {});
    std::vector<Named<Paddle>> paddles;
    paddle_keys().read(reading.document(), paddles, reading);
    reading.throw_if_errors();
    if (filled != nullptr) {
        *filled = to_yaml(reading.document());
    }
    return paddles;
}

std::string errors_in(const std::string& yaml) {
    return refusal([&] { read_paddles(yaml); });
}

/// The mean, standard deviation and least value of many draws.
std::array<double, 3> moments_of(const std::string& jitter) {
    const RandomValue value = read_paddles("a: {period: 1 s, jitter: " + jitter + "}")[0].value.jitter;
    constexpr std::uint32_t draws = 40000;
    std::array<double, 3> sums{0, 0, maths::infinity};
    for (std::uint32_t item = 0; item < draws; ++item) {
        const double drawn = draw(value, {item, 0, 0}, 1);
        sums = {sums[0] + drawn / draws, sums[1] + drawn * drawn / draws, std::min(sums[2], drawn)};
    }
    return {sums[0], std::sqrt(std::max(0.0, sums[1] - sums[0] * sums[0])), sums[2]};
}

} // namespace

TEST_CASE("An error gives file, line, column, path, excerpt and cure") {
    CHECK(errors_in("# µ\nµ: {period: 2.02}") == "beach.yaml:2:13: µ.period: expected a time, found \"2.02\"\n"
                                                 "    2 | µ: {period: 2.02}\n"
                                                 "      |             ^ add a unit, as in \"2.02 s\"");
}

TEST_CASE("All errors are listed at once, in the order of the file") {
    const std::string errors =
        errors_in("a: {peroid: 1 s}\nb: {period: -1 s, blades: 2.5}\nc:\n  period: 1 s\n  period: 2 s\n"
                  "d.e: {period: = 2 * tau}\n");
    std::size_t place = 0;
    for (const char* part :
         {"1:1: a.period: this key is missing", "1:5: a.peroid: unknown key", "did you mean \"period\"?",
          "2:13: b.period: must be above 0", "2:27: b.blades: expected a whole number", "5:3: c.period: duplicate key",
          "on line 4 too", "6:1: d.e: \"d.e\" cannot be a name", "6:21: d.e.period: unknown name \"tau\"",
          "7 errors"}) {
        CHECK_HOLDS(errors.substr(place), part);
        place = std::min(errors.find(part, place), errors.size());
    }
}

TEST_CASE("Maps keep their order, y and n are names, and anchors and merge keys work") {
    std::string filled;
    const auto paddles =
        read_paddles("y: &slow {period: 1e1 s, blades: 3}\nn: {<<: *slow, blades: 1e3}\na: {period: 2 s}", &filled);
    REQUIRE(paddles.size() == 3);
    CHECK(paddles[0].name + paddles[1].name + paddles[2].name == "yna");
    CHECK(paddles[1].value.period == 10);
    CHECK(paddles[1].value.blades == 1000);
    CHECK_HOLDS(filled, "a: {period: 2 s, blades: 2}");
}

TEST_CASE("YAML that is broken or hostile is refused") {
    CHECK_HOLDS(errors_in("a: {period: 1 s\nb: 2"), "beach.yaml:2:");
    CHECK_HOLDS(errors_in("a: 1\n---\nb: 2"), "a second starts here");
    CHECK_HOLDS(errors_in("a: &a [*a]"), "inside the value");
    CHECK_HOLDS(errors_in(","), "not valid YAML");
    CHECK_HOLDS(errors_in("a: " + std::string(100, '[') + std::string(100, ']')), "nested");
    std::ostringstream bomb;
    bomb << "n0: &n0 [1, 1]\n";
    for (int level = 1; level < 40; ++level) {
        bomb << "n" << level << ": &n" << level << " [*n" << level - 1 << ", *n" << level - 1 << "]\n";
    }
    CHECK_HOLDS(errors_in(bomb.str()), "more than 500000 values");
}

TEST_CASE("--set changes, adds and removes keys in place") {
    Node root = parse_yaml({"s.yaml", "parameters: {d: 1}\nb: {at: [1, 2], gone: 3}\nc: none"});
    for (const char* assignment : {"parameters.d== d > 1 ? 2 : 3", "b.at.1=5 m", "b.gone=null", "c.every=[1, 2]"}) {
        apply_override(root, assignment);
    }
    CHECK(root.nearest("parameters.d").text == "= d > 1 ? 2 : 3");
    CHECK(to_yaml(root).ends_with("b: {at: [1, 5 m]}\nc:\n  every: [1, 2]\n"));
    CHECK_HOLDS(refusal([&] { apply_override(root, "parameters.e=1"); }), "no parameter \"e\"");
    CHECK_HOLDS(refusal([&] { apply_override(root, "b.at.2=1"); }), "a list of 2");
    CHECK_HOLDS(refusal([&] { apply_override(root, "b.missing=null"); }), "no such key");
    CHECK_HOLDS(refusal([&] { apply_override(root, "b"); }), "KEY=VALUE");
}

TEST_CASE("Random values have the moments asked for, and are drawn again outside their bounds") {
    CHECK(moments_of("3 mm")[2] == 0.003);
    const auto normal = moments_of("{normal: {mean: -58 m, std: 5 m}}");
    CHECK(normal[0] == Approx(-58).margin(0.1));
    CHECK(normal[1] == Approx(5).margin(0.1));
    const auto uniform = moments_of("{uniform: [1 m, 2 m]}");
    CHECK(uniform[0] == Approx(1.5).margin(0.005));
    CHECK(uniform[1] == Approx(std::sqrt(1.0 / 12)).margin(0.005));
    const auto lognormal = moments_of("{lognormal: {mean: 2 m, std: 1 m}}");
    CHECK(lognormal[0] == Approx(2).margin(0.02));
    CHECK(lognormal[1] == Approx(1).margin(0.03));
    const auto half_normal = moments_of("{normal: {mean: 0, std: 1 m}, min: 0}");
    CHECK(half_normal[0] == Approx(std::sqrt(2 / maths::pi)).margin(0.01));
    CHECK(half_normal[2] > 0);
    CHECK_HOLDS(refusal([] { moments_of("{normal: {mean: 0, std: 1 m}, min: 9 m}"); }), "1 in 1000");
    CHECK_HOLDS(refusal([] { moments_of("{min: 0}"); }), "exactly one");
}

TEST_CASE("The hash is SHA-256") {
    std::istringstream text("abc");
    CHECK(sha256_of(text) == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"); // FIPS 180-2
}

} // namespace lockstep::test
