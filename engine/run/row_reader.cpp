#include "engine/run/row_reader.hpp"

namespace lockstep {
namespace {

constexpr double most_bytes = 300e6;
constexpr double most_core_seconds = 600;

bool is_small(const Plan& plan) {
    return plan.problem->memory(Backend::cpu, plan.settings).host <= most_bytes &&
           plan.problem->effort(plan.settings).core_seconds <= most_core_seconds;
}

} // namespace

RowReader::RowReader(std::function<Reading(std::size_t)> reading_of, std::size_t rows,
                     const std::vector<Module>& modules, const Request& request, int threads)
    : reading_of_(std::move(reading_of)), rows_(rows), modules_(modules), request_(request), threads_(threads) {}

RowReader::Row RowReader::read(std::size_t row, const Request& request) const {
    auto reading = std::make_unique<Reading>(reading_of_(row));
    Plan plan = read_plan(*reading, modules_, request);
    return {std::move(reading), std::move(plan)};
}

/// A small row is the same on one thread and either back end, but for where it says that it would run.
void RowReader::read_ahead(Backend backend) {
    Request modest = request_;
    modest.backend = backend;
    modest.threads = 1;
    modest.most_memory = most_bytes;
    const auto attempt = [this, modest](std::size_t row) -> std::optional<Row> {
        try {
            Row found = read(row, modest);
            return is_small(found.plan) ? std::optional(std::move(found)) : std::nullopt;
        } catch (const std::exception&) {
            return std::nullopt;
        }
    };
    const std::size_t at_once = backend == Backend::cuda ? std::min<std::size_t>(threads_, most_runs_on_gpu) : threads_;
    while (at_once > 1 && ahead_.size() < at_once && next_ + ahead_.size() < rows_) {
        ahead_.push_back(std::async(std::launch::async, attempt, next_ + ahead_.size()));
    }
}

RowReader::Row RowReader::next() {
    const std::size_t number = next_++;
    std::optional<Row> row;
    if (!ahead_.empty()) {
        row = ahead_.front().get();
        ahead_.pop_front();
    }
    if (!row) {
        ahead_.clear(); // it may need their memory
        row = read(number, request_);
    }
    if (is_small(row->plan)) {
        const Plan& plan = row->plan;
        read_ahead(plan.problem->prepares_on_backend() ? plan.placement.execution.backend : Backend::cpu);
    }
    return std::move(*row);
}

} // namespace lockstep
