#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/execution.hpp"
#include "engine/compute/stopwatch.hpp"
#include "engine/compute/variates.hpp"
#include "engine/model/simulation.hpp"

namespace lockstep::walk {

/// All that the solver needs, as a plain struct in SI.
struct Setup {
    int particles = 0;
    double diffusivity = 0;
    double step = 0;
    std::uint64_t seed = 0;
    Span end;
    Span series_every;
};

/// The exact step of Brownian motion. The counter names the step and the particle, so no order of work matters.
template <class Real>
LOCKSTEP_HOST_DEVICE Real after_step(Real position, Real kick, int particle, std::int64_t step, std::uint64_t seed) {
    const PhiloxWords words =
        philox({std::uint32_t(step), std::uint32_t(step >> 32), std::uint32_t(particle), 0}, seed);
    return position + kick * normals<maths::Fastest<Real>>(words)[0];
}

template <class Backend, class Real>
class Solver final : public Simulation {
public:
    Solver(const Setup& setup, Backend backend)
        : setup_(setup), backend_(std::move(backend)), positions_(backend_.template allocate<Real>(setup.particles)) {}

    [[nodiscard]] Progress progress() const override {
        return {now(), setup_.end.share_reached(now()), setup_.end.is_reached(now())};
    }

    void advance() override {
        const Span pause = sooner(setup_.end, setup_.series_every.next_after(now()));
        const Stopwatch watch;
        const std::int64_t first = steps_;
        while (steps_ - first < pacer_.steps() && !pause.is_reached(now())) {
            take_step();
        }
        is_sample_due_ = setup_.series_every.recurs(now().time - setup_.step, now());
        backend_.wait();
        pacer_.record(steps_ - first, watch.seconds());
    }

    void publish(Sink& sink) override {
        if (std::exchange(is_sample_due_, false)) {
            const double time = now().time;
            sink.samples(0, {time, mean_square()});
        }
    }

    void finish(Sink& sink) override { sink.result("diffusivity", mean_square() / (2 * now().time)); }

    void state(Archive& archive) override {
        std::vector<Real> positions = download(backend_, positions_, setup_.particles);
        archive.number("steps", steps_);
        archive.array("positions", positions, positions.size());
        backend_.upload(positions_, std::span<const Real>(positions));
        is_sample_due_ = false; // a checkpoint follows `publish`
    }

    [[nodiscard]] std::size_t allocated_bytes() const override { return backend_.allocated_bytes(); }

    /// It is public because nvcc takes a device lambda only in a public member.
    void take_step() {
        Real* positions = positions_;
        const auto kick = Real(std::sqrt(2 * setup_.diffusivity * setup_.step));
        const std::int64_t step = steps_++;
        const std::uint64_t seed = setup_.seed;
        backend_.for_each(setup_.particles, [=] LOCKSTEP_LAMBDA(int particle) {
            positions[particle] = after_step(positions[particle], kick, particle, step, seed);
        });
    }

private:
    [[nodiscard]] Instant now() const { return {double(steps_) * setup_.step, steps_}; }

    /// The sum is taken in a fixed order, and in double.
    [[nodiscard]] double mean_square() const {
        double sum = 0;
        for (const double position : download(backend_, positions_, setup_.particles)) {
            sum += position * position;
        }
        return sum / setup_.particles;
    }

    Setup setup_;
    Backend backend_;
    Real* positions_;
    std::int64_t steps_ = 0;
    bool is_sample_due_ = true;
    BatchPacer pacer_;
};

template <class Backend>
std::unique_ptr<Simulation> solver_on(Backend backend, const Setup& setup, Precision precision) {
    if (precision == Precision::float32) {
        return std::make_unique<Solver<Backend, float>>(setup, std::move(backend));
    }
    return std::make_unique<Solver<Backend, double>>(setup, std::move(backend));
}

std::unique_ptr<Simulation> solver_on_gpu(const Setup& setup, Precision precision);

} // namespace lockstep::walk
