#include "engine/compute/cpu.hpp"
#include "engine/compute/poisson.hpp"
#include "engine/compute/register_writer.hpp"
#include "tests/support/support.hpp"

#include <random>

namespace lockstep::test {
namespace {

using bytecode::Operation;

template <class Real>
void check_close(Real portable, double expected) {
    const double within = 300 * double(std::numeric_limits<Real>::epsilon());
    if (std::isnan(expected) || std::isinf(Real(expected))) {
        CHECK((std::isnan(expected) ? std::isnan(portable) : portable == Real(expected)));
    } else {
        CHECK(portable == Approx(expected).epsilon(within).margin(1e-37));
    }
}

struct TwoLanes {
    template <class Body>
    void each(const Body& body) const {
        body(0);
        body(1);
    }
};

} // namespace

TEMPLATE_TEST_CASE("The portable functions of formulas agree with the C library, outside their domains too", "", float,
                   double) {
    const std::vector<TestType> arguments{-800, -30, -2.5, -1,  -0.3, -1e-6, 0,  1e-20, 0.1,
                                          0.99, 1,   1.4,  1.6, 3,    8.5,   80, 88,    800};
    for (const TestType x : arguments) {
        for (int number = int(Operation::negate); number < int(Operation::add); ++number) {
            const auto operation = Operation(number);
            INFO("operation " << number << " of " << x);
            if (std::abs(x) < 4 || operation < Operation::sin || operation > Operation::tan) {
                check_close(bytecode::Portable::apply(operation, x), bytecode::Libm::apply<double>(operation, x));
            }
        }
        for (const TestType y : {-3.0, -0.5, 0.0, 1.0, 2.5, 4.0}) {
            for (const Operation operation : {Operation::power, Operation::atan2, Operation::hypot}) {
                INFO("operation " << int(operation) << " of " << x << " and " << y);
                check_close(bytecode::Portable::apply(operation, x, y), bytecode::Libm::apply<double>(operation, x, y));
            }
        }
    }
}

TEST_CASE("Register code gives what its formula does") {
    const std::string text =
        GENERATE("a", "2", "(a + b)^3 - b^2 * a^5", "a > b ? exp(-a) : max(a, b, 0.7) / tanh(b)",
                 "-(a - (b - (a * (b + 1)^2)))^4 + a^b", "exprel(a - b) + erf(a) * (a < 1 && b != 2)");
    const Formula formula(text, {{}, {"a", "b"}});
    bytecode::RegisterWriter writer(3);
    writer.assign(2, formula.program());
    std::vector<std::array<double, 2>> registers(writer.registers());
    registers[0] = {0.4, 1.5};
    registers[1] = {0.9, 0.3};
    bytecode::execute(writer.code().data(), int(writer.code().size()), TwoLanes(), registers.data());
    CHECK(registers[2][0] == Approx(formula(std::array{0.4, 0.9})).epsilon(1e-14));
    CHECK(registers[2][1] == Approx(formula(std::array{1.5, 0.3})).epsilon(1e-14));
}

TEST_CASE("Poisson numbers follow their distribution, for small and for large means") {
    const double mean = GENERATE(0.05, 3.0, 9.9, 10.0, 47.5, 1e4, 1e11);
    constexpr int draws = 40'000;
    double sum = 0;
    double squares = 0;
    double at_mode = 0;
    for (std::uint32_t item = 0; item < draws; ++item) {
        const double count = draw_poisson(mean, {item, 7, 0}, 99);
        sum += count - mean;
        squares += maths::square(count - mean);
        at_mode += count == std::floor(mean) ? 1 : 0;
    }
    const double expected =
        draws * std::exp(std::floor(mean) * std::log(mean) - mean - std::lgamma(std::floor(mean) + 1));
    CHECK(std::abs(sum) < 4 * std::sqrt(draws * mean));
    CHECK(squares / draws == Approx(mean).margin(4 * std::sqrt((mean + 2 * mean * mean) / draws)));
    CHECK(at_mode == Approx(expected).margin(4 * std::sqrt(expected)));
    CHECK(std::isnan(draw_poisson(-mean, {}, 99)));
}

TEST_CASE("A sort by some bits keeps the order of keys that are equal in them") {
    std::mt19937_64 random(5);
    std::vector<std::uint64_t> keys(GENERATE(0, 1, 1000, 250'000));
    std::generate(keys.begin(), keys.end(), random);
    std::vector<std::uint64_t> expected = keys;
    std::stable_sort(expected.begin(), expected.end(),
                     [](auto a, auto b) { return (a >> 9 & 0x1fff) < (b >> 9 & 0x1fff); });
    Cpu(3).sort(keys.data(), keys.size(), 9, 22);
    CHECK((keys == expected));
}

} // namespace lockstep::test
