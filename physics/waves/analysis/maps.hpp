#pragma once

#include "physics/waves/setup/scene.hpp"
#include "physics/waves/solver/stepper.hpp"

namespace lockstep::waves {

/// Turns a stepper's arrays into what the user gets: fields, curves and results, with heights on the bed's datum.
template <class Real>
class Maps {
public:
    /// A component of a field, by cell.
    using Map = std::function<double(int cell)>;

    Maps(const Scene& scene, const Stepper<Real>& stepper) : scene_(scene), stepper_(stepper) {}

    /// The fields of these names and the bed and, with `at_end`, the maps.
    [[nodiscard]] Frame frame(std::vector<std::string> names, bool at_end = false) const;

    [[nodiscard]] std::vector<double> along(const TransectPoints& transect, const std::string& field) const;

    /// The curves and results that come from the maps.
    void publish_statistics(Sink& sink) const;

    /// The cell that stopped the run, for a message.
    [[nodiscard]] std::string worst_cell() const;

private:
    [[nodiscard]] std::vector<Map> components_of(const std::string& field) const;
    [[nodiscard]] std::vector<Map> average(const std::string& field) const;
    [[nodiscard]] std::vector<Map> extreme(const std::string& field) const;
    [[nodiscard]] std::function<Cell<Real>(int cell)> cells() const;
    [[nodiscard]] Real bed(int cell) const { return Real(scene_.setup.bed[cell]); }
    [[nodiscard]] std::vector<double> along(const TransectPoints& transect, const Map& map) const;
    void publish_flooding(Sink& sink) const;

    const Scene& scene_;
    const Stepper<Real>& stepper_;
};

} // namespace lockstep::waves
