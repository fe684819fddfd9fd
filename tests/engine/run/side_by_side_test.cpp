#include "engine/compute/failure.hpp"
#include "engine/run/sweep_schedule.hpp"
#include "engine/run/workers.hpp"
#include "tests/support/support.hpp"

#include <latch>
#include <unistd.h>

namespace lockstep::test {
namespace {

constexpr double plenty = 1e12;
const Effort small{.core_seconds = 0.5, .width = 2, .gpu_seconds = 1e-3, .gpu_latency = 0.05};
const Effort large{.core_seconds = 3000, .width = 500, .gpu_seconds = 10, .gpu_latency = 0.1};

std::vector<RowNeeds> rows_of(std::size_t count, const Effort& effort, double bytes = 0) {
    return std::vector(count, RowNeeds{effort, {bytes, 0}, {0, bytes}});
}

/// Returns the report of each job.
std::map<std::size_t, std::string> reports_of(std::size_t jobs, int at_once, Workers kind,
                                              const std::function<std::string(std::size_t)>& work) {
    std::map<std::size_t, std::string> reports;
    std::size_t given = 0;
    work_side_by_side({[&](std::size_t job, int) { return work(job); },
                       [&] { return given < jobs ? std::optional(given++) : std::nullopt; },
                       [&](std::size_t job, const std::string& report) { reports[job] += report; }},
                      at_once, kind);
    return reports;
}

} // namespace

TEST_CASE("Small rows fill the machine, and large ones go one at a time") {
    CHECK(schedule_on_cpu(rows_of(256, small), 16, plenty).jobs == 16);
    CHECK(schedule_on_cpu(rows_of(3, small), 16, plenty).jobs == 3);
    CHECK(schedule_on_cpu(rows_of(256, large), 16, plenty).jobs == 1);
    CHECK(schedule_on_cpu({}, 16, plenty).jobs == 1);
    CHECK(schedule_on_gpu(rows_of(256, small), 16, {plenty, plenty}).jobs == 16);
    CHECK(schedule_on_gpu(rows_of(256, large), 16, {plenty, plenty}).jobs == 1);
}

TEST_CASE("One large row among small ones keeps the whole machine") {
    std::vector<RowNeeds> rows = rows_of(20, small);
    rows.push_back({large, {}, {}});
    CHECK(schedule_on_cpu(rows, 16, plenty).jobs == 1);
    CHECK(schedule_on_gpu(rows, 16, {plenty, plenty}).jobs == 1);
}

TEST_CASE("No more rows run at once than fit in memory") {
    CHECK(schedule_on_cpu(rows_of(256, small, 2e9), 16, 10e9).jobs == 3);
    CHECK(schedule_on_cpu(rows_of(256, small, 9e9), 16, 10e9).jobs == 1);
    CHECK(schedule_on_gpu(rows_of(256, small, 2e9), 16, {plenty, 10e9}).jobs == 3);
}

TEST_CASE("Each job is done once, and a long report comes back whole") {
    const auto report_for = [](std::size_t job) { return std::string(job * 50'000, char('a' + job)); };
    const auto reports = reports_of(20, 3, GENERATE(Workers::threads, Workers::processes), report_for);
    CHECK(reports.size() == 20);
    CHECK(std::ranges::all_of(reports, [&](const auto& entry) { return entry.second == report_for(entry.first); }));
}

TEST_CASE("Threads work at the same time, and processes are not this one") {
    std::latch all_at_work(3);
    const auto meet = [&](std::size_t) {
        all_at_work.arrive_and_wait();
        return "met";
    };
    CHECK(reports_of(3, 3, Workers::threads, meet).size() == 3);
    const auto own_number = [](std::size_t) { return std::to_string(getpid()); };
    CHECK(reports_of(1, 2, Workers::processes, own_number).at(0) != own_number(0));
}

} // namespace lockstep::test
