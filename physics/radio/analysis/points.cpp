#include "physics/radio/analysis/spots.hpp"
#include "physics/radio/solver/stepper.hpp"

namespace lockstep::radio {

double field_over_power(double frequency, const Receiver& receiver) {
    constexpr double at_one_megahertz = 77.21; // from the aperture of an isotropic antenna
    return 20 * std::log10(frequency / 1e6) + at_one_megahertz - receiver.gain;
}

std::vector<Values> place_columns(const std::vector<Location>& on_grid, const Coordinates& grid) {
    const std::vector<Location> in_degrees = grid.in_degrees(on_grid);
    std::array<std::vector<double>, 4> columns;
    for (std::size_t row = 0; row < on_grid.size(); ++row) {
        columns[0].push_back(grid.is_geographic() ? maths::not_a_number : on_grid[row].x);
        columns[1].push_back(grid.is_geographic() ? maths::not_a_number : on_grid[row].y);
        columns[2].push_back(in_degrees[row].y);
        columns[3].push_back(in_degrees[row].x);
    }
    return {columns.begin(), columns.end()};
}

void report_points(const Setup& setup, Sink& sink, Work& work) {
    for (std::size_t index = 0; index < setup.points.size(); ++index) {
        const Point& point = setup.points[index];
        const std::string prefix = "points." + setup.settings.points[index].name + ".";
        const Signal<double> signal = signal_at(setup.network, point.place, point.height, work);
        if (signal.server > 0) {
            sink.result(prefix + "power", signal.power);
            sink.result(prefix + "field_strength",
                        signal.power + field_over_power(setup.transmitters[signal.server - 1].site.frequency,
                                                        setup.network.receiver));
            sink.result(prefix + "loss", signal.loss);
            sink.result(prefix + "antenna_gain", signal.antenna_gain);
        }
        sink.result(prefix + "best_server", signal.server);
        sink.result(prefix + "ground", setup.network.ground.spot_at(point.place).height);
        if (setup.settings.receiver.bandwidth) {
            sink.result(prefix + "sinr", signal.sinr);
        }
    }
}

void report_transmitters(const Setup& setup, Sink& sink) {
    const auto column = [&](const auto& part) {
        std::vector<std::decay_t<decltype(part(setup.transmitters[0]))>> values(setup.transmitters.size());
        std::transform(setup.transmitters.begin(), setup.transmitters.end(), values.begin(), part);
        return values;
    };
    if (setup.transmitters.empty()) {
        return;
    }
    std::vector<Values> columns =
        place_columns(column([](const Transmitter& own) { return own.site.origin.place; }), setup.coordinates);
    columns.insert(columns.begin(), {column([](const Transmitter& own) { return own.sector.number; }),
                                     column([](const Transmitter& own) { return own.name; })});
    for (double Site::*part : {&Site::ground, &Site::height, &Site::frequency}) {
        columns.emplace_back(column([part](const Transmitter& own) { return own.site.*part; }));
    }
    columns.emplace_back(column([](const Transmitter& own) { return own.sector.eirp; }));
    sink.table("transmitters", std::move(columns));
}

} // namespace lockstep::radio
