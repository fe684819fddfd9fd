#include "physics/granular/analysis/frames.hpp"

#include "engine/compute/reals.hpp"
#include "engine/input/stl.hpp"

namespace lockstep::granular {
namespace {

constexpr int most_cells_along = 32;
constexpr int cells_round_cylinder = 48;

bool shows_contacts(const Setup& setup) {
    return setup.run.has_field("contacts") || setup.run.has_field("normal_force");
}

/// The part of an endless wall that is drawn: a grid over two coordinates of its surface, in its own frame. Those of a
/// cylinder are along its axis, and round it in turns.
class Patch {
public:
    Patch(const WallShape& shape, const Box& seen, double cell) : shape_(shape), cell_(cell) {
        const Point& direction = shape.direction;
        first_ = direction_of(cross(std::abs(direction.y) < 0.9 ? Point{0, 1, 0} : Point{0, 0, 1}, direction));
        second_ = cross(direction, first_);
        for (int corner = 0; corner < 8; ++corner) {
            take(seen.corner(corner));
        }
    }

    void take(const Point& point) { bounds_.take(coordinates_of(point)); }

    [[nodiscard]] int cells(int axis) const {
        return is_round(axis) ? cells_round_cylinder
                              : int(maths::clamp(bounds_.sides()[axis] / cell_, 1.0, double(most_cells_along)));
    }

    [[nodiscard]] int cell_of(const Point& point) const {
        const Point place = coordinates_of(point);
        const auto along = [&](int axis) {
            const double share = is_round(axis) ? place.y : (place[axis] - bounds_.low[axis]) / bounds_.sides()[axis];
            return std::clamp(int(share * cells(axis)), 0, cells(axis) - 1);
        };
        return along(1) * cells(0) + along(0);
    }

    /// Two for each cell.
    [[nodiscard]] std::vector<Facet> triangles() const {
        std::vector<Facet> all;
        for (int row = 0; row < cells(1); ++row) {
            for (int column = 0; column < cells(0); ++column) {
                all.push_back({node(column, row), node(column + 1, row), node(column + 1, row + 1)});
                all.push_back({node(column, row), node(column + 1, row + 1), node(column, row + 1)});
            }
        }
        return all;
    }

private:
    [[nodiscard]] bool is_round(int axis) const { return axis == 1 && shape_.type == WallType::cylinder; }

    [[nodiscard]] Point coordinates_of(const Point& point) const {
        const Point offset = point - shape_.point;
        if (shape_.type == WallType::plane) {
            return {dot(offset, first_), dot(offset, second_), 0};
        }
        const double turns = std::atan2(dot(offset, second_), dot(offset, first_)) / (2 * maths::pi);
        return {dot(offset, shape_.direction), turns - std::floor(turns), 0};
    }

    [[nodiscard]] Point node(int column, int row) const {
        const double along = bounds_.low.x + bounds_.sides().x * column / cells(0);
        if (shape_.type == WallType::plane) {
            return shape_.point + along * first_ + (bounds_.low.y + bounds_.sides().y * row / cells(1)) * second_;
        }
        const auto turn = maths::portable::phasor(double(row) / cells(1));
        return shape_.point + along * shape_.direction + shape_.radius * (turn.cos * first_ + turn.sin * second_);
    }

    const WallShape& shape_;
    double cell_;
    Point first_;
    Point second_;
    Box bounds_;
};

class WallPicture {
public:
    WallPicture(const Setup& setup, const std::vector<WallContact>& contacts) : setup_(setup), contacts_(contacts) {}

    void add(int index, const Wall& wall) {
        if (wall.is_present) {
            wall.shape.type == WallType::mesh ? add_mesh(index, wall) : add_endless(index, wall);
        }
    }

    void move_into(Frame& frame) {
        frame.fields.push_back({"walls", std::move(corners_)});
        frame.fields.push_back({"wall", std::move(numbers_)});
        if (setup_.run.has_field("pressure")) {
            frame.fields.push_back({"pressure", std::move(pressures_)});
        }
    }

private:
    template <class Visit>
    void for_each_contact(int wall, const Visit& visit) const {
        for (const WallContact& contact : contacts_) {
            if (contact.wall == wall) {
                visit(contact);
            }
        }
    }

    void add_triangle(int index, const Wall& wall, const Facet& corners, double force) {
        for (const Point& corner : corners) {
            append(corners_, wall.state.pose.to_world(corner));
        }
        numbers_.push_back(index);
        pressures_.push_back(float(2 * force / norm(cross(corners[1] - corners[0], corners[2] - corners[0]))));
    }

    void add_mesh(int index, const Wall& wall) {
        const std::vector<Triangle>& triangles = setup_.meshes.triangles;
        std::vector<double> forces(triangles.size());
        for_each_contact(index, [&](const WallContact& contact) { forces[contact.triangle] += contact.normal_force; });
        for (std::size_t number = 0; number < triangles.size(); ++number) {
            if (triangles[number].wall == index) {
                add_triangle(index, wall, triangles[number].corners, forces[number]);
            }
        }
    }

    /// It is drawn as far as the scene reached at the start, and as far as grains touch it now.
    void add_endless(int index, const Wall& wall) {
        const Point start = setup_.walls[index].state.pose.centre;
        double largest = setup_.groups.empty() ? maths::infinity : 0;
        for (const Group& group : setup_.groups) {
            largest = std::max(largest, group.largest_radius);
        }
        Patch patch(wall.shape, {setup_.extent.low - start, setup_.extent.high - start}, 6 * largest);
        const Rotation to_own = wall.state.pose.rotation.inverse();
        for_each_contact(index, [&](const WallContact& contact) { patch.take(to_own(contact.arm)); });
        const std::vector<Facet> triangles = patch.triangles();
        std::vector<double> forces(triangles.size() / 2);
        for_each_contact(index, [&](const WallContact& contact) {
            forces[patch.cell_of(to_own(contact.arm))] += contact.normal_force;
        });
        for (std::size_t number = 0; number < triangles.size(); ++number) {
            add_triangle(index, wall, triangles[number], forces[number / 2] / 2);
        }
    }

    const Setup& setup_;
    const std::vector<WallContact>& contacts_;
    std::vector<float> corners_;
    std::vector<std::int32_t> numbers_;
    std::vector<float> pressures_;
};

/// `put(values, grain)` appends those of one.
template <class T, class Put>
void add_field(Frame& frame, const char* name, const std::vector<GrainState>& grains, int components, const Put& put) {
    std::vector<T> values;
    values.reserve(grains.size() * components);
    for (const GrainState& grain : grains) {
        put(values, grain);
    }
    frame.fields.push_back({name, std::move(values)});
}

void add_grains(Frame& frame, const Setup& setup, const std::vector<GrainState>& grains, const ForceSurvey& survey) {
    using Grain = const GrainState&;
    add_field<double>(frame, "position", grains, 3,
                      [&](auto& all, Grain one) { append(all, setup.space.wrapped(one.sphere.centre)); });
    add_field<double>(frame, "radius", grains, 1, [](auto& all, Grain one) { all.push_back(one.sphere.radius); });
    add_field<int>(frame, "id", grains, 1, [](auto& all, Grain one) { all.push_back(one.id); });
    const auto add_if_asked = [&]<class T>(T, const char* name, int components, const auto& put) {
        if (setup.run.has_field(name)) {
            add_field<T>(frame, name, grains, components, put);
        }
    };
    add_if_asked(0, "group", 1, [](auto& all, Grain one) { all.push_back(one.group); });
    with_real(setup.run.precision, [&](auto real) {
        add_if_asked(real, "velocity", 3, [](auto& all, Grain one) { append(all, one.sphere.velocity); });
        add_if_asked(real, "spin", 3, [](auto& all, Grain one) { append(all, one.sphere.spin); });
        add_if_asked(real, "force", 3, [&](auto& all, Grain one) { append(all, survey.forces[one.index].force); });
    });
    add_if_asked(0, "coordination", 1,
                 [&](auto& all, Grain one) { all.push_back(survey.forces[one.index].coordination); });
    add_if_asked(0.0F, "stress", 9, [&](auto& all, Grain one) {
        all.insert(all.end(), survey.stresses[one.index].begin(), survey.stresses[one.index].end());
    });
}

/// A line across a periodic seam sticks out of the domain.
void add_contacts(Frame& frame, const Space& space, const std::vector<GrainState>& grains, const ForceSurvey& survey) {
    std::vector<float> ends;
    std::vector<float> forces;
    auto grain = grains.begin();
    for (const GrainContact& contact : survey.grain_contacts) {
        grain = std::find_if(grain, grains.end(), [&](const GrainState& one) { return one.id == contact.id; });
        append(ends, space.wrapped(grain->sphere.centre));
        append(ends, space.wrapped(grain->sphere.centre) + contact.branch.as<double>());
        forces.push_back(contact.normal_force);
    }
    frame.fields.push_back({"contacts", std::move(ends)});
    frame.fields.push_back({"normal_force", std::move(forces)});
}

} // namespace

Frame frame_of(const Setup& setup, const Solver& solver, const Surveyor& surveyor, double time) {
    const std::vector<GrainState> grains = solver.grains();
    const ForceSurvey survey = surveyor.forces(setup.run.has_field("stress"), shows_contacts(setup));
    Frame frame{time, {}, {}};
    add_grains(frame, setup, grains, survey);
    if (!setup.walls.empty()) {
        WallPicture picture(setup, survey.wall_contacts);
        const std::vector<Wall> walls = solver.walls();
        for (int index = 0; index < std::ssize(walls); ++index) {
            picture.add(index, walls[index]);
        }
        picture.move_into(frame);
    }
    if (shows_contacts(setup)) {
        add_contacts(frame, setup.space, grains, survey);
    }
    if (!setup.solids.empty()) {
        add_solids(frame, setup, solver);
    }
    return frame;
}

double frame_bytes(const Setup& setup, double grains) {
    const auto vector = double(3 * bytes_of(setup.run.precision));
    double of_grain = 40 + (setup.run.has_field("stress") ? 36 : 0) + (shows_contacts(setup) ? 90 : 0);
    for (const char* field : {"velocity", "spin", "force"}) {
        of_grain += setup.run.has_field(field) ? vector : 0;
    }
    const std::size_t triangles =
        setup.meshes.triangles.size() + setup.walls.size() * most_cells_along * most_cells_along;
    double of_solids = 0;
    for (const SolidBody& solid : setup.solids) {
        of_solids += (24 + 3 * vector) * double(solid.masses.size()) + 80 * double(solid.mesh.elements.size());
    }
    return grains * (of_grain + 8) + of_solids + 48 * double(triangles) + 16384;
}

} // namespace lockstep::granular
