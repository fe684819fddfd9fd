#include "output/junit.hpp"

#include "output/files.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

using Outcome = TestCase::Outcome;

/// Text for an XML attribute. The way through JSON replaces bytes that are not UTF-8.
std::string escaped(const std::string& text) {
    using Json = nlohmann::json;
    const std::string valid = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
    std::string xml;
    for (const char letter : valid) {
        if (std::string_view("<>&\"\n\t").find(letter) != std::string_view::npos) {
            xml += fmt::format("&#{};", int(letter));
        } else {
            xml += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return xml;
}

std::string element_of(const TestCase& test, const TestSuite& suite) {
    constexpr std::array<const char*, 4> tags{"", "failure", "error", "skipped"};
    const std::string inside =
        test.outcome == Outcome::passed
            ? fmt::format("<system-out>{}</system-out>", escaped(test.message))
            : fmt::format("<{} message=\"{}\"/>", tags.at(std::size_t(test.outcome)), escaped(test.message));
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", escaped(suite.name),
                       escaped(test.name), inside);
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
                           escaped(suite.name), suite.cases.size(), suite.count(Outcome::missed),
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
