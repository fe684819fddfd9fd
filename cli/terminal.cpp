#include "cli/terminal.hpp"

#include "cli/commands.hpp"
#include "engine/compute/transport.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <cstdio>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace lockstep::cli {
namespace {

bool is_silent = false;

/// A log that cannot be written is no reason to lose a run, so errors are not checked.
void put(std::FILE* stream, const std::string& text) {
    if (!is_silent) {
        std::fputs(text.c_str(), stream);
        std::fflush(stream);
    }
}

std::string reference_text(const Verdict& verdict) {
    const auto text = [&](double value) { return readable(value, verdict.unit); };
    if (!verdict.reference.values.empty()) {
        return "rms within " + text(*verdict.within);
    }
    if (verdict.value) {
        return fmt::format("{} +- {}", text(*verdict.value),
                           readable(*verdict.within, unit_of_difference(verdict.unit), 2));
    }
    if (verdict.min && verdict.max) {
        return fmt::format("{} to {}", text(*verdict.min), text(*verdict.max));
    }
    return verdict.min ? "at least " + text(*verdict.min) : "at most " + text(*verdict.max);
}

std::string computed_text(const Verdict& verdict) {
    if (!verdict.computed) {
        return verdict.why_undefined;
    }
    std::string value = readable(*verdict.computed, verdict.unit);
    const auto& reference = verdict.reference.values;
    if (reference.empty()) {
        return value;
    }
    const auto [least, most] = std::minmax_element(reference.begin(), reference.end());
    return *most > *least ? fmt::format("rms {} ({:.1f} %)", value, 100 * *verdict.computed / (*most - *least))
                          : "rms " + value;
}

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

void silence() {
    is_silent = true;
}

void print_line(const std::string& text) {
    put(stdout, text + "\n");
}

void print_table(const Rows& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += fmt::format("  {:{}}", row[column], widths[column]);
        }
        print_line(line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void print_warning(const std::string& text) {
    put(stderr, "warning: " + text + "\n");
}

std::string failure_message(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return "the run is out of memory";
    }
    if (const auto* of_file = dynamic_cast<const std::filesystem::filesystem_error*>(&error)) {
        return fmt::format("cannot use {}: {}", of_file->path1().string(), of_file->code().message());
    }
    const auto* input = dynamic_cast<const InputError*>(&error);
    return input != nullptr && !input->hint().empty() ? fmt::format("{}; {}", error.what(), input->hint())
                                                      : error.what();
}

int status_of(const std::exception& error) {
    if (const auto* of_rank = dynamic_cast<const RankFailure*>(&error)) {
        return of_rank->status();
    }
    return dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : failed;
}

int report_failure(const std::exception& error) {
    const int status = status_of(error);
    put(stderr, (status == bad_input ? "" : "error: ") + failure_message(error) + "\n");
    return status;
}

std::string placement_line(const Placement& placement) {
    const Execution& execution = placement.execution;
    const std::string threads = fmt::format("{} thread{}", execution.threads, execution.threads == 1 ? "" : "s");
    const std::string ranks =
        execution.ranks.are_many() ? fmt::format("{} ranks, each with ", execution.ranks.count) : "";
    return fmt::format("{} ({}{}, {} precision), {}", name_of(execution.backend), ranks,
                       execution.backend == Backend::cpu ? threads : placement.device, name_of(execution.precision),
                       placement.reason);
}

std::vector<std::string> verdict_row(const Verdict& verdict) {
    return {verdict.passed ? "ok" : "MISS", verdict.name, computed_text(verdict), reference_text(verdict),
            verdict.source};
}

std::string duration_text(double seconds) {
    if (seconds < 100) {
        return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
    }
    return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string count_text(double count) {
    const std::string as_bytes = readable(std::max(count, 1.0), "B", 3);
    return std::string(trimmed(as_bytes.substr(0, as_bytes.size() - 1)));
}

std::string shell_word(const std::filesystem::path& path) {
    const std::string word = path.string();
    const bool plain = word.find_first_of(" \t\n'\"\\$&|;<>()*?[]#~!`{}") == std::string::npos;
    return plain ? word : "'" + replaced(word, "'", "'\\''") + "'";
}

ProgressDisplay::ProgressDisplay(const Plan& plan, bool quiet)
    : time_unit_(plan.problem->timekeeping().unit), quiet_(quiet), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Watcher ProgressDisplay::watcher(bool shows_notes) {
    return {[this](const Progress& progress, const Summary& summary) { show(progress, summary); },
            [this](const std::string& text) {
                clear();
                print_warning(text);
            },
            [this, shows_notes](const std::string& text) {
                if (shows_notes) {
                    clear();
                    print_line(text);
                }
            }};
}

void ProgressDisplay::show(const Progress& progress, const Summary& summary) {
    if (!first_share_) {
        first_share_ = progress.share;
        since_first_.lap();
    }
    // A log gets a line soon, and then ever fewer.
    const double elapsed = since_first_.seconds();
    if (quiet_ || since_shown_.seconds() < (on_terminal_ ? 0.2 : std::clamp(elapsed / 4, 1.0, 600.0)) ||
        progress.share == *first_share_) {
        return;
    }
    since_shown_.lap();
    const double left = elapsed * (1 - progress.share) / (progress.share - *first_share_);
    const std::string place =
        summary.counts_iterations() ? fmt::format("iteration {}  ", progress.now.steps)
        : summary.shared_clock
            ? fmt::format("t = {}  step {}  ", readable(progress.now.time, time_unit_), progress.now.steps)
        : summary.has_time() ? count_text(double(progress.now.steps)) + " steps  "
                             : "";
    const std::string line =
        fmt::format("{:5.1f} %  {}{} {}  {} left", 100 * progress.share, place, count_text(summary.items_per_second),
                    summary.speed_unit(), duration_text(std::max(left, 0.0)));
    put(stderr, on_terminal_ ? "\r" + line.substr(0, terminal_width() - 1) + "\033[K" : line + "\n");
    line_shown_ = on_terminal_;
}

void ProgressDisplay::clear() {
    if (std::exchange(line_shown_, false)) {
        put(stderr, "\r\033[K");
    }
}

Summary run_watched(const Plan& plan, Store& store, bool quiet, bool shows_notes) {
    ProgressDisplay display(plan, quiet);
    return run(plan, store, display.watcher(shows_notes));
}

} // namespace lockstep::cli
