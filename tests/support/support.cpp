#include "tests/support/support.hpp"

#include "cli/modules.hpp"
#include "engine/compute/machine.hpp"
#include "engine/run/overrides.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml.hpp"
#include "physics/walk/module.hpp"

#include <fstream>

namespace lockstep::test {
namespace {

class MemoryStore final : public NoStore {
public:
    MemoryStore(const Outputs& outputs, Outcome& outcome) : outputs_(outputs), outcome_(outcome) {}

    void frame(Frame frame) override { outcome_.frames.push_back(std::move(frame)); }
    void curve(const std::string& name, Curve curve) override { outcome_.findings.curves[name] = std::move(curve); }

    void table(const std::string& name, std::vector<Values> columns) override {
        outcome_.tables[name] = std::move(columns);
    }
    void chart(Chart chart) override { outcome_.chart = std::move(chart); }

    void samples(std::size_t group, const std::vector<double>& rows) override {
        const auto& series = outputs_.series.at(group).series;
        for (std::size_t column = 0; column < series.size(); ++column) {
            append_samples(outcome_.findings.curves[series[column].name], rows, series.size(), column);
        }
    }

private:
    const Outputs& outputs_;
    Outcome& outcome_;
};

} // namespace

Scratch::Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "lockstep-test-XXXXXX").string();
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& contents) const {
    std::ofstream(folder_ / name, std::ios::binary) << contents;
    return (folder_ / name).string();
}

const std::vector<Module>& tested_modules() {
    static const std::vector<Module> modules = [] {
        std::vector<Module> all = all_modules();
        all.push_back(walk::module());
        return all;
    }();
    return modules;
}

bool has_gpu() {
    const GpuSearch search = find_gpu();
    if (!search.gpu) {
        WARN("This test needs a GPU, and " << search.why_none);
    }
    return search.gpu.has_value();
}

Plan plan_of(const std::string& yaml, const Overrides& overrides, const Request& request) {
    Node document = parse_yaml({"test.yaml", yaml});
    apply_overrides(document, overrides);
    Reading reading(std::move(document), {});
    return read_plan(reading, tested_modules(), request);
}

std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what() + (error.hint().empty() ? "" : "; " + error.hint());
    }
    return "";
}

std::string errors_of(const std::string& yaml, const Overrides& overrides) {
    return refusal([&] { plan_of(yaml, overrides); });
}

std::string warnings_of(const std::string& yaml, const Overrides& overrides) {
    return joined(plan_of(yaml, overrides).warnings, "\n");
}

std::vector<double> numbers_in(const Values& values) {
    const auto as_doubles = []<class T>(const std::vector<T>& held) {
        if constexpr (std::is_arithmetic_v<T>) {
            return std::vector<double>(held.begin(), held.end());
        } else {
            return std::vector<double>();
        }
    };
    return std::visit(as_doubles, values);
}

std::vector<double> Outcome::field(const std::string& name, int frame) const {
    const Field& found = declaration_of(name, frames.at(frame < 0 ? frames.size() + frame : frame).fields);
    return numbers_in(found.values);
}

Outcome outcome_of(const Plan& plan) {
    Outcome outcome;
    MemoryStore store(plan.outputs, outcome);
    outcome.summary = run(plan, store);
    outcome.findings.results = outcome.summary.results;
    return outcome;
}

Outcome outcome_of(const std::string& yaml, const Overrides& overrides, const Request& request) {
    return outcome_of(plan_of(yaml, overrides, request));
}

std::string failure_of(const std::string& yaml, const Overrides& overrides) {
    try {
        outcome_of(yaml, overrides);
    } catch (const RunFailure& failure) {
        return failure.what();
    }
    return "";
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
    if (a.size() != b.size()) {
        return maths::not_a_number;
    }
    double largest = 0;
    for (std::size_t index = 0; index < a.size(); ++index) {
        if (std::isnan(a[index]) != std::isnan(b[index])) {
            return maths::not_a_number;
        }
        largest = std::fmax(largest, std::abs(a[index] - b[index]));
    }
    return largest;
}

} // namespace lockstep::test
