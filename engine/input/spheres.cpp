#include "engine/input/spheres.hpp"

#include "engine/input/binary_file.hpp"
#include "engine/input/hdf5_reader.hpp"
#include "engine/input/table.hpp"
#include "engine/input/word_lines.hpp"

#include <fmt/core.h>
#include <map>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::array<const char*, 3> axes{"x", "y", "z"};

std::vector<double> radii_in(const Table& table, const InputFile& file) {
    const auto column = [&](const char* name) { return table.values_in(table.find_column(name), "m", file.unit); };
    if (!table.has_column("radius") && !table.has_column("diameter")) {
        refuse_file(file.path, "it needs a column diameter or radius");
    }
    std::vector<double> radii = column(table.has_column("radius") ? "radius" : "diameter");
    const std::vector<double> diameters = table.has_column("diameter") ? column("diameter") : std::vector<double>();
    for (std::size_t row = 0; row < radii.size(); ++row) {
        radii[row] /= table.has_column("radius") ? 1 : 2;
        if (!(radii[row] > 0)) {
            refuse_line(file.path, table.lines[row], "the size of a grain must be above 0");
        }
        if (!diameters.empty() && std::abs(diameters[row] / (2 * radii[row]) - 1) > 0.01) {
            refuse_line(file.path, table.lines[row], "the diameter is not twice the radius");
        }
    }
    return radii;
}

SphereList from_table(const InputFile& file) {
    const Table table =
        read_columns(file.path, {"x", "y", "z", "diameter", "radius", "vx", "vy", "vz", "wx", "wy", "wz"});
    SphereList list{std::vector<Sphere>(table.lines.size())};
    const auto take = [&](const std::string& name, const char* unit, Vector3<double> Sphere::*vector, int axis) {
        const bool is_centre = vector == &Sphere::centre;
        if (is_centre || table.has_column(name)) {
            const auto values = table.values_in(table.find_column(name), unit, is_centre ? file.unit : std::nullopt);
            for (std::size_t row = 0; row < values.size(); ++row) {
                (list.spheres[row].*vector)[axis] = values[row];
            }
        }
    };
    for (int axis = 0; axis < 3; ++axis) {
        take(axes[axis], "m", &Sphere::centre, axis);
        take(std::string("v") + axes[axis], "m/s", &Sphere::velocity, axis);
        take(std::string("w") + axes[axis], "rad/s", &Sphere::spin, axis);
    }
    const std::vector<double> radii = radii_in(table, file);
    for (std::size_t row = 0; row < radii.size(); ++row) {
        list.spheres[row].radius = radii[row];
    }
    for (const Table::Column& column : table.unread) {
        if (is_convertible(column.unit, "m/s") || is_convertible(column.unit, "rad/s") ||
            column.name.starts_with("omega") || column.name.starts_with("vel") || column.name.starts_with("v_")) {
            list.doubt = fmt::format("the column {} is not read; motion is vx, vy, vz, wx, wy and wz", column.name);
        }
    }
    return list;
}

SphereList from_run(const fs::path& path) {
    const hdf5::Reader file(path);
    if (!file.has_dataset("/fields/position") || !file.has_dataset("/fields/radius")) {
        refuse_file(path, "it holds no frame of grains; the run must have written fields");
    }
    const std::vector<double> radii = file.last_row("/fields/radius");
    SphereList list{std::vector<Sphere>(radii.size())};
    for (const auto& [name, vector] : {std::pair{"position", &Sphere::centre}, std::pair{"velocity", &Sphere::velocity},
                                       std::pair{"spin", &Sphere::spin}}) {
        const std::string dataset = std::string("/fields/") + name;
        if (!file.has_dataset(dataset)) {
            list.doubt = "that run did not write both velocity and spin, so what it lacks starts at zero";
            continue;
        }
        const std::vector<double> values = file.last_row(dataset);
        if (values.size() != 3 * radii.size()) {
            file.refuse(dataset, "expected three numbers for each grain");
        }
        for (std::size_t index = 0; index < radii.size(); ++index) {
            list.spheres[index].*vector = {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
            list.spheres[index].radius = radii[index];
        }
    }
    if (file.has_dataset("/fields/group")) {
        const std::vector<double> groups = file.last_row("/fields/group");
        std::copy_if(groups.begin(), groups.end(), std::back_inserter(list.kinds),
                     [](double group) { return group >= 0; });
    }
    std::erase_if(list.spheres, [](const Sphere& sphere) { return !(sphere.radius > 0); }); // the padding
    if (!list.kinds.empty() && list.kinds.size() != list.spheres.size()) {
        file.refuse("/fields/group", "expected a number for each grain");
    }
    return list;
}

/// The atoms come in the order of their ids, since a dump's own order depends on its processes.
class DumpReader {
public:
    explicit DumpReader(const InputFile& file) : file_(file), lines_(file.path) {}

    SphereList read() {
        if (!file_.unit) {
            throw InputError(file_.path.string() + ": a dump does not say what its lengths are in",
                             "add unit: m for units si, or unit: cm for units cgs");
        }
        metres_ = Conversion(*file_.unit, "m")(1);
        check_units();
        lines_.skip_to_last("ITEM: TIMESTEP");
        while (lines_.advance()) {
            if (lines_.line().starts_with("ITEM: NUMBER OF ATOMS") && lines_.advance()) {
                count_ = lines_.integer(lines_.line());
            } else if (lines_.line().starts_with("ITEM: BOX BOUNDS")) {
                read_box();
            } else if (lines_.line().starts_with("ITEM: ATOMS")) {
                return read_atoms();
            }
        }
        refuse_file(file_.path, "its last frame has no ITEM: ATOMS");
    }

private:
    struct Atom {
        double id = 0;
        double type = 0;
        Sphere sphere;
    };

    /// LAMMPS may state them, at the top.
    void check_units() {
        if (lines_.advance() && lines_.line().starts_with("ITEM: UNITS") && lines_.advance()) {
            const std::map<std::string_view, double> metres{{"si", 1}, {"cgs", 0.01}, {"micro", 1e-6}, {"nano", 1e-9}};
            if (const auto own = metres.find(lines_.line());
                own != metres.end() && std::abs(own->second / metres_ - 1) > 1e-9) {
                lines_.refuse(fmt::format("its units are {}, whose lengths are not in {}", own->first, *file_.unit));
            }
        }
    }

    void read_box() {
        is_tilted_ =
            lines_.line().find("xy") != std::string_view::npos || lines_.line().find("abc") != std::string_view::npos;
        for (int axis = 0; axis < 3 && lines_.advance(); ++axis) {
            const std::vector<std::string_view> words = split_words(lines_.line());
            if (words.size() < 2) {
                lines_.refuse("expected the two bounds of the box");
            }
            low_[axis] = lines_.number(words[0]);
            sides_[axis] = lines_.number(words[1]) - low_[axis];
        }
    }

    void read_columns() {
        const std::vector<std::string_view> names = split_words(lines_.line());
        column_count_ = names.size() - 2;
        for (std::size_t column = 0; column < column_count_; ++column) {
            columns_[lower_case(names[column + 2])] = column;
        }
        for (const std::string kind : {"su", "s", "u", ""}) {
            const bool is_whole = has("x" + kind) && has("y" + kind) && has("z" + kind);
            place_suffix_ = is_whole ? kind : place_suffix_;
        }
        if (!place_suffix_ || (!has("radius") && !has("diameter"))) {
            lines_.refuse("it needs the columns x, y and z, and radius or diameter; write it with dump custom");
        }
        if (place_suffix_->starts_with('s') && (is_tilted_ || sides_ == Vector3<double>())) {
            lines_.refuse("scaled coordinates need a box that is not tilted; dump x, y and z");
        }
    }

    [[nodiscard]] bool has(const std::string& name) const { return columns_.contains(name); }

    [[nodiscard]] Atom read_atom() const {
        const std::vector<std::string_view> words = split_words(lines_.line());
        if (words.size() != column_count_) {
            lines_.refuse(fmt::format("expected {} values, found {}", column_count_, words.size()));
        }
        const auto value = [&](const std::string& name) {
            return has(name) ? lines_.number(words[columns_.at(name)]) : 0;
        };
        Sphere sphere{{}, metres_ * (has("radius") ? value("radius") : value("diameter") / 2)};
        if (!(sphere.radius > 0)) {
            lines_.refuse("the size of a grain must be above 0");
        }
        for (int axis = 0; axis < 3; ++axis) {
            const std::string name = axes[axis];
            const double place = value(name + *place_suffix_);
            sphere.centre[axis] =
                metres_ * (place_suffix_->starts_with('s') ? low_[axis] + place * sides_[axis] : place);
            sphere.velocity[axis] = metres_ * value("v" + name);
            sphere.spin[axis] = value("omega" + name);
        }
        return {value("id"), value("type"), sphere};
    }

    SphereList read_atoms() {
        read_columns();
        std::vector<Atom> atoms;
        while (lines_.advance() && !lines_.line().starts_with("ITEM:")) {
            atoms.push_back(read_atom());
        }
        if (std::ssize(atoms) != count_) {
            refuse_file(file_.path, fmt::format("its last frame has {} atoms, but its NUMBER OF ATOMS is {}",
                                                atoms.size(), count_ < 0 ? "missing" : std::to_string(count_)));
        }
        std::stable_sort(atoms.begin(), atoms.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
        SphereList list;
        for (const auto& atom : atoms) {
            list.spheres.push_back(atom.sphere);
            if (has("type")) {
                list.kinds.push_back(std::llround(atom.type));
            }
        }
        if (metres_ < 1e-5 && (has("vx") || has("omegax"))) {
            list.doubt = "its velocities and spins are taken to be per second, which units micro and nano are not";
        }
        return list;
    }

    const InputFile& file_;
    WordLines lines_;
    double metres_ = 1;
    std::int64_t count_ = -1;
    Vector3<double> low_;
    Vector3<double> sides_;
    bool is_tilted_ = false;
    std::map<std::string, std::size_t> columns_;
    std::size_t column_count_ = 0;
    std::optional<std::string> place_suffix_;
};

/// In any encoding that `read_text` takes.
bool is_dump(const fs::path& file) {
    std::string start = first_bytes(file, 1024);
    std::erase(start, '\0');
    return start.find("ITEM:") != std::string::npos;
}

} // namespace

SphereList read_spheres(const InputFile& file) {
    return hdf5::Reader::recognises(file.path) ? from_run(file.path)
           : is_dump(file.path)                ? DumpReader(file).read()
                                               : from_table(file);
}

} // namespace lockstep
