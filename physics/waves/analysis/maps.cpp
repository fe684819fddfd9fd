#include "physics/waves/analysis/maps.hpp"

#include "physics/waves/outputs.hpp"

#include <fmt/core.h>

namespace lockstep::waves {
namespace {

/// A maximum starts at minus infinity, and stays there in a cell that it never counts.
double nan_if_unset(double value) {
    return std::isfinite(value) ? value : maths::not_a_number;
}

} // namespace

template <class Real>
std::function<Cell<Real>(int)> Maps<Real>::cells() const {
    return [this, eta = stepper_.view(Lasting::eta), qx = stepper_.view(Lasting::qx),
            qy = stepper_.view(Lasting::qy)](int cell) {
        return cell_of<Real>({eta[cell], qx[cell], qy[cell]}, bed(cell), Real(scene_.setup.constants.dry_depth));
    };
}

template <class Real>
auto Maps<Real>::average(const std::string& field) const -> std::vector<Map> {
    const double time = stepper_.clock().averaged_time;
    const auto mean_of = [&](Sum sum) {
        return [time, sums = stepper_.view(sum)](int cell) { return sums[cell] / time; };
    };
    if (field == "mean_velocity") {
        return {mean_of(Sum::u), mean_of(Sum::v)};
    }
    if (field == "mean_eta") {
        const double level = time > 0 ? scene_.setup.water_level : maths::not_a_number;
        return {[level, mean = stepper_.view(Sum::mean_eta)](int cell) { return level + mean[cell]; }};
    }
    return {[variance = mean_of(Sum::squared_deviation)](int cell) { return 4 * std::sqrt(variance(cell)); }};
}

template <class Real>
auto Maps<Real>::extreme(const std::string& field) const -> std::vector<Map> {
    if (field == "wave_height") {
        return {[low = stepper_.view(Lasting::low_eta), high = stepper_.view(Lasting::high_eta)](int cell) {
            return nan_if_unset(double(high[cell]) - low[cell]);
        }};
    }
    if (field == "max_speed") {
        return {[speed = stepper_.view(Lasting::max_speed)](int cell) { return nan_if_unset(speed[cell]); }};
    }
    if (field != "max_eta" && field != "max_depth") {
        fail_undeclared(field);
    }
    return {[this, as_depth = field == "max_depth", eta = stepper_.view(Lasting::max_eta)](int cell) {
        return nan_if_unset(as_depth ? eta[cell] - bed(cell) : scene_.setup.water_level + eta[cell]);
    }};
}

template <class Real>
auto Maps<Real>::components_of(const std::string& field) const -> std::vector<Map> {
    const double level = scene_.setup.water_level;
    if (field == "eta") {
        return {[level, eta = stepper_.view(Lasting::eta)](int cell) { return level + eta[cell]; }};
    }
    if (field == "bed") {
        return {[this, level](int cell) { return level + bed(cell); }};
    }
    if (field == "depth") {
        return {[this, eta = stepper_.view(Lasting::eta)](int cell) { return eta[cell] - bed(cell); }};
    }
    if (field == "velocity") {
        const auto water = cells();
        return {[water](int cell) { return water(cell).u; }, [water](int cell) { return water(cell).v; }};
    }
    if (field == "breaking") {
        return {[marks = stepper_.view(Lasting::mark)](int cell) { return marks[cell]; }};
    }
    return field.starts_with("mean_") || field == "significant_height" ? average(field) : extreme(field);
}

template <class Real>
Frame Maps<Real>::frame(std::vector<std::string> names, bool at_end) const {
    const auto& [x, y, edges] = scene_.geometry;
    Frame frame{stepper_.clock().now.time, {{"x", x.first, x.step, x.count}}, {}};
    if (scene_.setup.grid.is_plane()) {
        frame.axes.push_back({"y", y.first, y.step, y.count});
    }
    for (const FieldOutput& field : outputs_of(scene_.settings).fields) {
        if (field.when == FieldOutput::When::constant || (at_end && field.when == FieldOutput::When::at_end)) {
            names.push_back(field.name);
        }
    }
    for (const std::string& name : names) {
        const std::vector<Map> components = components_of(name);
        std::vector<Real> values;
        values.reserve(components.size() * scene_.setup.bed.size());
        for (int cell = 0; cell < scene_.setup.grid.cells(); ++cell) {
            for (const Map& component : components) {
                values.push_back(Real(component(cell)));
            }
        }
        frame.fields.push_back({name, std::move(values)});
    }
    return frame;
}

template <class Real>
std::vector<double> Maps<Real>::along(const TransectPoints& transect, const Map& map) const {
    std::vector<double> values;
    values.reserve(transect.probes.size());
    for (const Probe& probe : transect.probes) {
        values.push_back(probe.sample(scene_.setup.grid, map));
    }
    return values;
}

template <class Real>
std::vector<double> Maps<Real>::along(const TransectPoints& transect, const std::string& field) const {
    return along(transect, components_of(field)[0]);
}

template <class Real>
void Maps<Real>::publish_flooding(Sink& sink) const {
    const Setup& setup = scene_.setup;
    const auto max_eta = stepper_.view(Lasting::max_eta);
    const auto max_speed = stepper_.view(Lasting::max_speed);
    const auto height_on_land = [&](int cell) { return setup.is_land<Real>(cell) ? max_eta[cell] : -maths::infinity; };
    const auto or_zero = [](double greatest) { return std::isfinite(greatest) ? greatest : 0; };

    double runup = -maths::infinity;
    double speed = -maths::infinity;
    double flooded_cells = 0;
    for (int cell = 0; cell < setup.grid.cells(); ++cell) {
        runup = std::max(runup, height_on_land(cell));
        speed = std::max<double>(speed, max_speed[cell]);
        flooded_cells += std::isfinite(height_on_land(cell)) ? 1 : 0;
    }
    sink.result("max_runup", or_zero(runup));
    sink.result("inundated_area", flooded_cells * maths::square(setup.constants.spacing));
    sink.result("max_speed", or_zero(speed));
    for (const TransectPoints& transect : scene_.transects) {
        runup = -maths::infinity;
        for (const int cell : transect.cells) {
            runup = std::max(runup, height_on_land(cell));
        }
        sink.result("transects." + transect.name + ".runup", or_zero(runup));
    }
}

template <class Real>
void Maps<Real>::publish_statistics(Sink& sink) const {
    publish_flooding(sink);
    if (scene_.transects.empty() && scene_.setup.gauges.empty()) {
        return;
    }
    for (const std::string name : sampled_maps) {
        const Map map = components_of(name)[0];
        for (std::size_t gauge = 0; gauge < scene_.setup.gauges.size(); ++gauge) {
            sink.result(fmt::format("gauges.{}.{}", scene_.settings.gauges[gauge].name, name),
                        scene_.setup.gauges[gauge].sample(scene_.setup.grid, map));
        }
        for (const TransectPoints& transect : scene_.transects) {
            sink.curve(fmt::format("transects.{}.{}", transect.name, name), {transect.distances, along(transect, map)});
        }
    }
}

template <class Real>
std::string Maps<Real>::worst_cell() const {
    const auto water = cells();
    int worst = 0;
    for (int cell = 1; cell < scene_.setup.grid.cells(); ++cell) {
        worst = signal_speed(water(cell)) > signal_speed(water(worst)) ? cell : worst;
    }
    const auto [row, column] = std::div(worst, scene_.setup.grid.x.cells);
    const double speed = signal_speed(water(worst));
    const std::string symptom =
        std::isfinite(speed) ? fmt::format("signals travel at {:.3g} m/s", speed) : "values are not finite";
    return fmt::format("{} at x = {:.8g} m, y = {:.8g} m, where the depth is {:.3g} m and the still depth {:.3g} m",
                       symptom, scene_.geometry.x.at(column), scene_.geometry.y.at(row), water(worst).depth(),
                       std::max<double>(0, -bed(worst)));
}

template class Maps<float>;
template class Maps<double>;

} // namespace lockstep::waves
