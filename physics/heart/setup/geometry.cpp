#include "engine/compute/cpu.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"
#include "physics/heart/setup/workshop.hpp"

#include <fmt/core.h>

/// The grid, and what files say of its cells.
namespace lockstep::heart {
namespace {

using Kind = GeometrySettings::Type;

/// A corner on a multiple of half a spacing is put on it exactly, so that a centre at 0 is not at 1e-18.
Grid grid_of(Point counts, Point corner, double spacing) {
    if (!((counts.x + 2) * (counts.y + 2) * (counts.z + 2) <= most_voxels)) {
        throw InputError(
            fmt::format("the grid would have {:.0f} by {:.0f} by {:.0f} voxels, and with a border of one it may "
                        "have {:.0f} in all",
                        counts.x, counts.y, counts.z, most_voxels),
            "check the units of the spacing and the geometry");
    }
    Grid grid{counts.as<int>(), 1 / spacing * corner, spacing};
    for (int axis = 0; axis < 3; ++axis) {
        const double near = std::round(2 * grid.corner[axis]) / 2;
        grid.corner[axis] = std::abs(grid.corner[axis] - near) < 1e-9 ? near : grid.corner[axis];
    }
    return grid;
}

/// Of a file that has no unit of its own, and is given none, `fallback` is taken. Returns the unit.
std::string convert_to_metres(Solid& solid, const InputFile& file, const std::string& fallback) {
    Volume* volume = std::get_if<Volume>(&solid);
    const std::string own = volume != nullptr ? volume->unit : "";
    std::string unit = own.empty() ? file.unit.value_or(fallback) : own;
    if (unit.empty()) {
        throw InputError(file.path.string() + ": the file does not give the unit of its lengths",
                         "add it, as in unit: mm; cm and um are common too");
    }
    const double metres = conversion_for(file, unit, units::length)(1);
    if (volume != nullptr) {
        volume->first_centre = metres * volume->first_centre;
        volume->spacing *= metres;
    } else {
        for (Point& point : std::get<CellMesh>(solid).points) {
            point = metres * point;
        }
    }
    return unit;
}

/// Each voxel becomes so many along each axis, so that a finer grid of `converge` has the same borders.
Grid cut(const Grid& coarse, int cuts) {
    if (cuts == 1) {
        return coarse;
    }
    return grid_of(double(cuts) * coarse.counts.as<double>(), coarse.spacing * coarse.corner, coarse.spacing / cuts);
}

Grid grid_of(const Volume& volume) {
    return grid_of(Indices::of(volume.counts).as<double>(), volume.first_centre - volume.spacing * Point{0.5, 0.5, 0.5},
                   volume.spacing);
}

Grid grid_of(const CellMesh& mesh, double spacing) {
    Point first;
    Point counts;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, greatest] =
            std::minmax_element(mesh.corners.begin(), mesh.corners.end(), [&](std::int64_t a, std::int64_t b) {
                return mesh.points[a][axis] < mesh.points[b][axis];
            });
        first[axis] = std::floor(mesh.points[*least][axis] / spacing + 1e-3);
        counts[axis] = std::max(1.0, std::ceil(mesh.points[*greatest][axis] / spacing - 1e-3) - first[axis]);
    }
    return grid_of(counts, spacing * first, spacing);
}

/// The tissues of a file's labels.
class Legend {
public:
    explicit Legend(Workshop& workshop) {
        for (const auto& entry : workshop.settings.geometry.labels) {
            workshop.reading.attempt("model.geometry.labels." + entry.name, [&] {
                const auto label = parse_data_number(entry.name);
                if (!label || *label != std::round(*label) || std::abs(*label) >= 0x1p24) {
                    throw InputError("a label must be a whole number below 16777216", "write it as {1: muscle}");
                }
                tissues_[float(*label)] = workshop.tissue_number(entry.value);
            });
        }
        if (!workshop.reading.is_sound("model.geometry.labels")) {
            throw InputError::consequence();
        }
        tissues_.emplace(0, 0);
    }

    /// -1 for a label that is not listed.
    [[nodiscard]] int tissue_of(float label) const {
        const auto found =
            std::abs(label - std::round(label)) < 1e-3F ? tissues_.find(std::round(label)) : tissues_.end();
        return found == tissues_.end() ? -1 : found->second;
    }

private:
    std::map<float, std::uint8_t> tissues_;
};

/// `label_at(place)` gives that of a cell, or nothing if it is empty.
template <class Label>
std::vector<std::uint8_t> tissues_from_labels(Workshop& workshop, const Label& label_at) {
    const Grid& grid = workshop.body.grid;
    const std::optional<std::string>& only_tissue = workshop.settings.geometry.tissue;
    const int filling = only_tissue ? workshop.tissue_number(*only_tissue) : -1;
    const Legend legend(workshop);
    std::vector<std::uint8_t> tissues(grid.cells());
    Fault unlisted;
    Cpu(workshop.setup.run.threads).for_each_job(grid.counts.y * grid.counts.z, [&](std::int64_t row) {
        for (Indices place = place_in(grid.counts, int(row) * grid.counts.x); place.x < grid.counts.x; ++place.x) {
            const std::optional<float> label = label_at(place);
            const int tissue = !label ? 0 : only_tissue ? filling : legend.tissue_of(*label);
            tissues[grid.cell_at(place)] = std::uint8_t(tissue);
            unlisted.note(tissue < 0 ? grid.cell_at(place) : 0);
        }
    });
    if (const int cell = int(unlisted.cell); cell != 0) {
        const float label = label_at(grid.place_of(cell)).value();
        workshop.reading.error(
            "model.geometry.labels",
            fmt::format("{} has the label {} at {}, which is not listed", workshop.settings.geometry.file.path.string(),
                        label, workshop.place_text(cell)),
            label == std::round(label) ? "give it a tissue, or none"
                                       : "labels are whole numbers, so resample them by the nearest neighbour");
    }
    return tissues;
}

void set_grid(Workshop& workshop, const Grid& grid) {
    workshop.anatomy.grid = workshop.body.grid = grid;
    const Point size = grid.spacing * grid.counts.as<double>();
    const Point low = 1e3 * grid.spacing * grid.corner;
    const Point high = low + 1e3 * size;
    workshop.setup.facts.push_back({"grid", fmt::format("{} by {} by {} of {}", grid.counts.x, grid.counts.y,
                                                        grid.counts.z, readable(grid.spacing, units::length))});
    workshop.setup.facts.push_back(
        {"extent",
         fmt::format("x {:.6g} to {:.6g}, y {:.6g} to {:.6g}, z {:.6g} to {:.6g} mm{}", low.x, high.x, low.y, high.y,
                     low.z, high.z, workshop.frame.empty() ? "" : ", in the file's frame, " + workshop.frame)});
    const double longest = std::max({size.x, size.y, size.z});
    if (workshop.settings.geometry.type != Kind::box && (longest < 1e-3 || longest > 0.5)) {
        workshop.reading.warn("model.geometry.unit",
                              fmt::format("the geometry is {} across, so {} may be the wrong unit",
                                          readable(longest, units::length), workshop.length_unit));
    }
    require_memory(workshop, bytes_needed(workshop.settings, grid.cells(), 0));
}

std::vector<std::uint8_t> tissues_from_file(Workshop& workshop) {
    const GeometrySettings& given = workshop.settings.geometry;
    if (given.type == Kind::mesh && (given.tissue ? given.array || !given.labels.empty() : given.labels.empty())) {
        throw InputError("a mesh needs either tissue, or labels for its array");
    }
    Solid solid = read_solid(given.file.path, {given.array, given.tissue ? 0 : 1});
    if (std::holds_alternative<Volume>(solid) != (given.type == Kind::volume)) {
        throw InputError(
            fmt::format("{} holds {}", given.file.path.string(), given.type == Kind::mesh ? "an image" : "a mesh"),
            given.type == Kind::mesh ? "use type: volume" : "use type: mesh, with a spacing");
    }
    workshop.length_unit = convert_to_metres(solid, given.file, "");
    const Grid& grid = workshop.body.grid;
    const int cuts = workshop.setup.run.refinement;
    if (const auto* volume = std::get_if<Volume>(&solid)) {
        workshop.frame = volume->frame;
        set_grid(workshop, cut(grid_of(*volume), cuts));
        return tissues_from_labels(workshop, [&, stored = grid_of(*volume)](Indices place) {
            return std::optional(volume->values[stored.pixel_of({place.x / cuts, place.y / cuts, place.z / cuts})]);
        });
    }
    const CellMesh& mesh = std::get<CellMesh>(solid);
    set_grid(workshop, cut(grid_of(mesh, given.spacing), cuts));
    workshop.mesh_cells = find_mesh_cells(mesh, grid, workshop.setup.run.threads);
    return tissues_from_labels(workshop, [&](Indices place) -> std::optional<float> {
        const int cell = workshop.mesh_cells[grid.pixel_of(place)];
        if (cell < 0) {
            return std::nullopt;
        }
        return given.tissue ? 0 : mesh.values[datum_at(mesh, cell, grid.centre_of(place))];
    });
}

/// The voxel of a volume that holds a point; or -1.
std::int64_t pixel_at(const Grid& of_volume, Point point) {
    Indices place;
    for (int axis = 0; axis < 3; ++axis) {
        const double nearest = std::floor(of_volume.indices_at(point)[axis] + 0.5 + 1e-6);
        if (nearest < 0 || nearest >= of_volume.counts[axis]) {
            return -1;
        }
        place[axis] = int(nearest);
    }
    return of_volume.pixel_of(place);
}

void tell_of_fibres(Workshop& workshop, const std::vector<Vector3<float>>& fibres, int outside, bool are_on_points) {
    const auto is_not_unit = [](Vector3<float> fibre) { return norm(fibre) > 0 && std::abs(norm(fibre) - 1) > 0.01F; };
    if (const auto count = std::count_if(fibres.begin(), fibres.end(), is_not_unit); count > 0) {
        workshop.reading.warn("model.fibres",
                              fmt::format("at {} of {} voxels the vector is not of unit length, and only its "
                                          "direction is taken",
                                          count, fibres.size()));
    }
    if (outside > 0) {
        workshop.reading.warn("model.fibres",
                              fmt::format("{} of {} voxels lie outside the file, and have no fibre; check its "
                                          "unit and origin",
                                          outside, fibres.size()));
    }
    workshop.setup.facts.push_back({"fibres", are_on_points ? "from the nearest point of each voxel's cell"
                                                            : "from the cell that holds each voxel"});
}

} // namespace

Grid grid_of_box(const GeometrySettings& box, int cuts) {
    Point counts;
    for (int axis = 0; axis < 3; ++axis) {
        counts[axis] = std::round(box.size[axis] / box.spacing);
        if (counts[axis] < 1) {
            throw InputError(
                fmt::format("along {} the size is under half the spacing, so there is no voxel", "xyz"[axis]));
        }
    }
    return cut(grid_of(counts, Point::of(box.origin), box.spacing), cuts);
}

void add_geometry(Workshop& workshop) {
    const GeometrySettings& given = workshop.settings.geometry;
    workshop.reading.attempt("model.geometry", [&] {
        if (given.tissue && !workshop.reading.attempt("model.geometry.tissue", [&] {
                static_cast<void>(workshop.tissue_number(*given.tissue));
            })) {
            return;
        }
        if (given.type != Kind::box) {
            workshop.body.tissues =
                workshop.temporary(array_of<std::uint8_t>(workshop.backend, tissues_from_file(workshop)));
            return;
        }
        set_grid(workshop, grid_of_box(given, workshop.setup.run.refinement));
        workshop.body.tissues = workshop.temporary(workshop.backend.allocate<std::uint8_t>(workshop.body.grid.cells()));
        if (*given.tissue != empty_space) {
            SiteSettings whole;
            whole.type = SiteSettings::Type::all;
            whole.tissue = *given.tissue;
            paint(workshop, {{"tissue", whole}}, "model.geometry");
        }
    });
}

std::vector<Vector3<float>> read_fibres(Workshop& workshop, const std::vector<int>& cells) {
    const FibreSettings& given = workshop.settings.fibres;
    const InputFile& of_geometry = workshop.settings.geometry.file;
    const InputFile& file = given.file.path.empty() ? of_geometry : given.file;
    if (file.path.empty()) {
        throw InputError("the geometry has no file to take the fibres from", "give one as file");
    }
    Solid solid = read_solid(file.path, {given.name, 3});
    if (const auto* volume = std::get_if<Volume>(&solid);
        volume != nullptr && !volume->frame.empty() && !workshop.frame.empty() && volume->frame != workshop.frame) {
        throw InputError(fmt::format("{} is in the frame {}, but the geometry is in {}", file.path.string(),
                                     volume->frame, workshop.frame),
                         "save both in one format, with the vectors along its x, y and z");
    }
    const bool is_in_same_unit = convert_to_metres(solid, file, workshop.length_unit) == workshop.length_unit;
    const Grid& grid = workshop.body.grid;
    const auto* mesh = std::get_if<CellMesh>(&solid);
    if (mesh != nullptr && !(file.path == of_geometry.path && is_in_same_unit)) {
        workshop.mesh_cells = find_mesh_cells(*mesh, grid, workshop.setup.run.threads);
    }
    const Grid of_volume = mesh != nullptr ? Grid() : grid_of(std::get<Volume>(solid));
    const std::vector<float>& values = mesh != nullptr ? mesh->values : std::get<Volume>(solid).values;
    std::vector<Vector3<float>> fibres(cells.size());
    int outside = 0;
    Cpu(workshop.setup.run.threads).for_each_job(std::ssize(cells), [&](std::int64_t voxel) {
        const Indices place = grid.place_of(cells[voxel]);
        const Point centre = grid.centre_of(place);
        const std::int64_t holder =
            mesh != nullptr ? workshop.mesh_cells[grid.pixel_of(place)] : pixel_at(of_volume, centre);
        if (holder < 0) {
            fetch_add(outside, 1);
        } else {
            const float* vector = &values[3 * (mesh != nullptr ? datum_at(*mesh, int(holder), centre) : holder)];
            fibres[voxel] = {vector[0], vector[1], vector[2]};
        }
    });
    tell_of_fibres(workshop, fibres, outside, mesh != nullptr && mesh->values_are_on_points);
    return fibres;
}

} // namespace lockstep::heart
