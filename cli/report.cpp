#include "cli/report.hpp"

#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "cli/terminal.hpp"
#include "engine/scenario/text.hpp"
#include "output/layout.hpp"
#include "output/summary_file.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

constexpr int lacks_packages = 4;

/// The first entry of the path is the working folder, whose files must not stand in for a package.
constexpr const char* loader = R"python(
import sys
sys.dont_write_bytecode = True
sys.path[0:1] = [sys.argv[1]]
try:
    assert sys.version_info >= (3, 9)
    import h5py, matplotlib, numpy, lockstep.report
except Exception:
    sys.exit(4)
from lockstep.__main__ import main
sys.exit(main(["--", sys.argv[2]]))
)python";

/// The one that LOCKSTEP_PYTHON names. Otherwise the python3 beside the program, as in a virtual environment, each on
/// the path, and that of the conda environment it was built in, since the first may lack a package.
std::vector<std::string> interpreters() {
    if (const char* named = std::getenv("LOCKSTEP_PYTHON")) {
        return {named};
    }
    const char* path = std::getenv("PATH");
    const std::string folders =
        fmt::format("{}:{}:{}", program_folder().string(), path != nullptr ? path : "", LOCKSTEP_CONDA_PROGRAMS);
    std::vector<std::string> found;
    for (const auto folder : split(folders, ':')) {
        if (const std::string program = fs::path(folder) / "python3";
            !folder.empty() && access(program.c_str(), X_OK) == 0) {
            found.push_back(program);
        }
    }
    return found;
}

/// The exit status, or none if the program could not be started.
std::optional<int> execute(std::vector<std::string> command) {
    std::vector<char*> words(command.size() + 1);
    std::transform(command.begin(), command.end(), words.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ) != 0 ||
        waitpid(child, &status, 0) != child) {
        return std::nullopt;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
}

/// Python has said why if the status is not 0.
int write_report(const fs::path& folder) {
    for (const std::string& python : interpreters()) {
        if (const auto status = execute({python, "-c", loader, python_folder(), folder});
            status && status != lacks_packages) {
            return *status == missed ? failed : *status; // Python ends with 1 on an error that nothing caught
        }
    }
    throw RunFailure("the report needs Python 3.9 or later, with h5py, numpy and matplotlib. Install them with\n"
                     "  sudo apt-get install python3-h5py python3-matplotlib    or    pip install h5py matplotlib\n"
                     "and then run: lockstep report " +
                     shell_word(folder));
}

} // namespace

void add_report(const fs::path& folder) {
    try {
        if (write_report(folder) != done) {
            print_warning("report.html could not be written; the run itself is whole");
        }
    } catch (const RunFailure& failure) {
        print_warning(failure.what());
    }
}

void print_how_to_see(const fs::path& folder) {
    const Layout layout{folder};
    Rows ways{{"lockstep report " + shell_word(folder), "writes report.html, for a browser"}};
    if (fs::exists(layout.report())) {
        ways = {{"xdg-open " + shell_word(layout.report()), "the report, in a browser"}};
    }
    if (fs::exists(layout.view())) {
        ways.push_back({"paraview --script=" + shell_word(layout.view()), "the fields, in ParaView"});
    }
    print_line("\nTo see it");
    print_table(ways);
}

int report_command(const Options& options) {
    if (!SweepLayout{options.path}.exists()) {
        read_summary(Layout{options.path}.summary()); // so that a wrong folder is told even without Python
    }
    const int status = write_report(options.path);
    if (status == done) {
        print_line("Wrote " + Layout{options.path}.report().string());
    }
    return status;
}

} // namespace lockstep::cli
