#pragma once

#include "engine/compute/stopwatch.hpp"
#include "engine/run/run.hpp"

/// Results go to standard output. Progress, warnings and errors go to standard error.
namespace lockstep::cli {

using Rows = std::vector<std::vector<std::string>>;

/// Prints rows with their columns aligned.
void print_table(const Rows& rows);

/// From now on this process prints nothing.
void silence();

void print_line(const std::string& text = "");
void print_warning(const std::string& text);

/// What went wrong, as it is printed.
std::string failure_message(const std::exception& error);

/// The exit status for a failure.
int status_of(const std::exception& error);

/// Prints the failure, and returns its exit status.
int report_failure(const std::exception& error);

/// Which back end runs, and why.
std::string placement_line(const Placement& placement);

/// "ok" or "MISS", the name, the computed value, the reference and the source.
std::vector<std::string> verdict_row(const Verdict& verdict);

std::string duration_text(double seconds);

/// As in "2.1 G".
std::string count_text(double count);

/// A path as a shell would need it.
std::string shell_word(const std::filesystem::path& path);

/// Shows how a run is going: in one line that is rewritten on a terminal, and in a line now and then in a log.
class ProgressDisplay {
public:
    ProgressDisplay(const Plan& plan, bool quiet);
    ~ProgressDisplay() { clear(); }
    ProgressDisplay(const ProgressDisplay&) = delete;
    ProgressDisplay& operator=(const ProgressDisplay&) = delete;

    Watcher watcher(bool shows_notes);

private:
    void show(const Progress& progress, const Summary& summary);
    void clear();

    std::string time_unit_;
    bool quiet_;
    bool on_terminal_;
    bool line_shown_ = false;
    std::optional<double> first_share_;
    Stopwatch since_first_;
    Stopwatch since_shown_;
};

/// Runs a plan, and shows its progress and the warnings that arise.
Summary run_watched(const Plan& plan, Store& store, bool quiet, bool shows_notes = false);

} // namespace lockstep::cli
