#include "engine/compute/cpu.hpp"
#include "engine/compute/normal_distribution.hpp"
#include "engine/compute/philox_lanes.hpp"
#include "engine/compute/ring_solver.hpp"
#include "tests/engine/compute/on_backend.hpp"
#include "tests/support/support.hpp"

namespace lockstep::test {
namespace {

template <class Real>
std::vector<Real> solved(const std::vector<ring::Node<Real>>& nodes) {
    ring::Stretch<Real> stretch{nodes[0]};
    std::vector<ring::Eliminated<Real>> eliminated(nodes.size());
    for (std::size_t index = 1; index < nodes.size(); ++index) {
        eliminated[index] = stretch.absorb(nodes[index]);
    }
    std::vector<Real> values(nodes.size(), stretch.closed_value());
    for (std::size_t index = nodes.size() - 1; index > 0; --index) {
        values[index] = eliminated[index].value(values[0], values[(index + 1) % nodes.size()]);
    }
    return values;
}

} // namespace

TEST_CASE("Philox gives the known answers of Random123") {
    CHECK(philox({0, 0, 0, 0}, 0) == PhiloxWords{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    CHECK(philox({~0U, ~0U, ~0U, ~0U}, ~0ULL) == PhiloxWords{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    CHECK(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822) ==
          PhiloxWords{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("Philox gives a row of lanes the words that it gives each alone") {
    const PhiloxKey key(0x299f31d0a4093822);
    const auto counter_of = [](int lane) { return philox({std::uint32_t(lane), 0, 0, 0}, 5); }; // uses all 128 bits
    for (const int lanes : {1, 7, 16, 17, 63, 64}) {
        PhiloxLanes<64> words{};
        words.draw(lanes, key, counter_of);
        for (int lane = 0; lane < lanes; ++lane) {
            CAPTURE(lanes, lane);
            REQUIRE(words[lane] == philox(counter_of(lane), key));
        }
    }
}

TEMPLATE_TEST_CASE("The portable functions are within a few roundings of libm's", "", float, double) {
    const long double rounding = std::numeric_limits<TestType>::epsilon();
    long double worst = 0;
    for (int step = -4000; step <= 4000; ++step) {
        const auto x = TestType(step * 0.01731);
        const TestType positive_x = std::exp(x);
        const long double angle = 2 * std::numbers::pi_v<long double> * (x - std::rint(x));
        worst = std::max({worst, std::abs(maths::portable::exp(x) / expl(x) - 1),
                          std::abs(maths::portable::inverse_cbrt(positive_x) * cbrtl(positive_x) - 1),
                          std::abs(maths::portable::log(positive_x) - logl(positive_x)) /
                              std::max(1e-30L, std::abs(logl(positive_x))),
                          std::abs(maths::portable::sine(x) - sinl(angle)),
                          std::abs(maths::portable::phasor(x).cos - cosl(angle)),
                          std::abs(maths::portable::phasor(x).sin - sinl(angle))});
    }
    CHECK(worst < 2 * rounding);
    CHECK(maths::portable::exp(TestType(0)) == 1);
}

TEST_CASE("Normals are Box and Muller's transform of the words") {
    for (const std::uint32_t word : {0U, 1U, 0x12345678U, 0x80000000U, 0xC0000000U, 0xFFFF0000U}) {
        const auto drawn = normals<maths::Portable>({word, 0x9abcdef0, 0x55555555, word});
        const double radius = std::sqrt(-2 * std::log(unit_interval(word)));
        CHECK(drawn[0] == Approx(radius * std::cos(2 * maths::pi * unit_interval(0x9abcdef0))).margin(1e-5));
        CHECK(drawn[3] ==
              Approx(std::sqrt(2 * std::log(3)) * std::sin(2 * maths::pi * unit_interval(word))).margin(1e-5));
    }
}

TEST_CASE("Stable variates have the characteristic function exp(-|k|^index), and are finite for any word") {
    const float index = GENERATE(0.3F, 1.0F, 1.5F, 2.0F);
    constexpr int count = 40'000;
    std::array<double, 3> sums{};
    for (std::uint32_t draw = 0; draw < count; ++draw) {
        const PhiloxWords words = philox({draw, 0, 0, 0}, 1);
        const double value = stable_variate(words[0], words[1], index, 0, 80);
        sums = {sums[0] + std::cos(0.4 * value), sums[1] + std::cos(1.3 * value), sums[2] + std::sin(value)};
    }
    const double four_errors = 4 * std::sqrt(0.5 / count);
    CHECK(sums[0] / count == Approx(std::exp(-std::pow(0.4, index))).margin(four_errors));
    CHECK(sums[1] / count == Approx(std::exp(-std::pow(1.3, index))).margin(four_errors));
    CHECK(sums[2] / count == Approx(0).margin(four_errors));
    for (const std::uint32_t first : {0U, ~0U}) {
        CHECK(std::abs(stable_variate(first, 0, index, 0, 20)) < 5e8);
        CHECK(std::abs(stable_variate(first, ~0U, index, 0, 20)) < 5e8);
    }
}

TEST_CASE("The probit gives the tabulated quantiles") {
    CHECK(probit(0.5) == 0);
    CHECK(probit(0.975) == Approx(1.959963984540054).epsilon(1e-13));
    CHECK(probit(0.001) == Approx(-3.090232306167813).epsilon(1e-13));
}

TEST_CASE("The ring solver satisfies its equations, cyclic or not") {
    const double closing_spring = GENERATE(0.0, 2.5);
    std::vector<ring::Node<double>> nodes(37);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nodes[index] = {1.5 + std::sin(index), std::cos(3 * index), 4 + 3 * std::sin(7 * index)};
    }
    nodes.back().spring = closing_spring;
    const auto w = solved(nodes);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const std::size_t left = (index + nodes.size() - 1) % nodes.size();
        const std::size_t right = (index + 1) % nodes.size();
        CHECK(nodes[index].ground * w[index] + nodes[left].spring * (w[index] - w[left]) +
                  nodes[index].spring * (w[index] - w[right]) ==
              Approx(nodes[index].load).margin(1e-13));
    }
}

TEST_CASE("In single precision the ring solver keeps a ground that a diagonal would round away") {
    for (const float value : solved(std::vector<ring::Node<float>>(200, {1, 3, 1e8F}))) {
        CHECK(value == Approx(3).epsilon(1e-5));
    }
}

TEST_CASE("The CPU back end does each task once, and flushes denormals only inside") {
    const Cpu cpu(GENERATE(1, 3));
    volatile float tiny = 1e-30F;
    std::vector<float> marks(100);
    cpu.for_each_task(100, [&](int task, int) { marks[task] += 1 + (tiny * 1e-10F > 0 ? 1 : 0); });
#ifdef __SSE__
    CHECK(marks == std::vector<float>(100, 1));
#endif
    CHECK(tiny * 1e-10F > 0);
}

TEST_CASE("The GPU agrees with the CPU on Philox and the portable functions to the bit, and on formulas", "[gpu]") {
#ifdef LOCKSTEP_WITH_CUDA
    if (has_gpu()) {
        const Formula formula("= x > 3 ? sin(x)^2 + log(x) : max(x, 1, sqrt(x))", {{}, {"x"}});
        CHECK(differences_from_curand() == 0);
        Cpu cpu(1);
        const auto on_cpu = evaluate_on(cpu, formula.program(), 1000);
        const auto on_gpu = evaluate_on_gpu(formula.program(), 1000);
        for (std::size_t index = 0; index < on_cpu.size(); ++index) {
            REQUIRE(on_gpu[index].words == on_cpu[index].words);
            REQUIRE(on_gpu[index].portable == on_cpu[index].portable);
            REQUIRE(on_gpu[index].formula == Approx(on_cpu[index].formula).epsilon(1e-14));
        }
    }
#else
    CHECK_FALSE(has_gpu());
#endif
}

} // namespace lockstep::test
