#include "engine/compute/machine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// What follows `label` on the first line of a system file that starts with it.
std::optional<std::string> labelled(const fs::path& file, const std::string& label) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(label)) {
            return line.substr(std::min(line.find_first_not_of(" \t:", label.size()), line.size()));
        }
    }
    return std::nullopt;
}

double labelled_number(const fs::path& file, const std::string& label) {
    return std::strtod(labelled(file, label).value_or("0").c_str(), nullptr);
}

/// The folders of this process's control group (version 2) and of the groups above it.
std::vector<fs::path> control_groups() {
    std::vector<fs::path> folders{"/sys/fs/cgroup"};
    for (const auto& part : fs::path(labelled("/proc/self/cgroup", "0::").value_or("/")).relative_path()) {
        folders.push_back(folders.back() / part);
    }
    return folders;
}

} // namespace

MachineShare& machine_share() {
    static MachineShare share;
    return share;
}

int usable_cores() {
    const char* wanted = std::getenv("OMP_NUM_THREADS");
    if (const int threads = wanted != nullptr ? int(std::strtol(wanted, nullptr, 10)) : 0; threads > 0) {
        return threads;
    }
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof(allowed), &allowed) == 0;
    int cores = known ? CPU_COUNT(&allowed) : int(std::thread::hardware_concurrency());
    const MachineShare& share = machine_share();
    cores = share.cores > 0 ? share.cores : cores;
    for (const auto& group : control_groups()) {
        double quota = 0;
        double period = 0;
        if (std::ifstream(group / "cpu.max") >> quota >> period) {
            cores = std::min(cores, int(std::ceil(quota / period)) / share.ranks);
        }
    }
    return std::max(cores, 1);
}

double available_memory() {
    double bytes = 1024 * labelled_number("/proc/meminfo", "MemAvailable");
    if (bytes <= 0) {
        bytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
    }
    for (const auto& group : control_groups()) {
        double limit = 0;
        if (std::ifstream(group / "memory.max") >> limit) {
            bytes = std::min(bytes, limit - labelled_number(group / "memory.stat", "anon "));
        }
    }
    if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
        bytes = std::min(bytes, double(address_space.rlim_cur) - 1024 * labelled_number("/proc/self/status", "VmSize"));
    }
    return bytes;
}

std::string processor_name() {
    return labelled("/proc/cpuinfo", "model name").value_or("unknown processor");
}

} // namespace lockstep
