#include "output/verification.hpp"

#include "output/files.hpp"
#include "output/layout.hpp"
#include "output/xml.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

using Json = nlohmann::ordered_json;
using Outcome = TestCase::Outcome;

std::string element_of(const TestCase& test, const TestSuite& suite) {
    constexpr std::array<const char*, 4> tags{"", "failure", "error", "skipped"};
    const std::string inside =
        test.outcome == Outcome::passed
            ? fmt::format("<system-out>{}</system-out>", xml_text(test.message))
            : fmt::format("<{} message=\"{}\"/>", tags.at(std::size_t(test.outcome)), xml_text(test.message));
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml_text(suite.name),
                       xml_text(test.row.empty() ? test.name : test.row + ": " + test.name), inside);
}

Json json_of(const TestCase& test) {
    constexpr std::array outcome_names{"passed", "missed", "error", "skipped"};
    return {{"name", test.name},
            {"row", test.row},
            {"outcome", outcome_names.at(std::size_t(test.outcome))},
            {"computed", test.computed},
            {"reference", test.reference},
            {"source", test.source},
            {"message", test.message}};
}

void write_with_folder(const std::filesystem::path& file, const std::string& text) {
    std::error_code shown_by_the_write;
    std::filesystem::create_directories(file.parent_path(), shown_by_the_write);
    write_text(file, text);
}

} // namespace

long TestSuite::count(Outcome outcome) const {
    return std::count_if(cases.begin(), cases.end(), [&](const TestCase& test) { return test.outcome == outcome; });
}

void write_junit(const std::filesystem::path& file, const std::vector<TestSuite>& suites) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    for (const TestSuite& suite : suites) {
        xml += fmt::format(R"(  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">)"
                           "\n",
                           xml_text(suite.name), suite.cases.size(), suite.count(Outcome::missed),
                           suite.count(Outcome::error), suite.count(Outcome::skipped), suite.seconds);
        for (const TestCase& test : suite.cases) {
            xml += element_of(test, suite);
        }
        xml += "  </testsuite>\n";
    }
    write_with_folder(file, xml + "</testsuites>\n");
}

void write_verification(const std::filesystem::path& file, const std::vector<TestSuite>& suites,
                        const std::string& build) {
    Json json{{"format", stored_format}, {"build", build}, {"scenarios", Json::array()}};
    for (const TestSuite& suite : suites) {
        Json checks = Json::array();
        for (const TestCase& test : suite.cases) {
            checks.push_back(json_of(test));
        }
        json["scenarios"].push_back({{"file", suite.name},
                                     {"title", suite.title},
                                     {"device", suite.device},
                                     {"precision", suite.precision},
                                     {"seconds", suite.seconds},
                                     {"checks", checks}});
    }
    write_with_folder(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

} // namespace lockstep
