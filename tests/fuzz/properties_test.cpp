// What the fuzzer checks, on seeded changes to its seeds.
#include "tests/fuzz/parsers.hpp"
#include "tests/support/support.hpp"

#include <fstream>
#include <random>
#include <set>

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> seeds_of(const Parser& parser) {
    const fs::directory_iterator listed(fs::path(LOCKSTEP_SEEDS) / parser.name);
    std::vector<std::string> seeds;
    for (const fs::path& file : std::set<fs::path>(begin(listed), end(listed))) {
        std::ifstream stream(file, std::ios::binary);
        seeds.emplace_back(std::istreambuf_iterator<char>(stream), std::istreambuf_iterator<char>());
    }
    return seeds;
}

std::string mutated(std::string text, std::mt19937& random) {
    constexpr std::array words{"0",  "-1",   "2147483648", "1e308",  "nan", "99999999999999999999", "\n", " ", ",",
                               "\"", "\xff", "(",          "1e-320", "#"};
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = random() % 12;
    switch (random() % 5) {
    case 0:
        return text.erase(at, length);
    case 1:
        return text.replace(at, length % 3, words[random() % words.size()]);
    case 2:
        return text.replace(at, 1, 1, char(random()));
    case 3:
        return text.insert(at, text.substr(random() % (text.size() + 1), 4 * length));
    default:
        return text.substr(0, at);
    }
}

} // namespace

TEST_CASE("A parser refuses a changed file with a cause, or makes something sound of it") {
    const Parser& parser = parsers()[GENERATE(range(std::size_t(0), parsers().size()))];
    const std::vector<std::string> seeds = seeds_of(parser);
    const Scratch scratch;
    std::mt19937 random(1);
    std::set<bool> outcomes;
    for (int trial = 0; trial < 1000; ++trial) {
        std::string text = seeds[trial % seeds.size()];
        for (auto changes = 1 + random() % 3; changes > 0; --changes) {
            text = mutated(text, random);
        }
        INFO(parser.name << " reads:\n" << text);
        REQUIRE_NOTHROW(outcomes.insert(accepts(parser, text, scratch / "")));
    }
    INFO(parser.name);
    CHECK(outcomes.size() == 2);
    for (const std::string& seed : seeds) {
        INFO(seed);
        CHECK(accepts(parser, seed, scratch / ""));
    }
}

} // namespace lockstep::test
