#pragma once

#include "engine/compute/arrays.hpp"
#include "physics/waves/setup/setup.hpp"

namespace lockstep::waves {

/// The arrays that last from one step to the next.
enum class Lasting : std::uint8_t { eta, qx, qy, mark, first_wy, second_wy, max_eta, max_speed, low_eta, high_eta };
enum class Sum : std::uint8_t { mean_eta, squared_deviation, u, v };

/// A solver on some back end, as the host's side of a simulation sees it.
template <class Real>
class Stepper {
public:
    /// For the memory that a run needs, in words a cell.
    static constexpr int arrays_of_real = 24;
    static constexpr int arrays_of_double = 4;

    virtual ~Stepper() = default;

    [[nodiscard]] virtual const Clock& clock() const = 0;
    virtual void set_clock(const Clock& clock) = 0;

    /// Takes at most so many steps, and none past `pause`. Returns the rows of samples that fell due.
    virtual std::vector<double> advance(std::int64_t steps, const Span& pause) = 0;

    /// One row of samples, of the state as it is.
    virtual std::vector<double> sample() = 0;

    /// Which array holds the marks depends on the clock, so a restart sets that first.
    [[nodiscard]] virtual HostView<Real> view(Lasting array) const = 0;
    [[nodiscard]] virtual HostView<double> view(Sum array) const = 0;
    virtual void set(Lasting array, const std::vector<Real>& values) = 0;
    virtual void set(Sum array, const std::vector<double>& values) = 0;

    [[nodiscard]] virtual std::size_t allocated_bytes() const = 0;
};

template <class Real>
std::unique_ptr<Stepper<Real>> cpu_stepper(const Setup& setup, int threads);

template <class Real>
std::unique_ptr<Stepper<Real>> cuda_stepper(const Setup& setup);

} // namespace lockstep::waves
