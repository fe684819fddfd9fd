#include "tests/fuzz/parsers.hpp"

#include "engine/input/antenna_file.hpp"
#include "engine/input/path_profile.hpp"
#include "engine/input/raster.hpp"
#include "engine/input/solid.hpp"
#include "engine/input/spheres.hpp"
#include "engine/input/stl.hpp"
#include "engine/input/volume_mesh.hpp"
#include "engine/input/word_table.hpp"
#include "engine/scenario/formula.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "engine/scenario/yaml.hpp"
#include "physics/beams/setup/wake_kernels.hpp"

#include <fstream>

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;

void require(bool holds, const std::string& property) {
    if (!holds) {
        throw std::logic_error("it does not hold that " + property);
    }
}

bool is_finite_point(const Vector3<double>& point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

/// Gives each reader its turn, and refuses the file only if all do.
void read_with_any(const std::vector<std::function<void()>>& readers) {
    std::size_t refusals = 0;
    for (const auto& read : readers) {
        try {
            read();
        } catch (const InputError&) {
            if (++refusals == readers.size()) {
                throw;
            }
        }
    }
}

void quantity(const fs::path& file) {
    const auto written = split_quantity(read_text(file));
    if (!written) {
        throw InputError("it has no number");
    }
    require(std::isfinite(written->number), "the number is finite");
    for (const char* unit : {"m", "Hz", "rad/s", "dBm", "K"}) {
        static_cast<void>(is_convertible(written->unit, unit));
    }
    const std::string stored = stored_unit(written->unit);
    require(!readable(written->number, stored).empty(), "it can be shown");
}

void formula(const fs::path& file) {
    const Scope scope{{{"depth", 0.3}}, {"x", "t"}};
    const Formula parsed(read_text(file), scope);
    int height = 0;
    for (const bytecode::Instruction& instruction : parsed.program()) {
        require(height >= instruction.operands, "each operation has its operands");
        height += 1 - instruction.operands;
        require(height <= bytecode::stack_size, "the stack has room");
    }
    require(height == 1, "one value is left");
    static_cast<void>(parsed(std::array{0.5, -2.0}));
}

bool is_same(const Node& a, const Node& b) {
    return a.kind == b.kind && a.key == b.key && a.text == b.text &&
           std::ranges::equal(a.children, b.children, is_same);
}

void scenario(const fs::path& file) {
    const Node tree = read_yaml(file);
    if (tree.place.source->text != as_utf8(tree.place.source->text)) {
        return; // it has a path in another encoding, which YAML can hold only where it needs no quotes
    }
    try {
        require(is_same(tree, parse_yaml({"again", to_yaml(tree)})), "it is read back as it was written");
    } catch (const InputError& error) {
        throw std::logic_error(std::string("what was written is refused: ") + error.what());
    }
}

void require_sound(const Table& table) {
    for (const Table::Column& column : table.columns) {
        require(column.values.size() == table.lines.size(), "each column is full");
    }
}

void table(const fs::path& file) {
    const auto with_words = [&] {
        const WordTable words = read_word_table(file, "name");
        for (const WordTable::Row& row : words.rows) {
            require(row.cells.size() == words.columns.size(), "each row is full");
        }
        require(words.numbers("x", "m").size() == words.rows.size(), "each row gives a number");
    };
    read_with_any({[&] { require_sound(read_table(file)); }, [&] { require_sound(read_samples(file)); },
                   [&] {
                       require_sound(read_columns(file, {"x", "y"}));
                   },
                   [&] { static_cast<void>(read_two_columns(file, "s").seconds_in(0)); }, with_words});
}

void require_sound(const Raster& raster) {
    require(raster.x.count > 0 && raster.y.count > 0 && raster.x.step > 0 && raster.y.step > 0, "it has an area");
    require(raster.values.size() == std::size_t(raster.x.count) * raster.y.count, "each pixel has a value");
}

void require_sound(const StoredImage& image, const fs::path& file) {
    const Volume volume = image.aligned(file);
    require(volume.spacing > 0 && std::isfinite(volume.spacing), "its voxels have a size");
    require(double(volume.values.size()) == 1.0 * volume.counts[0] * volume.counts[1] * volume.counts[2],
            "each voxel has a value");
}

void require_below(std::span<const int> places, std::size_t count) {
    require(std::ranges::all_of(places, [&](int place) { return std::size_t(place) < count; }),
            "all that is named exists");
}

void require_sound(const SurfaceMesh& mesh, std::size_t cells = 0) {
    require(std::ranges::all_of(mesh.points, is_finite_point), "its points are finite");
    require_below(mesh.vertices, mesh.points.size());
    require_below(mesh.corners, mesh.points.size());
    for (const auto& edge : mesh.edges) {
        require_below(edge, mesh.points.size());
    }
    for (const auto& [name, group] : mesh.groups) {
        require_below(group.vertices, mesh.vertices.size());
        require_below(group.edges, mesh.edges.size());
        require_below(group.polygons, mesh.polygon_count());
        require_below(group.cells, cells);
    }
}

void surface_mesh(const fs::path& file) {
    require_sound(read_surface_mesh(file, {}));
}

void volume_mesh(const fs::path& file) {
    const VolumeMesh mesh = read_volume_mesh(file);
    require_sound(mesh, mesh.cells.size());
    for (const VolumeCell& cell : mesh.cells) {
        require_below(std::span(cell.corners).first(cell.corner_count), mesh.points.size());
    }
}

void stl(const fs::path& file) {
    for (const Facet& facet : read_stl(file)) {
        require(std::ranges::all_of(facet, is_finite_point), "its corners are finite");
    }
}

void spheres(const fs::path& file) {
    const SphereList list = read_spheres({file, "mm", {}});
    require(list.kinds.empty() || list.kinds.size() == list.spheres.size(), "each sphere has a kind, or none");
    for (const Sphere& sphere : list.spheres) {
        require(sphere.radius > 0 && is_finite_point(sphere.centre), "it has a size and a place");
    }
}

void antenna(const fs::path& file) {
    const AntennaFile pattern = read_msi(file);
    require(std::isfinite(pattern.gain), "the gain is finite");
    for (const PatternCut& cut : {pattern.horizontal, pattern.vertical}) {
        require(!cut.degrees.empty() && cut.degrees.size() == cut.attenuation.size(), "each angle has a value");
        require(std::ranges::is_sorted(cut.degrees) && cut.degrees.front() >= 0 && cut.degrees.back() < 360,
                "the angles rise within a turn");
    }
}

void path_profile(const fs::path& file) {
    const PathProfile path = read_path_profile(file);
    require(std::ranges::is_sorted(path.distances), "the distances rise");
    for (const std::size_t size : {path.heights.size(), path.clutter_heights.size(), path.zones.size()}) {
        require(size == path.distances.size(), "each point is whole");
    }
}

void wake(const fs::path& file) {
    using Settings = beams::WakeSettings;
    const auto as = [&](Settings::Type type, Settings::Format format) {
        return [=] {
            Settings wake;
            wake.type = type;
            wake.format = format;
            wake.file.path = file;
            if (format == Settings::Format::iw2d) {
                wake.component = 0;
            } else if (format == Settings::Format::headtail) {
                wake.columns = {"time", "longitudinal"};
            }
            const beams::WakeTable read = beams::read_wake_table(wake);
            require(read.abscissae.size() >= 2 && std::ranges::is_sorted(read.abscissae), "the abscissae rise");
            for (const std::vector<double>& values : read.real) {
                require(values.empty() || values.size() == read.abscissae.size(), "each abscissa has a value");
            }
        };
    };
    using enum Settings::Type;
    using enum Settings::Format;
    read_with_any({as(wake_table, headtail), as(wake_table, iw2d), as(wake_table, csv), as(impedance_table, iw2d),
                   as(impedance_table, csv)});
}

} // namespace

const std::vector<Parser>& parsers() {
    static const std::vector<Parser> all{
        {"quantity", "a.txt", quantity},
        {"formula", "a.txt", formula},
        {"scenario", "a.yaml", scenario},
        {"table", "a.csv", table},
        {"esri", "a.asc", [](const fs::path& file) { require_sound(read_esri_ascii(file)); }},
        {"funwave", "a.txt",
         [](const fs::path& file) {
             require_sound(read_funwave(file, {0, 0}, 1));
         }},
        {"nrrd", "a.nrrd", [](const fs::path& file) { require_sound(read_nrrd(file, 1), file); }},
        {"nifti", "a.nii", [](const fs::path& file) { require_sound(read_nifti(file, 1), file); }},
        {"obj", "a.obj", surface_mesh},
        {"gmsh", "a.msh",
         [](const fs::path& file) {
             read_with_any({[&] { surface_mesh(file); }, [&] { volume_mesh(file); }});
         }},
        {"abaqus", "a.inp", volume_mesh},
        {"stl", "a.stl", stl},
        {"spheres", "a.txt", spheres},
        {"antenna", "a.msi", antenna},
        {"path_profile", "a.csv", path_profile},
        {"wake", "a.dat", wake}};
    return all;
}

bool accepts(const Parser& parser, std::string_view bytes, const fs::path& folder) {
    const fs::path file = folder / parser.file_name;
    fs::remove(file); // to write over a file would wait for the disk
    std::ofstream(file, std::ios::binary) << bytes;
    try {
        parser.read(file);
        return true;
    } catch (const InputError& refusal) {
        require(*refusal.what() != 0, "a refusal gives its cause");
        return false;
    }
}

} // namespace lockstep::test
