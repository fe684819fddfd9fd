#pragma once

#include "engine/model/archive.hpp"
#include "engine/model/sink.hpp"
#include "physics/beams/setup/setup.hpp"

namespace lockstep::beams {

/// The beam and the cavities at one turn.
struct Sample {
    std::int64_t turn = 0;
    std::span<const Bunch> bunches;
    std::span<const Complex> voltages;
    std::span<const double> profile; ///< as `Machine::sampled_profiles` has it
};

/// The samples of a run, one for each multiple of their interval. The window is only known at the end, so all are kept.
class History {
public:
    explicit History(const Setup& setup) : setup_(setup) {}

    [[nodiscard]] std::int64_t size() const { return std::int64_t(bunches_.size()) / setup_.bunches(); }
    Sample operator[](std::int64_t index) const;

    void add(std::span<const Bunch> bunches, std::span<const Complex> voltages, std::span<const double> profiles);
    void state(Archive& archive);

private:
    const Setup& setup_;
    std::vector<Bunch> bunches_;
    std::vector<Complex> voltages_;
    std::vector<double> profiles_;
};

/// The places of the series in a row, after the time. Each cavity's voltage and phase follow.
namespace series {
enum : int {
    bunch_length,
    mean_tau,
    energy_spread,
    emittance_x,
    emittance_y,
    amplitude_x,
    amplitude_y,
    survival,
    count
};
} // namespace series

/// The value of each series. With no beam left, most are NaN.
std::vector<double> series_of(const Sample& sample, const Setup& setup);

/// The columns of the table of bunches, from the samples and then the last turn, if that is not one of them.
std::vector<Values> bunch_table(const History& history, const Sample& last, const Setup& setup);

/// The results and curves of a run that has come to its `last` turn.
void report(const History& history, const Sample& last, const Setup& setup, Sink& sink);

/// The dominant mode of one plane, its growth and its tune, and the spectrum.
void report_modes(const std::vector<Sample>& window, int plane, const Setup& setup, Sink& sink);

} // namespace lockstep::beams
