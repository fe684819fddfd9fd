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
    std::string row{}; ///< of a sweep, with its swept values

    // As they are printed.
    std::string computed{};
    std::string reference{};
    std::string source{};
};

/// One scenario of a verification.
struct TestSuite {
    std::string name;
    double seconds = 0;
    std::vector<TestCase> cases;
    std::string title{};
    std::string device{}; ///< empty if nothing ran
    std::string precision{};

    [[nodiscard]] long count(TestCase::Outcome outcome) const;
};

/// Writes the JUnit XML that CI servers read.
void write_junit(const std::filesystem::path& file, const std::vector<TestSuite>& suites);

/// Writes JSON, with the text of `lockstep --version` as `build`.
void write_verification(const std::filesystem::path& file, const std::vector<TestSuite>& suites,
                        const std::string& build);

} // namespace lockstep
