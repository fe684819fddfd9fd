#pragma once

#include "engine/run/plan.hpp"

#include <deque>
#include <future>

namespace lockstep {

/// Reads the plans of a sweep's rows in order. While they are small, it reads those ahead on other threads.
class RowReader {
public:
    struct Row {
        std::unique_ptr<Reading> reading;
        Plan plan;
    };

    /// `threads` is 1 if the readers of files are not safe on more.
    RowReader(std::function<Reading(std::size_t)> reading_of, std::size_t rows, const std::vector<Module>& modules,
              const Request& request, int threads);

    /// Throws what `read_plan` does, and then goes on to the row after.
    Row next();

private:
    [[nodiscard]] Row read(std::size_t row, const Request& request) const;
    void read_ahead(Backend backend);

    std::function<Reading(std::size_t)> reading_of_;
    std::size_t rows_;
    const std::vector<Module>& modules_;
    Request request_;
    std::size_t threads_;
    std::size_t next_ = 0;
    std::deque<std::future<std::optional<Row>>> ahead_; ///< from `next_` on; none for a row that must be read alone
};

} // namespace lockstep
