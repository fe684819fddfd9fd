#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// One line of a verification: an expectation, or a scenario that did not run.
struct TestCase {
    enum class Outcome : std::uint8_t { passed, missed, error, skipped };

    std::string name;
    Outcome outcome = Outcome::passed;
    std::string message;
};

/// One scenario of a verification.
struct TestSuite {
    std::string name;
    double seconds = 0;
    std::vector<TestCase> cases;

    [[nodiscard]] long count(TestCase::Outcome outcome) const;
};

/// Writes the JUnit XML that CI servers read.
void write_junit(const std::filesystem::path& file, const std::vector<TestSuite>& suites);

} // namespace lockstep
