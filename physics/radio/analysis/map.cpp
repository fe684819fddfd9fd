#include "physics/radio/analysis/map.hpp"

#include "engine/compute/collectives.hpp"
#include "engine/compute/cpu.hpp"
#include "engine/compute/reals.hpp"
#include "physics/radio/analysis/spots.hpp"

namespace lockstep::radio {
namespace {

template <class Real>
std::vector<Real> ground_under(const Lattice& map, const Ground& ground, int threads) {
    std::vector<Real> heights(map.cells());
    Cpu(threads).for_each_task(map.rows, [&](int row, int /*worker*/) {
        for (int column = 0; column < map.columns; ++column) {
            heights[std::size_t(map.rows - 1 - row) * map.columns + column] =
                Real(ground.spot_at({map.x_of(column), map.y_of(row)}).height);
        }
    });
    return heights;
}

template <class Real>
std::vector<Real> field_strengths(std::vector<Real> powers, const std::vector<std::int32_t>& servers,
                                  const Areas& areas) {
    for (std::size_t cell = 0; cell < powers.size(); ++cell) {
        powers[cell] = Real(areas.field_strength(powers[cell], servers[cell]));
    }
    return powers;
}

} // namespace

MapRecord::MapRecord(const Setup& setup, const Execution& execution)
    : setup_(setup), execution_(execution), areas_(setup) {
    const std::size_t cells = setup.run.frame_every && execution.ranks.is_first() ? setup.map->cells() : 0;
    servers_.resize(cells);
    for (Values* values : {&power_, &sinr_, &loss_, &antenna_gain_}) {
        with_real(execution.precision, [&]<class Real>(Real) { *values = std::vector<Real>(cells); });
    }
}

template <class Real>
Moments MapRecord::count_tile(Tile tile, const Signal<Real>* signals, Areas& areas) const {
    const Lattice& map = *setup_.map;
    Moments moments;
    for (int row = tile.row; row < std::min(tile.row + tile_side, map.rows); ++row) {
        const double weight = setup_.coordinates.is_geographic() ? std::cos(map.y_of(row) * degree) : 1;
        for (int column = tile.column; column < std::min(tile.column + tile_side, map.columns); ++column) {
            const Signal<Real>& signal = signals[(row - tile.row) * tile_side + column - tile.column];
            if (signal.server != 0 && !std::isfinite(signal.sinr)) {
                throw RunFailure("the signal at " + setup_.coordinates.described({map.x_of(column), map.y_of(row)}) +
                                 " is not a finite number; check the heights and powers, or use precision: double");
            }
            areas.count({signal.power, signal.sinr, 0, 0, signal.server}, weight, moments);
        }
    }
    return moments;
}

template <class Real>
void MapRecord::keep_tile(Tile tile, const Signal<Real>* signals) {
    const Lattice& map = *setup_.map;
    for (int row = tile.row; row < std::min(tile.row + tile_side, map.rows); ++row) {
        for (int column = tile.column; column < std::min(tile.column + tile_side, map.columns); ++column) {
            const Signal<Real>& signal = signals[(row - tile.row) * tile_side + column - tile.column];
            const std::size_t cell = std::size_t(map.rows - 1 - row) * map.columns + column;
            servers_[cell] = signal.server;
            std::get<std::vector<Real>>(power_)[cell] = signal.power;
            std::get<std::vector<Real>>(sinr_)[cell] = signal.sinr;
            std::get<std::vector<Real>>(loss_)[cell] = signal.loss;
            std::get<std::vector<Real>>(antenna_gain_)[cell] = signal.antenna_gain;
        }
    }
}

template <class Real>
void MapRecord::add_signals(std::int64_t first_tile, std::int64_t end_tile, const Signal<Real>* signals) {
    constexpr int tiles_worth_a_thread = 64;
    const Ranks& ranks = execution_.ranks;
    const auto tile_number = [&](int rank, std::int64_t index) {
        const Hand hand{rank, ranks.count};
        return hand.item_at(hand.count_below(first_tile) + index);
    };
    const auto tiles = int(hand_of(ranks).count_below(end_tile) - hand_of(ranks).count_below(first_tile));
    const Cpu host(std::clamp(tiles / tiles_worth_a_thread, 1, execution_.threads));
    std::vector<Areas> of_workers(host.threads(), Areas(setup_));
    std::vector<Moments> own(tiles);
    host.for_each_task(tiles, [&](int tile, int worker) {
        own[tile] = count_tile(tile_of(*setup_.map, tile_number(ranks.own, tile)),
                               signals + std::size_t(tile) * tile_cells, of_workers[worker]);
    });
    std::for_each(of_workers.begin() + 1, of_workers.end(), [&](const Areas& more) { of_workers[0].add(more); });
    of_workers[0].sum_over(ranks);
    areas_.add(of_workers[0]);

    std::vector<Moments> in_order(ranks.is_first() ? end_tile - first_tile : 0);
    gather_each<Moments>(ranks, own, [&](int rank, std::span<const Moments> part) {
        for (std::int64_t tile = 0; tile < std::ssize(part); ++tile) {
            in_order[tile_number(rank, tile) - first_tile] = part[tile];
        }
    });
    std::for_each(in_order.begin(), in_order.end(), [&](const Moments& moments) { moments_.add(moments); });

    if (setup_.run.frame_every) {
        gather_each(ranks, std::span(signals, std::size_t(tiles) * tile_cells), [&](int rank, auto part) {
            host.for_each_task(int(part.size() / tile_cells), [&](int tile, int /*worker*/) {
                keep_tile(tile_of(*setup_.map, tile_number(rank, tile)), &part[std::size_t(tile) * tile_cells]);
            });
        });
    }
}

void MapRecord::add(std::int64_t first_tile, std::int64_t end_tile, const void* signals) {
    with_real(execution_.precision,
              [&]<class Real>(Real) { add_signals(first_tile, end_tile, static_cast<const Signal<Real>*>(signals)); });
}

void MapRecord::state(Archive& archive) {
    archive.number("moments/reached", moments_.reached);
    archive.number("moments/power", moments_.power);
    archive.number("moments/power_squared", moments_.power_squared);
    archive.number("moments/sinr", moments_.sinr);
    archive.number("moments/sinr_squared", moments_.sinr_squared);
    areas_.state(archive);
    archive.array("map/best_server", servers_, servers_.size());
    with_real(execution_.precision, [&]<class Real>(Real) {
        archive.array("map/power", std::get<std::vector<Real>>(power_), servers_.size());
        archive.array("map/sinr", std::get<std::vector<Real>>(sinr_), servers_.size());
        archive.array("map/loss", std::get<std::vector<Real>>(loss_), servers_.size());
        archive.array("map/antenna_gain", std::get<std::vector<Real>>(antenna_gain_), servers_.size());
    });
}

template <class Real>
Frame MapRecord::frame() {
    const Lattice& map = *setup_.map;
    const bool in_degrees = setup_.coordinates.is_geographic();
    const char* unit = in_degrees ? "deg" : units::length;
    Frame frame{0,
                {{in_degrees ? "lon" : "x", map.x_of(0), map.width, map.columns, unit},
                 {in_degrees ? "lat" : "y", map.y_of(map.rows - 1), map.height, map.rows, unit}},
                {}};
    frame.georeference = {map, setup_.coordinates.system()};
    std::map<std::string, Values> fields;
    if (setup_.run.has_field("field_strength")) {
        fields["field_strength"] = field_strengths(std::get<std::vector<Real>>(power_), servers_, areas_);
    }
    fields["ground"] = ground_under<Real>(map, setup_.network.ground, execution_.threads);
    fields["power"] = std::move(power_);
    fields["sinr"] = std::move(sinr_);
    fields["loss"] = std::move(loss_);
    fields["antenna_gain"] = std::move(antenna_gain_);
    fields["best_server"] = std::move(servers_);
    for (const std::string& name : setup_.run.fields) {
        frame.fields.push_back({name, std::move(fields.at(name))});
    }
    return frame;
}

void MapRecord::report(Sink& sink) {
    areas_.report(moments_, sink);
    if (setup_.run.has_fields()) {
        sink.frame(with_real(execution_.precision, [&]<class Real>(Real) { return frame<Real>(); }));
    }
}

} // namespace lockstep::radio
