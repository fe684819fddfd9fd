#pragma once

#include "physics/granular/method/neighbourhood.hpp"

/// Where a grain touches the walls.
namespace lockstep::granular {

struct WallTouch {
    Point normal;
    Point arm;           ///< from the wall's centre to the contact point
    double distance = 0; ///< of the grain's centre
    double share = 1;    ///< of its force
    int triangle = -1;
    int filler = 0; ///< see `Whole`
};

/// The distance is negative behind a plane, and outside a cylinder.
LOCKSTEP_HOST_DEVICE WallTouch nearest_on_endless(const Wall& wall, const Point& centre) {
    const Point offset = centre - wall.point;
    WallTouch touch{wall.direction, {}, dot(offset, wall.direction)};
    if (wall.shape.type == WallType::cylinder) {
        const Point inward = touch.distance * wall.direction - offset;
        touch.normal = direction_of(inward);
        touch.distance = wall.shape.radius - norm(inward);
    }
    touch.arm = centre - wall.state.pose.centre - touch.distance * touch.normal;
    return touch;
}

/// Of the wall's surface, at a contact.
LOCKSTEP_HOST_DEVICE Point velocity_at(const WallState& wall, const WallTouch& place) {
    return wall.velocity + cross(wall.spin, place.arm) + across(place.normal, wall.surface_velocity);
}

/// Whether a centre is in a solid that is present, or in the space that a tire goes round.
LOCKSTEP_HOST_DEVICE bool is_within(const Wall& surface, const Triangle* triangles, const BoxNode* nodes,
                                    const Space& space, const Point& centre) {
    const int root = surface.shape.first_node;
    const Point middle = nodes[root].box.middle();
    const Point off_edges = product({1e-9, 0.618e-9, 0}, nodes[root].box.sides()); // round numbers would lie on them
    const Crossings found = crossings_of(triangles, nodes, root, middle + space.nearest(centre - middle) + off_edges);
    return surface.is_present && found.above > 0 && found.below > 0 && (surface.shape.is_ring || found.is_inside());
}

/// It is never wrongly false.
LOCKSTEP_HOST_DEVICE bool may_touch_walls(const Neighbourhood& near, const Row& row, const Place& place) {
    const Point wrapped = near.space.wrapped(place.centre);
    const double reach = place.radius * (1 + 1e-9);
    bool may_touch = row.faces > 0;
    for (int index = 0; index < near.wall_count; ++index) {
        if (const Wall& wall = near.walls[index]; wall.is_present && wall.shape.type != WallType::mesh) {
            const Point offset = wrapped - wall.point;
            const double along = dot(offset, wall.direction);
            const Point inward = along * wall.direction - offset;
            may_touch |= wall.shape.type == WallType::plane
                             ? maths::abs(along) < reach
                             : dot(inward, inward) >= maths::square(maths::max(wall.shape.radius - reach, 0.0));
        }
    }
    return may_touch;
}

/// Where a grain touches one mesh. A flat mesh gives one point, however it is cut.
struct MeshTouches {
    std::array<WallTouch, most_touches> kept;
    int count = 0;
    int end_face = 0; ///< the first of the next wall

    /// A point is hidden if it lies on or behind the tangent plane of one that is kept.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool hides(const Point& to_centre, double radius) const {
        for (int index = 0; index < count; ++index) {
            if (dot(to_centre, kept[index].normal) >= kept[index].distance - 1e-4 * radius) {
                return true;
            }
        }
        return false;
    }

    /// Points whose normals are within 20 degrees are facets of one curved wall, and share one force.
    LOCKSTEP_HOST_DEVICE void share_forces(double radius) {
        constexpr double cos_20_degrees = 0.9396926207859084;
        for (int index = 0; index < count && count > 1; ++index) {
            double overlaps = 0;
            for (int other = 0; other < count; ++other) {
                const bool is_alike = other == index || dot(kept[index].normal, kept[other].normal) >= cos_20_degrees;
                overlaps += is_alike ? radius - kept[other].distance : 0;
            }
            kept[index].share = (radius - kept[index].distance) / overlaps;
        }
    }
};

/// The faces of one wall in a grain's row.
struct FaceRun {
    const Face* faces = nullptr;
    int count = 0;
    std::uint32_t ruled_out = 0; ///< a bit for each of the first 32

    static LOCKSTEP_HOST_DEVICE std::uint32_t bit_of(int face) { return face < 32 ? 1U << face : 0; }
};

/// Keeps the nearest point that is not hidden, in the wall's frame. Returns how many there were to choose from.
LOCKSTEP_HOST_DEVICE int keep_nearest(MeshTouches& touches, const Neighbourhood& near, const Wall& mesh, FaceRun& run,
                                      const Place& place) {
    WallTouch nearest{{}, {}, place.radius};
    int candidates = 0;
    for (int index = 0; index < run.count; ++index) {
        if ((run.ruled_out & FaceRun::bit_of(index)) != 0) {
            continue;
        }
        const Face face = run.faces[index];
        const Point image = near.space.image(place.centre, face.laps);
        const Point centre = mesh.shape.is_solid ? image : mesh.state.pose.to_own(image);
        const Triangle& triangle = near.triangles[face.triangle];
        const Point shortest = triangle.shortest_to(centre, place.radius);
        const double square = dot(shortest, shortest);
        const double distance = square <= place.radius * place.radius ? maths::sqrt(square) : place.radius;
        if (distance < place.radius && mesh.shape.met_from.holds(image, place.radius) &&
            !touches.hides(shortest, place.radius)) {
            ++candidates;
            if (distance < nearest.distance) {
                const Point normal = distance > 0 ? (1 / distance) * shortest : triangle.normal;
                nearest = {normal, centre - shortest, distance, 1, face.triangle};
            }
        } else {
            run.ruled_out |= FaceRun::bit_of(index);
        }
    }
    if (candidates > 0) {
        touches.kept[touches.count++] = nearest;
    }
    return candidates;
}

/// Among the faces from `face` on that belong to the wall. They are counted with no early end, so that a GPU asks for
/// all their triangles at once.
LOCKSTEP_OUT_OF_LINE void touch_mesh(MeshTouches& touches, const Neighbourhood& near, int wall, int face, int end,
                                     Place place) {
    FaceRun run{near.faces + face};
    for (int next = face; next < end; ++next) {
        run.count += int(near.triangles[near.faces[next].triangle].wall == wall);
    }
    touches.end_face = face + run.count;
    while (keep_nearest(touches, near, near.walls[wall], run, place) > 1 && touches.count < most_touches) {
    }
    touches.share_forces(place.radius);
    const Rotation& rotation = near.walls[wall].state.pose.rotation;
    for (int index = 0; index < touches.count; ++index) {
        touches.kept[index].normal = rotation(touches.kept[index].normal);
        touches.kept[index].arm = rotation(touches.kept[index].arm);
    }
}

/// Calls `visit(wall, touch)` in the order of the walls. A plane or a cylinder reaches so far behind itself.
template <class Visit>
LOCKSTEP_HOST_DEVICE void for_each_wall_touch(const Neighbourhood& near, const Row& row, const Place& place,
                                              double behind, const Visit& visit) {
    const Point wrapped = near.space.wrapped(place.centre);
    const int end = row.first_face + row.faces;
    int face = row.first_face;
    for (int index = 0; index < near.wall_count; ++index) {
        const Wall& wall = near.walls[index];
        if (wall.shape.type != WallType::mesh) {
            const WallTouch touch = nearest_on_endless(wall, wrapped);
            if (wall.is_present && touch.distance < place.radius && touch.distance > -behind) {
                visit(index, touch);
            }
        } else if (face < end && near.triangles[near.faces[face].triangle].wall == index) {
            MeshTouches touches;
            touch_mesh(touches, near, index, face, end, place);
            for (int kept = 0; kept < touches.count; ++kept) {
                visit(index, touches.kept[kept]);
            }
            face = touches.end_face;
        }
    }
}

} // namespace lockstep::granular
