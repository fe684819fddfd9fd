#include "physics/granular/analysis/series.hpp"

#include <stdexcept>

namespace lockstep::granular {
namespace {

Variables series_of_wheel() {
    return {
        {"drawbar_pull", "N", "The contact forces along x. This and the next four are means since the last sample.",
         true},
        {"support", "N", "The contact forces along z.", true},
        {"torque", "N m", "With which the rig drives against the contact forces.", true},
        {"gross_traction", "N", "The torque over the radius.", true},
        {"resistance", "N", "The gross traction less the drawbar pull.", true},
        {"sinkage", units::length, "Of the lowest node, under the bed's level when the wheel was lowered; NaN before."},
        {"height", units::length, "The z of the axle."}};
}

class RowWriter {
public:
    explicit RowWriter(std::vector<double>& row) : next_(row.begin()), end_(row.end()) {}

    /// The lists and their writers agree only by their order, so a slip in one would shift all later series.
    void require_whole() const {
        if (next_ != end_) {
            throw std::logic_error("the series of grains do not match their declaration");
        }
    }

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
    std::vector<double>::iterator end_;
};

Point mean_of(const Point& sum, const Totals& totals) {
    return {sum.x / totals.mass, sum.y / totals.mass, sum.z / totals.mass};
}

void put_solids(RowWriter& writer, const Setup& setup, const Sample& sample) {
    auto support = sample.loads.begin() + std::ssize(setup.walls) + std::ssize(setup.solids);
    for (std::size_t index = 0; index < setup.solids.size(); ++index) {
        const SolidBody& body = setup.solids[index];
        const auto& [solid, nodes, strain_energy, sets] = sample.solids[index];
        const WallLoad& contacts = sample.loads[setup.walls.size() + index];
        writer.put_vectors({(1 / body.mass) * nodes.moment, (1 / body.mass) * nodes.momentum, contacts.force},
                           solid.is_present);
        writer.put({nodes.kinetic_energy, strain_energy, nodes.damping_loss}, solid.is_present);
        for (std::size_t left = body.settings->supports.size(); left > 0; --left) {
            writer.put_vectors({support++->force}, solid.is_present);
        }
        for (const Point& displacement : sets) {
            writer.put_vectors({displacement - solid.rim.shift}, solid.is_present);
        }
        if (const auto& wheel = body.settings->wheel) {
            const double torque = 0 - contacts.torque.y;
            const double traction = torque / wheel->radius;
            writer.put({contacts.force.x, contacts.force.z, torque, traction, traction - contacts.force.x,
                        sample.bed_levels[index] - nodes.box.low.z, solid.axle().z},
                       solid.is_present);
        }
    }
}

} // namespace

// `update_series` follows the order of these lists.

Variables series_of_all() {
    Variables series{{"count", units::none, "Of the grains that are present."},
                     {"mass", "kg", "Of those."},
                     {"removed_mass", "kg", "Of the grains that have left the domain, or that a stage has removed."},
                     {"kinetic_energy", "J", "Of the grains, with that of spin."},
                     {"coordination", units::none, "Touching grains per grain."},
                     {"max_overlap", units::none, "With a grain or a wall, over the smaller radius."}};
    add(series, "",
        components_of({{"momentum", "kg m/s", "Of the grains and solids."},
                       {"angular_momentum", "kg m^2/s", "Of those, about the origin."}}));
    return series;
}

Variables series_of_group(bool is_single) {
    Variables series{{"count", units::none, "Of the group's grains that are present."}, {"mass", "kg", "Of those."}};
    add(series, "",
        components_of({{"position", units::length, "Their centre of mass, not wrapped."},
                       {"velocity", units::speed, "The mean by mass."},
                       {"spin", units::spin, "The mean by mass."}}));
    if (is_single) {
        add(series, "",
            components_of({{"force", "N", "Of a single grain's contacts: the mean since the last sample.", true}}));
        series.push_back({"overlap", units::length, "The largest of a single grain."});
    }
    return series;
}

Variables series_of_wall() {
    return components_of({{"force", "N", "Of the grains and solids on it: the mean since the last sample.", true},
                          {"torque", "N m", "The same, about its centre.", true},
                          {"position", units::length, "Of its centre."},
                          {"velocity", units::speed, "Of its centre."},
                          {"spin", units::spin, "Of the wall."}});
}

Variables series_of_probe() {
    Variables series{{"count", units::none, "Of the grains whose centres are inside."},
                     {"mass", "kg", "Of those."},
                     {"solid_fraction", units::none, "Their volume over the region's."}};
    add(series, "", components_of({{"velocity", units::speed, "Their mean by mass; NaN if there are none."}}));
    return series;
}

Variables series_of_contacts() {
    return {{"contact_energy", "J", "In a run with solids: what the springs of the grains' contacts hold."},
            {"contact_loss", "W", "The same: what those contacts lose to friction and damping, at that instant."}};
}

Variables series_of_solid(const SolidSettings& solid) {
    Variables series =
        components_of({{"position", units::length, "Of its centre of mass."},
                       {"velocity", units::speed, "Of its centre of mass."},
                       {"contact_force", "N", "Of grains and planes: the mean since the last sample.", true}});
    add(series, "",
        {{"kinetic_energy", "J", "Of its nodes."},
         {"strain_energy", "J", "With that of bending within its elements."},
         {"damping_loss", "W", "What its damping takes, at that instant."}});
    for (const auto& support : solid.supports) {
        add(series, "supports." + support.name + ".",
            components_of({{"force", "N", "On the solid: the mean since the last sample.", true}}));
    }
    for (const std::string& set : set_names(solid)) {
        add(series, "sets." + set + ".",
            components_of({{"displacement", units::length, "The mean of its nodes; for a wheel, less the axle's."}}));
    }
    add(series, "wheel.", solid.wheel ? series_of_wheel() : Variables());
    return series;
}

void update_series(std::vector<double>& row, const Setup& setup, const Sample& sample) {
    RowWriter writer(row);
    Totals all = sample.census.of_all_groups();
    for (const SolidCensus& one : sample.solids) {
        all.momentum = all.momentum + (one.solid.is_present ? one.nodes.momentum : Point());
        all.angular_momentum = all.angular_momentum + (one.solid.is_present ? one.nodes.angular_momentum : Point());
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
    if (!setup.solids.empty()) {
        writer.put({all.contacts.stored, all.contacts.loss});
        put_solids(writer, setup, sample);
    }
    writer.require_whole();
}

} // namespace lockstep::granular
