#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/sweep.hpp"
#include "cli/terminal.hpp"
#include "cli/version.hpp"
#include "engine/compute/machine.hpp"
#include "engine/scenario/text.hpp"
#include "output/verification.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using Outcome = TestCase::Outcome;

/// Run folders are passed over, since each holds a copy of its scenario.
std::vector<fs::path> scenarios_in(const fs::path& path) {
    if (!fs::exists(path)) {
        throw InputError(path.string() + ": there is no such file or folder");
    }
    if (!fs::is_directory(path)) {
        return {path};
    }
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
        const fs::path& file = entry.path();
        const Layout layout{file.parent_path()};
        const bool is_stored =
            file == layout.scenario() && (fs::exists(layout.summary()) || SweepLayout{layout.folder}.exists());
        if ((file.extension() == ".yaml" || file.extension() == ".yml") && !is_stored &&
            !file.filename().string().starts_with('.')) {
            files.push_back(file);
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string cost_of(const Node& document) {
    const Node* cost = document.find("cost");
    return cost == nullptr ? cost_classes().front() : lower_case(cost->text);
}

bool contains(const std::vector<std::string>& words, const std::string& word) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

void write_files(const Options& options, const std::vector<TestSuite>& suites) {
    if (!options.junit_file.empty()) {
        write_junit(options.junit_file, suites);
    }
    if (!options.json_file.empty()) {
        write_verification(options.json_file, suites, version_text());
    }
}

class Verification {
public:
    explicit Verification(const Options& options) : options_(options) {}

    void add(const fs::path& file) {
        const Stopwatch watch;
        suite_ = {file.string(), 0, {}};
        try {
            const Node document = open_document(file, options_.overrides);
            if (!is_of_wanted_cost(document)) {
                return;
            }
            if (!has_expectations(document)) {
                print_line(file.string() + " has no expect, and is left out");
                return;
            }
            print_line(file.string());
            if (const Node* title = document.find("title")) {
                suite_.title = title->text;
            }
            suite_.cases = outcomes(document, file.parent_path());
        } catch (const std::exception& error) {
            status_ = std::max(status_, report_failure(error));
            suite_.cases = {{"run", Outcome::error, failure_message(error)}};
        }
        suite_.seconds = watch.seconds();
        suites_.push_back(suite_);
    }

    int conclude() {
        if (suites_.empty()) {
            throw InputError("there is no scenario with expect, and of the cost asked for, among these");
        }
        write_files(options_, suites_);
        const auto skips = std::count_if(suites_.begin(), suites_.end(),
                                         [](const TestSuite& suite) { return suite.count(Outcome::skipped) > 0; });
        const auto failures = std::count_if(suites_.begin(), suites_.end(), [](const TestSuite& suite) {
            return suite.count(Outcome::missed) + suite.count(Outcome::error) > 0;
        });
        print_line(
            fmt::format("{} passed, {} failed, {} skipped", std::ssize(suites_) - failures - skips, failures, skips));
        return std::max<int>(status_, failures > 0 ? missed : done);
    }

private:
    // A scenario with a misspelt cost or expect is read, so that its error shows.
    [[nodiscard]] bool is_of_wanted_cost(const Node& document) const {
        const std::string cost = cost_of(document);
        return options_.costs.empty() || contains(options_.costs, cost) || !contains(cost_classes(), cost);
    }

    static bool has_expectations(const Node& document) {
        return std::any_of(document.children.begin(), document.children.end(), [](const Node& entry) {
            return (is_near(entry.key, "expect") || entry.key.starts_with("expect")) &&
                   (entry.is_scalar() || !entry.children.empty());
        });
    }

    static std::vector<TestCase> skipped(const std::string& why) {
        print_line("  skipped: " + why);
        return {{"run", Outcome::skipped, why}};
    }

    std::vector<TestCase> outcomes(const Node& document, const fs::path& folder) {
        if (cost_of(document) == "gpu") {
            if (options_.request.backend == Backend::cpu) {
                return skipped("it needs a GPU, and the CPU was asked for");
            }
            if (const GpuSearch search = find_gpu(); !search.gpu && !options_.request.backend) {
                return skipped("it needs a GPU, and " + search.why_none);
            }
        }
        return is_sweep(document) ? judge_rows({document, folder}) : judge_one({document, folder});
    }

    [[nodiscard]] Request request() const {
        Request request = options_.request;
        request.arrays = false;
        request.prefers_gpu = true; // it is the one to be verified
        return request;
    }

    std::vector<TestCase> judge_rows(Sweep sweep) {
        try {
            check_sweep(sweep, request());
        } catch (const InputError&) {
            // If the first row too is wrong, and only for a library that this build lacks, the case is skipped.
            Reading first = sweep.reading_of(0);
            first.attempt("sweep", [&] { read_plan(first, all_modules(), request()); });
            return skipped_for_library(first);
        }
        std::vector<TestCase> cases;
        for (std::size_t row = 0; row < sweep.rows(); ++row) {
            const std::string name = fmt::format("row {} ({})", row, sweep.described(row));
            print_line("  " + name);
            try {
                Reading reading = sweep.reading_of(row);
                for (TestCase& one : judge(read_plan(reading, all_modules(), request()))) {
                    one.row = name;
                    cases.push_back(one);
                }
            } catch (const RunFailure& failure) {
                status_ = std::max(status_, report_failure(failure));
                cases.push_back({name, Outcome::error, failure.what()});
            }
        }
        return cases;
    }

    /// Throws the error that is being handled, unless it is this build's fault.
    static std::vector<TestCase> skipped_for_library(const Reading& reading) {
        if (reading.missing_library().empty()) {
            throw;
        }
        return skipped("it needs " + reading.missing_library() + ", which this build lacks");
    }

    std::vector<TestCase> judge_one(Reading reading) {
        try {
            return judge(plan_scenario(reading, request()));
        } catch (const InputError&) {
            return skipped_for_library(reading);
        }
    }

    std::vector<TestCase> judge(const Plan& plan) {
        NoStore nowhere;
        const Summary summary = run_watched(plan, nowhere, false);
        suite_.device = summary.device;
        suite_.precision = name_of(summary.execution.precision);
        std::vector<TestCase> cases;
        Rows rows{{"", "", "computed", "reference", "source"}};
        for (const Verdict& verdict : summary.verdicts) {
            rows.push_back(verdict_row(verdict));
            const std::string& computed = rows.back()[2];
            const std::string& reference = rows.back()[3];
            cases.push_back({verdict.name, verdict.passed ? Outcome::passed : Outcome::missed,
                             fmt::format("computed {}, reference {}", computed, reference), "", computed, reference,
                             verdict.source});
        }
        print_line(fmt::format("  {}{} on {}", summary.has_time() ? fmt::format("{} steps in ", summary.now.steps) : "",
                               duration_text(summary.timing.stepping), placement_line(plan.placement)));
        print_table(rows);
        return cases;
    }

    const Options& options_;
    TestSuite suite_; ///< of the scenario at hand
    std::vector<TestSuite> suites_;
    int status_ = done;
};

} // namespace

int verify_command(const Options& options) {
    if (!options.ranks.is_first()) {
        return done;
    }
    for (const std::string& cost : options.costs) {
        if (!contains(cost_classes(), cost)) {
            throw InputError("--cost: unknown class " + in_quotes(cost), suggestion(cost, cost_classes()));
        }
    }
    std::vector<fs::path> files;
    for (const fs::path& path : options.paths) {
        const auto found = scenarios_in(path);
        files.insert(files.end(), found.begin(), found.end());
    }
    write_files(options, {}); // a path that cannot be written shows now, and no old report stays
    Verification verification(options);
    for (const fs::path& file : files) {
        verification.add(file);
    }
    return verification.conclude();
}

} // namespace lockstep::cli
