#include "output/junit.hpp"

#include "output/files.hpp"
#include "output/xml.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace lockstep {
namespace {

using Outcome = TestCase::Outcome;

std::string element_of(const TestCase& test, const TestSuite& suite) {
    constexpr std::array<const char*, 4> tags{"", "failure", "error", "skipped"};
    const std::string inside =
        test.outcome == Outcome::passed
            ? fmt::format("<system-out>{}</system-out>", xml_text(test.message))
            : fmt::format("<{} message=\"{}\"/>", tags.at(std::size_t(test.outcome)), xml_text(test.message));
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml_text(suite.name),
                       xml_text(test.name), inside);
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
    std::error_code shown_by_the_write;
    std::filesystem::create_directories(file.parent_path(), shown_by_the_write);
    write_text(file, xml + "</testsuites>\n");
}

} // namespace lockstep
