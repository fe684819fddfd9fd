#pragma once

#include "engine/run/placement.hpp"

#include <filesystem>

/// Each command returns the exit status, or throws an InputError or a RunFailure.
namespace lockstep::cli {

enum ExitStatus : std::uint8_t { done = 0, missed = 1, bad_input = 2, failed = 3, signalled = 128 };

/// One of the jobs that share a sweep without MPI. Jobs may be counted from 1 or from 0, which stands for the last.
struct Shard {
    std::size_t number = 1;
    std::size_t count = 1;

    [[nodiscard]] bool holds(std::size_t row) const { return (row + 1) % count == number % count; }
    [[nodiscard]] std::string name() const { return std::to_string(number) + "/" + std::to_string(count); }
};

/// What the command line said. Each command uses its own part.
struct Options {
    std::filesystem::path path; ///< of the scenario or the run folder
    std::filesystem::path other_path;
    std::vector<std::filesystem::path> paths;
    std::filesystem::path output;
    std::filesystem::path json_file;
    std::filesystem::path junit_file;
    std::vector<std::string> overrides;
    std::vector<std::string> costs;
    std::string physics;
    std::string method;
    std::string within = "0";
    Request request; ///< for a rank by itself
    Ranks ranks;
    std::optional<Shard> shard;
    int jobs = 0; ///< 0 to leave it to the schedule
    bool backend_given = false;
    bool force = false;
    bool quiet = false;
    bool report = false;
    bool markdown = false;

    /// Of `run`.
    [[nodiscard]] std::filesystem::path run_folder() const {
        const bool is_dots = path.stem() == "." || path.stem() == "..";
        return output.empty() ? "runs" / (is_dots ? path.filename() : path.stem()) : output;
    }
};

int run_command(const Options& options);
int resume_command(const Options& options);
int check_command(const Options& asked);
int verify_command(const Options& options);
int compare_command(const Options& options);
int converge_command(const Options& options);
int report_command(const Options& options);
int devices_command(const Options& options);
int bench_command(const Options& options);
int new_command(const Options& options);
int examples_command(const Options& options);
int describe_command(const Options& options);
int schema_command(const Options& options);

} // namespace lockstep::cli
