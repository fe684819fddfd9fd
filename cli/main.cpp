#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/on_ranks.hpp"
#include "cli/terminal.hpp"
#include "cli/version.hpp"

#include <CLI/CLI.hpp>
#include <charconv>

namespace lockstep::cli {
namespace {

using Command = int (*)(const Options&);

Shard shard_in(const std::string& text) {
    constexpr std::size_t most_shards = 1'000'000;
    Shard shard;
    const char* end = text.data() + text.size();
    const auto [slash, bad_number] = std::from_chars(text.data(), end, shard.number);
    if (bad_number == std::errc() && slash != end && *slash == '/') {
        const auto [rest, bad_count] = std::from_chars(slash + 1, end, shard.count);
        if (bad_count == std::errc() && rest == end && shard.count >= std::max<std::size_t>(shard.number, 1) &&
            shard.count <= most_shards) {
            return shard;
        }
    }
    throw CLI::ValidationError("--shard", "expected K/N with K at most N, such as 3/16, but found " + text);
}

/// The command line's grammar. Parsing fills the options and chooses the command.
class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", version_text(),
                              "Prints the version, the commit and the options of this build");
        app_.require_subcommand(0, 1);
        declare_running();
        declare_checking();
        declare_writing();
        declare_machine();
    }

    int execute(int count, char** words) {
        const std::vector<std::string> said(words + 1, words + count);
        if (!said.empty() && said.front() == "--complete") { // asked by the scripts of shells/
            for (const std::string& word : completions(grammar(), {said.begin() + 1, said.end()})) {
                print_line(word);
            }
            return done;
        }
        try {
            app_.parse(count, words);
        } catch (const CLI::ParseError& error) {
            const auto tell = [&](const Ranks& ranks) {
                return !ranks.is_first() || app_.exit(error) == 0 ? done : bad_input;
            };
            return knows_ranks() ? execute_on_ranks({said, {}, true}, tell) : tell({});
        }
        if (chosen_ == nullptr) {
            std::cerr << app_.help();
            return bad_input;
        }
        if (!knows_ranks()) {
            return chosen_(options_);
        }
        return execute_on_ranks({said, own_folder(), options_.shard.has_value()}, [this](const Ranks& ranks) {
            options_.ranks = ranks;
            return chosen_(options_);
        });
    }

private:
    static std::vector<std::string> long_options(const CLI::App& app) {
        std::vector<std::string> names;
        for (const CLI::Option* option : app.get_options()) {
            for (const std::string& name : option->get_lnames()) {
                names.push_back("--" + name);
            }
        }
        return names;
    }

    [[nodiscard]] Grammar grammar() const {
        Grammar options{{"", long_options(app_)}};
        for (const CLI::App* each : app_.get_subcommands({})) {
            options[each->get_name()] = long_options(*each);
        }
        return options;
    }

    /// The other commands never start MPI, so that a rank's script may call them as often as it likes.
    [[nodiscard]] bool knows_ranks() const {
        return std::ranges::any_of(std::array{"run", "resume", "bench", "verify", "converge"},
                                   [this](const char* name) { return app_.got_subcommand(name); });
    }

    [[nodiscard]] std::filesystem::path own_folder() const {
        if (options_.shard) {
            return {};
        }
        return chosen_ == run_command ? options_.run_folder() : chosen_ == resume_command ? options_.path : "";
    }

    CLI::App& command(const char* name, const char* help, Command function) {
        return *app_.add_subcommand(name, help)->callback([this, function] { chosen_ = function; });
    }

    void add_placement(CLI::App& to, const char* backend_help = "Whichever should be faster (auto), or cpu or cuda") {
        const auto set_backend = [this](const std::string& name) {
            options_.backend_given = true;
            if (name != "auto") {
                options_.request.backend = name == "cpu" ? Backend::cpu : Backend::cuda;
            }
        };
        to.add_option_function<std::string>("--backend", set_backend, backend_help)
            ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
        to.add_option("--threads", options_.request.threads, "CPU threads; by default all usable cores")
            ->check(CLI::Range(1, 4096));
    }

    void add_overrides(CLI::App& to) {
        const auto add = [this](const std::string& assignment) { options_.overrides.push_back(assignment); };
        to.add_option("--set", "Changes a key, as in --set \"time.end=20 s\"; may be repeated")
            ->type_name("KEY=VALUE")
            ->expected(1)
            ->take_all()
            ->each(add);
    }

    void declare_running() {
        CLI::App& run = command("run", "Runs a scenario, or each row of its sweep", run_command);
        run.add_option("scenario", options_.path, "A YAML file")->required();
        run.add_option("-o,--output", options_.output, "The run folder; by default runs/NAME");
        run.add_flag("--force", options_.force, "Replaces an earlier run in the folder");

        CLI::App& resume =
            command("resume", "Goes on from the last checkpoint, or extends a finished run", resume_command);
        resume.add_option("folder", options_.path, "The folder of a run or a sweep")->required();

        add_placement(run);
        add_placement(resume, "auto, cpu or cuda; by default the one that the run used");
        for (CLI::App* each : {&run, &resume}) {
            add_overrides(*each);
            each->add_option_function<std::string>(
                    "--shard", [this](const std::string& text) { options_.shard = shard_in(text); },
                    "Runs only every Nth row of a sweep, from the Kth, for a job array")
                ->type_name("K/N");
            each->add_option("-j,--jobs", options_.jobs,
                             "The rows of a sweep that run at once; by default as many as gain")
                ->check(CLI::Range(1, 4096));
            each->add_flag("--report", options_.report, "Also writes report.html; this needs Python");
            each->add_flag("-q,--quiet", options_.quiet, "Prints only warnings and errors");
        }
    }

    void declare_checking() {
        CLI::App& report = command("report", "Writes report.html; this needs Python", report_command);
        report.add_option("folder", options_.path, "The folder of a run or a sweep")->required();

        CLI::App& check =
            command("check", "Validates a scenario, and prints its size, step, memory and disk", check_command);
        check.add_option("scenario", options_.path, "A YAML file")->required();
        add_placement(check);
        add_overrides(check);

        CLI::App& verify =
            command("verify", "Runs scenarios, and sets their results against their references", verify_command);
        verify.add_option("paths", options_.paths, "Scenarios, or folders of them")->required();
        verify.add_option("--cost", options_.costs, "Only these classes, such as quick,slow")
            ->delimiter(',')
            ->allow_extra_args(false);
        verify.add_option("--junit", options_.junit_file, "Also writes the outcome as JUnit XML");
        verify.add_option("--json", options_.json_file, "Also writes each value, reference and source as JSON");
        add_placement(verify);
        add_overrides(verify);

        CLI::App& converge =
            command("converge", "Runs a scenario at three resolutions, and extrapolates its results", converge_command);
        converge.add_option("scenario", options_.path, "A YAML file")->required();
        converge.add_option("--json", options_.json_file, "Also writes the figures as JSON");
        converge.add_flag("-q,--quiet", options_.quiet, "Shows no progress");
        add_placement(converge);
        add_overrides(converge);

        CLI::App& compare = command("compare", "Prints the differences between two run folders", compare_command);
        compare.add_option("first", options_.path, "A run folder")->required();
        compare.add_option("second", options_.other_path, "Another")->required();
        compare.add_option("--within", options_.within,
                           "The difference allowed, such as 1e-10 or \"1 mm\"; by default 0");
    }

    void declare_writing() {
        CLI::App& starter = command("new", "Writes a short scenario to start from", new_command);
        starter.add_option("physics", options_.physics, "The module")->required();
        starter.add_option("file", options_.path, "A new YAML file; by default it is printed");
        starter.add_option("--method", options_.method,
                           "The starter of the module's second method: solids, for granular");
        starter.add_flag("--force", options_.force, "Replaces the file if it exists");

        CLI::App& examples = command("examples", "Copies the scenarios that come with the program", examples_command);
        examples.add_option("folder", options_.path, "A new folder; by default scenarios");

        CLI::App& describe =
            command("describe", "Lists keys with unit, default and help, and outputs", describe_command);
        describe.add_option("topic", options_.physics, "PHYSICS or PHYSICS.KEY; by default the keys of every scenario");
        describe.add_flag("--markdown", options_.markdown, "Prints a page of the manual's reference");

        command("schema", "Prints a JSON Schema of scenarios, for editors", schema_command);
    }

    void declare_machine() {
        command("devices", "Lists the back ends that can be used", devices_command);

        CLI::App& bench = command("bench", "Measures speed against this machine's ceilings", bench_command);
        bench.add_option("physics", options_.physics, "One module, or sweep for the scaling of one; by default all");
        bench.add_option("--method", options_.method, "Only the module's second method: solids, for granular")
            ->needs("physics");
        bench.add_option("--json", options_.json_file, "Also writes the figures as JSON");
        add_placement(bench, "cpu or cuda; by default both");
    }

    CLI::App app_{"Lockstep runs physics scenarios on a GPU or the CPU, and checks them against published results.",
                  "lockstep"};
    Options options_;
    Command chosen_ = nullptr;
};

} // namespace
} // namespace lockstep::cli

int main(int count, char** words) {
    try {
        return lockstep::cli::CommandLine().execute(count, words);
    } catch (const std::exception& error) {
        return lockstep::cli::report_failure(error);
    }
}
