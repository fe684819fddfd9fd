#pragma once

#include "engine/run/run.hpp"
#include "tests/support/catch.hpp"

#include <filesystem>

/// Checks that a text holds another, and shows both if not.
#define CHECK_HOLDS(text, part)                                                                                        \
    do {                                                                                                               \
        const std::string& whole_text = (text);                                                                        \
        INFO(whole_text << "\nshould hold: " << (part));                                                               \
        CHECK(whole_text.find(part) != std::string::npos);                                                             \
    } while (false)

namespace lockstep::test {

using Overrides = std::vector<std::string>;

/// A folder that is removed with all in it.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
    [[nodiscard]] std::string write(const std::string& name, const std::string& contents) const;

private:
    std::filesystem::path folder_;
};

/// Those of the program, and the manual's example.
const std::vector<Module>& tested_modules();

/// Whether there is a GPU. If not, it says why, and the test command shows the test as skipped.
bool has_gpu();

Plan plan_of(const std::string& yaml, const Overrides& overrides = {}, const Request& request = {Backend::cpu, 1});

/// The message of the InputError that `work` throws, with its hint; or an empty text.
std::string refusal(const std::function<void()>& work);
std::string errors_of(const std::string& yaml, const Overrides& overrides = {});
std::string warnings_of(const std::string& yaml, const Overrides& overrides = {});

std::vector<double> numbers_in(const Values& values);

/// All that a run gave back.
struct Outcome {
    Summary summary;
    Findings findings;
    std::vector<Frame> frames;
    std::map<std::string, std::vector<Values>> tables;
    Chart chart;

    [[nodiscard]] std::vector<double> field(const std::string& name, int frame = -1) const;
    [[nodiscard]] double result(const std::string& name) const { return findings.result(name); }
    [[nodiscard]] const Curve& curve(const std::string& name) const { return findings.curve(name); }
};

Outcome outcome_of(const Plan& plan);
Outcome outcome_of(const std::string& yaml, const Overrides& overrides = {},
                   const Request& request = {Backend::cpu, 1});

/// The message of the RunFailure that a run on the CPU ends with; or an empty text.
std::string failure_of(const std::string& yaml, const Overrides& overrides);

/// NaN if the sizes differ, or if one has a NaN where the other has none.
double largest_difference(const std::vector<double>& a, const std::vector<double>& b);

} // namespace lockstep::test
