// libFuzzer's entry. LOCKSTEP_PARSER names the parser, and LOCKSTEP_SCRATCH a folder for its input.
#include "tests/fuzz/parsers.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace {

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : throw std::invalid_argument(std::string(name) + " is not set");
}

const lockstep::test::Parser& chosen_parser() {
    const auto& all = lockstep::test::parsers();
    return all.at(std::ranges::find(all, setting("LOCKSTEP_PARSER"), &lockstep::test::Parser::name) - all.begin());
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
    static const lockstep::test::Parser& parser = chosen_parser();
    lockstep::test::accepts(parser, {reinterpret_cast<const char*>(bytes), count}, setting("LOCKSTEP_SCRATCH"));
    return 0;
}
