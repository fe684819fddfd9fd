#include "physics/neurons/analysis/frames.hpp"

#include "engine/compute/reals.hpp"
#include "physics/neurons/setup/positions.hpp"

namespace lockstep::neurons {

FrameMaker::FrameMaker(const Setup& setup, const Assembly& assembly, const AnyBackend& backend)
    : setup_(setup), assembly_(assembly), backend_(backend),
      points_(std::make_shared<const std::vector<float>>(points_to_show(setup.settings, setup.run.seed))),
      counts_(setup.run.has_field("rate") ? setup.neurons() : 0) {}

std::vector<double> FrameMaker::voltages() const {
    std::vector<double> all(setup_.neurons(), maths::not_a_number);
    for (std::size_t place = 0; place < assembly_.populations.size(); ++place) {
        const Population& cells = assembly_.populations[place];
        if (const Neuron& neuron = setup_.settings.population(int(place)).neuron; !neuron.is_source()) {
            const double per_volt = variables_of(neuron).front().value.per_unit;
            const auto stored = download_reals(backend_, setup_.run.precision, cells.state, 0, cells.size);
            std::transform(stored.begin(), stored.end(), all.begin() + cells.first,
                           [&](double v) { return v / per_volt; });
        }
    }
    return all;
}

std::vector<double> FrameMaker::rates(Step now) {
    std::vector<double> all(counts_.size());
    for (const Population& cells : assembly_.populations) {
        const HostView<Tally> tallies = backend_.view(cells.tallies, cells.size);
        for (int neuron = 0; neuron < cells.size && now > taken_; ++neuron) {
            const std::int32_t before = std::exchange(counts_[cells.first + neuron], tallies[neuron].count);
            all[cells.first + neuron] = (tallies[neuron].count - before) / ((now - taken_) * setup_.step);
        }
    }
    taken_ = now;
    return all;
}

Frame FrameMaker::take(Step now) {
    Frame frame{now * setup_.step, {}, {}, points_};
    for (const std::string& name : setup_.run.fields) {
        const std::vector<double> values = name == "v" ? voltages() : rates(now);
        with_real(setup_.run.precision, [&]<class Real>(Real) {
            frame.fields.push_back({name, std::vector<Real>(values.begin(), values.end())});
        });
    }
    std::vector<std::int32_t> populations;
    for (std::size_t place = 0; place < assembly_.populations.size(); ++place) {
        populations.resize(populations.size() + assembly_.populations[place].size, std::int32_t(place));
    }
    frame.fields.push_back({"population", std::move(populations)});
    return frame;
}

void FrameMaker::state(Archive& archive) {
    archive.number("frames/taken", taken_);
    archive.array("frames/counts", counts_, counts_.size());
}

} // namespace lockstep::neurons
