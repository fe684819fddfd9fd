#pragma once

#include "engine/compute/execution.hpp"
#include "engine/compute/failure.hpp"
#include "engine/model/archive.hpp"
#include "engine/model/schedule.hpp"
#include "engine/model/sink.hpp"
#include "engine/scenario/input_error.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

/// The contract between a run and the place where it is kept. A store fails with a RunFailure, and refuses what it is
/// given to read with an InputError.
namespace lockstep {

struct Result {
    std::string name;
    double value = 0;
    std::string unit;
};

/// How one expectation came out.
struct Verdict {
    std::string name;
    std::string unit;
    std::string source;
    bool passed = false;
    std::string why_undefined;      ///< empty if there is something to judge
    std::optional<double> computed; ///< the result, or a curve's rms difference from its reference

    std::optional<double> value;
    std::optional<double> within; ///< absolute
    std::optional<double> min;
    std::optional<double> max;
    Curve reference; ///< empty for a result
};

struct Timing {
    double setup = 0;
    double stepping = 0;
    double output = 0;                      ///< that the run waited for
    std::map<std::string, double> speeds{}; ///< the module's own
};

struct Summary {
    enum class Status : std::uint8_t { running, finished, stopped, failed };

    Status status = Status::running;
    std::string failure;
    std::string title;
    std::string physics;
    Execution execution;
    std::string device;
    Instant now;
    std::string time_unit;
    std::vector<Result> settings; ///< the numbers of the scenario, by their paths
    std::vector<Result> results;
    std::vector<Verdict> verdicts;
    std::vector<std::string> warnings;
    std::vector<std::pair<std::string, std::string>> facts; ///< what the set-up made of the scenario
    Timing timing;
    std::string item;         ///< what `items_per_second` counts, times steps
    bool shared_clock = true; ///< if not, `now` has the steps of all items together, and the latest time of any
    std::string work;         ///< what `items_per_second` counts in place of that, if the module names it
    double items_per_second = 0;
    double bytes_per_item = 0;

    [[nodiscard]] bool has_time() const { return !time_unit.empty(); }
    [[nodiscard]] bool counts_iterations() const { return !has_time() && shared_clock; }
    [[nodiscard]] bool meets_expectations() const {
        return !verdicts.empty() && std::all_of(verdicts.begin(), verdicts.end(), std::mem_fn(&Verdict::passed));
    }
    [[nodiscard]] std::string speed_unit() const {
        std::string counted = work.empty() ? item + "_steps" : work;
        std::replace(counted.begin(), counted.end(), '_', '-');
        return counted + "/s";
    }
};

using StateFunction = std::function<void(Archive&)>;

class Store : public Recorder {
public:
    /// Restores the last checkpoint through `state`, if there is one. It changes nothing stored.
    virtual void restore(const StateFunction& state) = 0;

    /// Drops what was recorded after the restored checkpoint, or everything if there was none.
    virtual void begin(const Summary& summary) = 0;

    /// Waits until what was recorded would outlast a power cut. `close` does that too.
    virtual void secure() = 0;

    virtual void checkpoint(const StateFunction& state, const Summary& summary) = 0;

    /// That of a run which is done. A store may keep it back until `close`, if little would be lost with it.
    virtual void last_checkpoint(const StateFunction& state, const Summary& summary) { checkpoint(state, summary); }

    /// Brings what was recorded into its final form.
    virtual void close() = 0;

    virtual void summarise(const Summary& summary) = 0;
};

/// Keeps nothing, for runs of which only the summary is wanted.
class NoStore : public Store {
public:
    void frame(Frame /*frame*/) override {}
    void samples(std::size_t /*group*/, const std::vector<double>& /*rows*/) override {}
    void spikes(std::size_t /*list*/, SpikeList /*spikes*/) override {}
    void curve(const std::string& /*name*/, Curve /*curve*/) override {}
    void table(const std::string& /*name*/, std::vector<Values> /*columns*/) override {}
    void shape(const std::string& /*name*/, Mesh /*mesh*/) override {}
    void chart(Chart /*chart*/) override {}
    void restore(const StateFunction& /*state*/) override {}
    void begin(const Summary& /*summary*/) override {}
    void checkpoint(const StateFunction& /*state*/, const Summary& /*summary*/) override {}
    void secure() override {}
    void close() override {}
    void summarise(const Summary& /*summary*/) override {}
};

} // namespace lockstep
