#include "physics/relaxation/setup/polygons.hpp"

#include "engine/scenario/input_error.hpp"
#include "engine/scenario/vector_text.hpp"

namespace lockstep::relaxation {
namespace {

constexpr std::size_t most_clipped_corners = 2000;

/// A polygon as it is seen against its mean normal.
class Outline {
public:
    Outline(std::span<const int> polygon, const std::vector<Vector>& points) : points_(points) {
        std::unique_copy(polygon.begin(), polygon.end(), std::back_inserter(corners_));
        if (corners_.size() > 1 && corners_.front() == corners_.back()) {
            corners_.pop_back();
        }
        Vector area;
        for (std::size_t corner = 2; corner < corners_.size(); ++corner) {
            area = area + area_of({corners_[0], corners_[corner - 1], corners_[corner]});
        }
        normal_ = direction_of(area);
        no_area_ = 1e-9 * norm(area) / double(corners_.size());
    }

    [[nodiscard]] const std::vector<int>& corners() const { return corners_; }

    /// Corners on a straight side are allowed, unless the fan would have a flat triangle.
    [[nodiscard]] bool suits_fan() const {
        for (std::size_t corner = 0; corner < corners_.size(); ++corner) {
            if (turn(ear_at(corner)) < -no_area_ ||
                (corner >= 2 && turn({corners_[0], corners_[corner - 1], corners_[corner]}) <= no_area_)) {
                return false;
            }
        }
        return true;
    }

    /// Returns whether it got through.
    bool clip_ears(std::vector<Face>& faces) {
        for (std::size_t corner = 0, misses = 0; corners_.size() > 2 && misses < corners_.size();) {
            corner = (corner + 1) % corners_.size();
            if (const Face ear = ear_at(corner); turn(ear) > no_area_ && is_empty(ear)) {
                faces.push_back(ear);
                corners_.erase(corners_.begin() + std::ptrdiff_t(corner));
                misses = 0;
            } else {
                ++misses;
            }
        }
        return corners_.size() == 2;
    }

private:
    [[nodiscard]] Vector area_of(const Face& face) const { return sides_of(points_.data(), face).area(); }

    [[nodiscard]] double turn(const Face& face) const { return dot(area_of(face), normal_); }

    [[nodiscard]] Face ear_at(std::size_t corner) const {
        const std::size_t count = corners_.size();
        return {corners_[(corner + count - 1) % count], corners_[corner], corners_[(corner + 1) % count]};
    }

    /// Of other corners, also on its sides.
    [[nodiscard]] bool is_empty(const Face& ear) const {
        return std::none_of(corners_.begin(), corners_.end(), [&](int other) {
            return std::count(ear.begin(), ear.end(), other) == 0 && turn({ear[0], ear[1], other}) >= -no_area_ &&
                   turn({ear[1], ear[2], other}) >= -no_area_ && turn({ear[2], ear[0], other}) >= -no_area_;
        });
    }

    const std::vector<Vector>& points_;
    std::vector<int> corners_;
    Vector normal_;
    double no_area_ = 0;
};

/// Its corners, from the lowest on.
std::vector<int> cycle_of(std::span<const int> polygon) {
    std::vector<int> cycle(polygon.size());
    std::rotate_copy(polygon.begin(), std::min_element(polygon.begin(), polygon.end()), polygon.end(), cycle.begin());
    return cycle;
}

} // namespace

void split_as_fan(std::span<const int> polygon, std::vector<Face>& faces) {
    for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
        faces.push_back({polygon[0], polygon[corner - 1], polygon[corner]});
    }
}

void split_polygon(std::span<const int> polygon, const std::vector<Vector>& points, std::vector<Face>& faces) {
    if (polygon.size() == 3) {
        split_as_fan(polygon, faces);
        return;
    }
    Outline outline(polygon, points);
    const auto refuse = [&](const std::string& cause) {
        throw InputError(fmt::format("the polygon with a corner at {} {}", place_text(points[polygon[0]]), cause),
                         "mend it, or make it triangles, in the modeller");
    };
    if (outline.corners().size() >= 3 && outline.suits_fan()) {
        split_as_fan(outline.corners(), faces);
    } else if (polygon.size() > most_clipped_corners) {
        refuse(fmt::format("is not convex, and has more than {} corners", most_clipped_corners));
    } else if (outline.corners().size() < 3 || !outline.clip_ears(faces)) {
        refuse("has zero area, or crosses itself");
    }
}

std::vector<int> first_copies(const SurfaceMesh& mesh) {
    // Few polygons but copies share the side that leaves their lowest corner.
    std::vector<std::array<int, 3>> by_side;
    for (int index = 0; index < mesh.polygon_count(); ++index) {
        const std::span<const int> polygon = mesh.polygon(index);
        const std::size_t lowest = std::min_element(polygon.begin(), polygon.end()) - polygon.begin();
        by_side.push_back({polygon[lowest], polygon[(lowest + 1) % polygon.size()], index});
    }
    std::sort(by_side.begin(), by_side.end());
    std::vector<int> firsts(by_side.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    for (auto first = by_side.begin(), end = first; first != by_side.end(); first = end) {
        end = std::find_if(first, by_side.end(),
                           [&](auto& next) { return next[0] != (*first)[0] || next[1] != (*first)[1]; });
        std::map<std::vector<int>, int> seen;
        for (auto entry = first; end - first > 1 && entry != end; ++entry) {
            const int index = (*entry)[2];
            firsts[index] = seen.try_emplace(cycle_of(mesh.polygon(index)), index).first->second;
        }
    }
    return firsts;
}

} // namespace lockstep::relaxation
