#include "physics/granular/analysis/outputs.hpp"

#include "engine/model/variables.hpp"

namespace lockstep::granular {
namespace {

using When = FieldOutput::When;

constexpr const char* turning = "rad/s";

void add_fields(Outputs& outputs, bool has_walls) {
    outputs.parts = {
        {"grains", "grain", "position", 1}, {"walls", "triangle", "walls", 3}, {"contacts", "contact", "contacts", 2}};
    outputs.fields = {
        {"position", units::length, When::always, "Of a grain's centre, wrapped into a periodic domain.", 3},
        {"radius", units::length, When::always, "Of a grain."},
        {"id", units::none, When::always, "From 0, in the order in which the grains were added."},
        {"group", units::none, When::by_default, "From 0, in the order of model.grains."},
        {"velocity", units::speed, When::by_default, "Over the last step.", 3},
        {"spin", turning, When::by_default, "Over the last step.", 3},
        {"force", "N", When::by_default, "Of all contacts on a grain.", 3},
        {"coordination", units::none, When::by_default, "The grains that touch it."},
        {"stress", "Pa", When::on_request, "The sum of branch i times force j, over its volume; a pull is positive.",
         9},
        {"contacts", units::length, When::on_request, "The centres of two grains that touch.", 6, true, 2},
        {"normal_force", "N", When::on_request, "Of such a contact, less its cohesion. Each brings the other.", 1, true,
         2}};
    if (has_walls) {
        outputs.fields.insert(
            outputs.fields.end(),
            {{"walls", units::length, When::always, "The corners of a wall's triangle, as it is posed.", 9, true, 1},
             {"wall", units::none, When::always, "Of such a triangle: from 0, in the order of model.walls.", 1, true,
              1},
             {"pressure", "Pa", When::by_default, "The normal forces on it at that instant, over its area.", 1, true,
              1}});
    }
}

// `update_series` follows the order of these lists.

Variables series_of_all() {
    Variables series{{"count", units::none, "Of the grains that are present."},
                     {"mass", "kg", "Of those."},
                     {"removed_mass", "kg", "Of the grains that have left the domain, or that a stage has removed."},
                     {"kinetic_energy", "J", "With that of spin."},
                     {"coordination", units::none, "Touching grains per grain."},
                     {"max_overlap", units::none, "With a grain or a wall, over the smaller radius."}};
    add(series, "",
        components_of({{"momentum", "kg m/s", "Of the grains."},
                       {"angular_momentum", "kg m^2/s", "Of the grains, about the origin."}}));
    return series;
}

Variables series_of_group(bool is_single) {
    Variables series{{"count", units::none, "Of the group's grains that are present."}, {"mass", "kg", "Of those."}};
    add(series, "",
        components_of({{"position", units::length, "Their centre of mass, not wrapped."},
                       {"velocity", units::speed, "The mean by mass."},
                       {"spin", turning, "The mean by mass."}}));
    if (is_single) {
        add(series, "",
            components_of({{"force", "N", "Of a single grain's contacts: the mean since the last sample.", true}}));
        series.push_back({"overlap", units::length, "The largest of a single grain."});
    }
    return series;
}

Variables series_of_wall() {
    return components_of({{"force", "N", "Of the grains on it: the mean since the last sample.", true},
                          {"torque", "N m", "The same, about its centre.", true},
                          {"position", units::length, "Of its centre."},
                          {"velocity", units::speed, "Of its centre."},
                          {"spin", turning, "Of the wall."}});
}

Variables series_of_probe() {
    Variables series{{"count", units::none, "Of the grains whose centres are inside."},
                     {"mass", "kg", "Of those."},
                     {"solid_fraction", units::none, "Their volume over the region's."}};
    add(series, "", components_of({{"velocity", units::speed, "Their mean by mass; NaN if there are none."}}));
    return series;
}

class RowWriter {
public:
    explicit RowWriter(std::vector<double>& row) : next_(row.begin()) {}

    void put(std::initializer_list<double> values, bool is_new = true) {
        next_ = is_new ? std::copy(values.begin(), values.end(), next_) : next_ + std::ssize(values);
    }

    void put_vectors(std::initializer_list<Point> vectors, bool is_new = true) {
        for (const Point& vector : vectors) {
            put({vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}, is_new);
        }
    }

private:
    std::vector<double>::iterator next_;
};

Point mean_of(const Point& sum, const Totals& totals) {
    return {sum.x / totals.mass, sum.y / totals.mass, sum.z / totals.mass};
}

} // namespace

Outputs outputs_of(const Settings& settings) {
    Outputs outputs;
    add_fields(outputs, !settings.walls.empty());
    Variables series = series_of_all();
    for (const auto& [name, group] : settings.grains) {
        const bool is_single = group.type == GrainSettings::Type::single;
        add(series, "grains." + name + ".", series_of_group(is_single));
        outputs.curves.push_back({"grains." + name + ".passing",
                                  units::none,
                                  {"diameter", units::length},
                                  "The fraction of the mass that is finer, of all its grains that were added."});
        if (is_single) {
            add(outputs.results, "grains." + name + ".",
                {{"peak_force", "N", "Of a single grain's contacts together, at any step."},
                 {"peak_overlap", units::length, "Of a single grain, at any step."},
                 {"contact_time", units::time, "For which a single grain has touched anything."}});
        }
    }
    for (const auto& wall : settings.walls) {
        add(series, "walls." + wall.name + ".", series_of_wall());
    }
    for (const auto& probe : settings.probes) {
        add(series, "probes." + probe.name + ".", series_of_probe());
    }
    for (const auto& stage : settings.stages) {
        outputs.results.push_back({"stages." + stage.name + ".step", units::time,
                                   "Its grain_steps_per_second and list_builds are under timing."});
    }
    for (const Variable& one : series) {
        outputs.results.push_back({one.name, one.unit, "The last value of that series."});
    }
    outputs.series.push_back({{"time", units::time}, series});
    return outputs;
}

Outputs possible_outputs() {
    Settings settings;
    settings.grains = {{"NAME"}};
    settings.walls = {{"NAME"}};
    settings.probes = {{"NAME"}};
    settings.stages = {{"NAME"}};
    Outputs outputs = outputs_of(settings);
    outputs.results.resize(outputs.results.size() - outputs.series[0].series.size());
    outputs.results.push_back({"SERIES", "", "Each series gives a result of its name: its last value."});
    return outputs;
}

void update_series(std::vector<double>& row, const Setup& setup, const Sample& sample) {
    RowWriter writer(row);
    Totals all;
    for (const Totals& group : sample.census.groups) {
        all.add(group);
    }
    writer.put({all.count, all.mass, sample.removed_mass, all.kinetic_energy, all.touching / std::max(all.count, 1.0),
                all.depth});
    writer.put_vectors({all.momentum, all.angular_momentum});
    for (std::size_t index = 0; index < setup.groups.size(); ++index) {
        const Totals& group = sample.census.groups[index];
        writer.put({group.count, group.mass}, sample.has_group[index]);
        writer.put_vectors({mean_of(group.moment, group), mean_of(group.momentum, group), mean_of(group.spin, group)},
                           group.count > 0);
        if (setup.groups[index].kind.is_single) {
            writer.put_vectors({sample.forces[index]}, sample.has_group[index]);
            writer.put({group.overlap}, group.count > 0);
        }
    }
    for (std::size_t index = 0; index < sample.walls.size(); ++index) {
        const WallState& wall = sample.walls[index].state;
        const WallLoad& load = sample.loads[index];
        writer.put_vectors({load.force, load.torque, wall.pose.centre, wall.velocity, wall.spin},
                           sample.walls[index].is_present);
    }
    for (std::size_t index = 0; index < sample.census.probes.size(); ++index) {
        const Totals& probe = sample.census.probes[index];
        writer.put(
            {probe.count, probe.mass, probe.volume / setup.settings.probes[index].value.region.region().volume()});
        writer.put_vectors({mean_of(probe.momentum, probe)});
    }
}

/// It has a point wherever the mass or the size has grown by a little, and one at the foot of each jump.
Curve passing_curve(const Group& group, int count) {
    constexpr double little = 0.005;
    std::vector<double> radii(count);
    double whole = 0;
    for (int number = 0; number < count; ++number) {
        radii[number] = group.radius(number);
    }
    std::sort(radii.begin(), radii.end());
    for (const double radius : radii) {
        whole += ball_volume(radius);
    }
    Curve curve;
    double finer = 0;
    for (auto first = radii.begin(), end = first; first != radii.end(); first = end) {
        const double before = finer / whole;
        for (; end != radii.end() && *end == *first; ++end) {
            finer += ball_volume(*end);
        }
        const double diameter = 2 * *first;
        const double foot = diameter * (1 - 1e-9);
        if (finer / whole - before > little && (curve.values.empty() || foot > curve.abscissae.back())) {
            curve.abscissae.push_back(foot);
            curve.values.push_back(before);
        }
        if (curve.values.empty() || end == radii.end() || finer / whole - curve.values.back() > little ||
            diameter > curve.abscissae.back() * (1 + 2 * little)) {
            curve.abscissae.push_back(diameter);
            curve.values.push_back(finer / whole);
        }
    }
    return curve;
}

} // namespace lockstep::granular
