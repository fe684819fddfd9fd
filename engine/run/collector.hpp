#pragma once

#include "engine/run/plan.hpp"

namespace lockstep {

/// The sink of a run. It passes arrays on to a recorder, and keeps what measures, expectations and the summary need.
class Collector final : public Sink {
public:
    using TextHandler = std::function<void(const std::string&)>;

    Collector(const Plan& plan, Recorder& recorder, TextHandler on_warning, TextHandler on_note = {});

    void frame(Frame frame) override { recorder_.frame(std::move(frame)); }
    void samples(std::size_t group, const std::vector<double>& rows) override;
    void spikes(std::size_t list, SpikeList spikes) override { recorder_.spikes(list, std::move(spikes)); }
    void curve(const std::string& name, Curve curve) override;
    void table(const std::string& name, std::vector<Values> columns) override {
        recorder_.table(name, std::move(columns));
    }
    void shape(const std::string& name, Mesh mesh) override { recorder_.shape(name, std::move(mesh)); }
    void chart(Chart chart) override { recorder_.chart(std::move(chart)); }
    void result(const std::string& name, double value) override;
    void warning(const std::string& text) override;
    void note(const std::string& text) override;

    void state(Archive& archive);

    /// Adds the measures to the results, and puts those and the verdicts into the summary.
    void conclude(Summary& summary);

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    const Plan& plan_;
    Recorder& recorder_;
    TextHandler on_warning_;
    TextHandler on_note_;
    Declarations<Variable> declared_results_;
    Findings findings_;
    std::vector<std::string> warnings_;
};

} // namespace lockstep
