#include "physics/radio/simulation.hpp"

#include "engine/compute/collectives.hpp"
#include "engine/compute/stopwatch.hpp"
#include "physics/radio/analysis/map.hpp"
#include "physics/radio/analysis/spots.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

/// Cells of the map that hold all within a site's radius.
CellWindow reach_of(const Site& site, const Lattice& map, bool is_geographic) {
    Location reach{site.radius, site.radius};
    if (is_geographic) {
        const double arc = std::min(site.radius / earth_radius, maths::pi / 2);
        const double sine = std::sin(arc) / site.origin.cos_latitude;
        reach = {sine < 1 ? std::asin(sine) / degree : 360, arc < maths::pi / 2 ? arc / degree : 180};
    }
    const auto held = [](double index, int count) { return int(std::clamp(index, 0.0, double(count))); };
    const Location& centre = site.origin.place;
    const int column = held(map.column_of(centre.x - reach.x), map.columns);
    const int row = held(map.row_of(centre.y + reach.y), map.rows);
    return {column, row, held(map.column_of(centre.x + reach.x) + 2, map.columns) - column,
            held(map.row_of(centre.y - reach.y) + 2, map.rows) - row};
}

void warn_of_ranges(const Work& work, Sink& sink) {
    constexpr std::array<const char*, Propagation::types> ranges{
        "",
        "",
        "Hata's model (150 to 1500 MHz, 1 to 20 km, masts of 30 to 200 m, receivers at 1 to 10 m)",
        "COST-231 (1500 to 2000 MHz, 1 to 20 km, masts of 30 to 200 m, receivers at 1 to 10 m)",
        "TR 38.901 (from 0.5 GHz, 10 m to 5 km or for rma in sight 10 km; receivers from 1.5 m to under 13 m for uma "
        "and to 22.5 m for umi; for rma masts of 10 to 150 m and receivers at 1 to 10 m)",
        "P.1812 (250 m to 3000 km, latitudes up to 80 degrees)"};
    for (int type = 0; type < Propagation::types; ++type) {
        if (const std::int64_t outside = work.out_of_range[type]; outside > 0) {
            sink.warning(fmt::format("model.propagation: {:.3g} % of its paths ({} of {}) are outside the range of {}",
                                     100.0 * double(outside) / double(work.paths[type]), outside, work.paths[type],
                                     ranges[type]));
        }
    }
}

Work sum_over(const Ranks& ranks, const Work& own) {
    Work sum;
    for (const Work& work : all_gather(ranks, std::vector{own})) {
        sum.add(work);
    }
    return sum;
}

class RadioSimulation final : public Simulation {
public:
    RadioSimulation(const Setup& setup, const Execution& execution)
        : setup_(setup), execution_(execution), network_(setup.network), tiles_(setup.map ? tiles_in(*setup.map) : 0) {
        if (!setup.map) {
            return;
        }
        stepper_ = stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper));
        // Tiles differ in cost and cores in speed, which evens out if ranks meet less often.
        least_tiles_ = greatest_of(execution.ranks, stepper_->least_tiles()) * (execution.ranks.are_many() ? 4 : 1);
        record_.emplace(setup, execution);
        network_.longest_stretch = longest_stretch(network_.ground, execution.precision);
        if (execution.backend == Backend::cuda) {
            copy_network();
        }
        std::vector<CellWindow> reaches(setup.sites.size());
        std::transform(setup.sites.begin(), setup.sites.end(), reaches.begin(),
                       [&](const Site& site) { return reach_of(site, *setup.map, network_.ground.is_geographic); });
        batch_ = {*setup.map,
                  array_of<CellWindow>(*stepper_, reaches),
                  hand_of(execution.ranks),
                  0,
                  0,
                  stepper_->allocate<std::byte>(
                      bytes_in(std::min<std::int64_t>(hand_of(execution.ranks).count_below(tiles_), most_tiles))),
                  stepper_->allocate<Work>(1)};
    }

    [[nodiscard]] Progress progress() const override {
        return {{0, done_}, tiles_ > 0 ? double(done_) / double(tiles_) : 1, done_ >= tiles_, double(work_.samples)};
    }

    void advance() override {
        const Stopwatch watch;
        const Ranks& ranks = execution_.ranks;
        const std::int64_t wanted = std::max(pacer_.steps(), least_tiles_);
        const std::int64_t each = std::min<std::int64_t>(wanted, most_tiles);
        const std::int64_t end = std::min(done_ + each * ranks.count, tiles_);
        batch_.first_place = batch_.hand.count_below(done_);
        batch_.tiles = int(batch_.hand.count_below(end) - batch_.first_place);
        const Work none;
        stepper_->upload(batch_.work, std::span(&none, 1));
        if (batch_.tiles > 0) {
            stepper_->cover(network_, batch_);
        }
        const HostView<std::byte> signals =
            stepper_->view(static_cast<const std::byte*>(batch_.signals), bytes_in(batch_.tiles));
        record_->add(done_, end, signals.get());
        work_.add(sum_over(ranks, download(*stepper_, batch_.work, 1)[0]));
        done_ = end;
        pacer_.record(each, largest_of(ranks, watch.seconds()));
    }

    void publish(Sink& /*sink*/) override {}

    void finish(Sink& sink) override {
        if (!execution_.ranks.is_first()) {
            return;
        }
        Work all = work_;
        if (record_) {
            sink.result("map.paths", double(work_.all_paths()));
            sink.result("map.samples", double(work_.samples));
            record_->report(sink);
        }
        report_points(setup_, sink, all);
        report_links(setup_, sink, all);
        report_drive_tests(setup_, sink, all);
        if (record_) {
            record_->report_servers(sink);
        }
        report_transmitters(setup_, sink);
        warn_of_ranges(all, sink);
    }

    void state(Archive& archive) override {
        archive.number("map/tiles", done_);
        archive.number("work/samples", work_.samples);
        for (int type = 0; type < Propagation::types; ++type) {
            archive.number(fmt::format("work/paths/{}", type), work_.paths[type]);
            archive.number(fmt::format("work/out_of_range/{}", type), work_.out_of_range[type]);
        }
        if (Archive* whole = archive.on_first_rank(); record_ && whole != nullptr) {
            record_->state(*whole);
        }
    }

    [[nodiscard]] std::map<std::string, double> speeds(double seconds) const override {
        return {{"paths_per_second", seconds > 0 ? double(work_.all_paths()) / seconds : 0}};
    }

    [[nodiscard]] std::size_t allocated_bytes() const override {
        return (stepper_ ? stepper_->allocated_bytes() : 0) +
               (execution_.backend == Backend::cpu ? setup_.arrays.bytes() : 0);
    }

private:
    [[nodiscard]] std::size_t bytes_in(std::int64_t tiles) const {
        return tiles * tile_cells *
               (execution_.precision == Precision::float32 ? sizeof(Signal<float>) : sizeof(Signal<double>));
    }

    void copy_network() {
        const auto copy = [&]<class T>(const std::vector<T>& values) {
            return values.empty() ? nullptr : array_of<T>(*stepper_, values);
        };
        network_.ground.heights = copy(setup_.arrays.heights);
        network_.ground.clutter_heights = copy(setup_.arrays.clutter_heights);
        network_.ground.codes = copy(setup_.arrays.codes);
        network_.ground.classes = copy(setup_.arrays.classes);
        network_.sites = copy(setup_.sites);
        network_.sectors = copy(setup_.sectors);
        network_.antennas = copy(setup_.antennas);
        network_.patterns = copy(setup_.patterns);
    }

    const Setup& setup_;
    Execution execution_;
    Network network_;
    std::int64_t tiles_;
    std::int64_t least_tiles_ = 0; ///< of a rank in one batch
    std::int64_t done_ = 0;
    Work work_;
    std::unique_ptr<Stepper> stepper_;
    std::optional<MapRecord> record_;
    Batch batch_{};
    BatchPacer pacer_;
};

} // namespace

std::unique_ptr<Simulation> start_simulation(const Setup& setup, const Execution& execution) {
    return std::make_unique<RadioSimulation>(setup, execution);
}

} // namespace lockstep::radio
