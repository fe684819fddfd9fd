#include "engine/input/binary_file.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/solid.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <map>

/// NRRD with its data attached, as Teem's definition of the format has it.
namespace lockstep {
namespace {

namespace fs = std::filesystem;
using Kind = SampleType::Kind;
using Words = std::vector<std::string>;

class Header {
public:
    explicit Header(fs::path file) : file_(std::move(file)) {
        std::ifstream stream(file_, std::ios::binary);
        std::string line(7, 0);
        if (!stream.read(line.data(), 7) || line != "NRRD000" || !std::getline(stream, line)) {
            refuse_file(file_, "it does not start with NRRD000");
        }
        for (std::size_t number = 2; std::getline(stream, line) && !line.empty() && line != "\r"; ++number) {
            const std::size_t colon = line.find(':');
            if (!line.starts_with('#') && colon == std::string::npos) {
                refuse_line(file_, number,
                            "expected a field, or an empty line before the data, found " + in_quotes(line));
            }
            if (!line.starts_with('#') && line[colon + 1] != '=') {
                fields_[key_of(line.substr(0, colon))] = {number, replaced(line.substr(colon + 1), "\r", "")};
            }
        }
        data_start_ = std::max<std::int64_t>(stream.tellg(), 0);
    }

    [[nodiscard]] std::int64_t data_start() const { return data_start_; }
    [[nodiscard]] bool has(const std::string& name) const { return fields_.contains(key_of(name)); }

    [[noreturn]] void refuse(const std::string& name, const std::string& cause) const {
        refuse_line(file_, field(name).line, name + ": " + cause);
    }

    /// In lower case.
    [[nodiscard]] std::string text(const std::string& name) const { return lower_case(trimmed(field(name).text)); }

    /// A vector in brackets is one word.
    [[nodiscard]] Words words(const std::string& name, std::size_t count) const {
        std::string spaced;
        bool is_in_brackets = false;
        for (const char letter : field(name).text) {
            is_in_brackets = letter == '(' || (is_in_brackets && letter != ')');
            spaced += letter == ')'                                        ? ") "
                      : letter == '"' || (letter == ' ' && is_in_brackets) ? ""
                                                                           : std::string{letter};
        }
        const auto found = split_words(spaced);
        if (found.size() != count) {
            refuse(name, fmt::format("expected {} values, found {}", count, found.size()));
        }
        return {found.begin(), found.end()};
    }

    [[nodiscard]] double number(const std::string& name, std::string_view word) const {
        const auto value = parse_data_number(word);
        if (!value) {
            refuse(name, "expected a number, found " + in_quotes(word));
        }
        return *value;
    }

    [[nodiscard]] std::int64_t whole_number(const std::string& name, std::string_view word) const {
        const double value = number(name, word);
        if (!(std::abs(value) < 1e15) || value != std::floor(value)) {
            refuse(name, "expected a whole number, found " + in_quotes(word));
        }
        return std::int64_t(value);
    }

    [[nodiscard]] Vector3<double> vector(const std::string& name, std::string_view word) const {
        const bool has_brackets = word.starts_with('(') && word.ends_with(')');
        const auto parts = split(word.substr(1, word.size() - 2), ',');
        if (!has_brackets || parts.size() < 2 || parts.size() > 3) {
            refuse(name, "expected a vector such as (1,0,0), found " + in_quotes(word));
        }
        return {number(name, parts[0]), number(name, parts[1]), parts.size() > 2 ? number(name, parts[2]) : 0};
    }

private:
    struct Field {
        std::size_t line = 0;
        std::string text;
    };

    static std::string key_of(const std::string& name) { return replaced(lower_case(trimmed(name)), " ", ""); }

    [[nodiscard]] const Field& field(const std::string& name) const {
        if (!has(name)) {
            refuse_file(file_, "its header lacks the field " + in_quotes(name));
        }
        return fields_.at(key_of(name));
    }

    fs::path file_;
    std::map<std::string, Field> fields_;
    std::int64_t data_start_ = 0;
};

/// A type has a name from C and one with its bits, and either may be shortened.
SampleType sample_type(const Header& header) {
    const std::string name = header.text("type");
    const std::vector<std::pair<std::string, int>> widths{{"char", 1},  {"int8", 1},     {"short", 2},     {"int16", 2},
                                                          {"int64", 8}, {"longlong", 8}, {"long long", 8}, {"int", 4},
                                                          {"float", 4}, {"double", 8}};
    for (const auto& [part, bytes] : widths) {
        if (name.find(part) != std::string::npos) {
            const Kind kind = name == "float" || name == "double" ? Kind::real
                              : name.starts_with('u')             ? Kind::unsigned_integer
                                                                  : Kind::signed_integer;
            const std::string endian = bytes > 1 ? header.text("endian") : "little";
            if (endian != "little" && endian != "big") {
                header.refuse("endian", "expected little or big");
            }
            return {kind, bytes, endian == "big"};
        }
    }
    header.refuse("type", in_quotes(name) + " is no type of number");
}

/// The older fields, for each axis by itself. `axis mins` is the edge of a cell, or the place of a node.
Vector3<double> step_by_spacing(const Header& header, std::size_t axes, std::size_t axis, int along,
                                StoredImage& image) {
    Vector3<double> step;
    step[along] = header.number("spacings", header.words("spacings", axes)[axis]);
    if (header.has("axis mins")) {
        const char* centres = header.has("centers") ? "centers" : "centerings";
        const bool is_node = header.has(centres) && lower_case(header.words(centres, axes)[axis]) == "node";
        image.first_centre[along] =
            header.number("axis mins", header.words("axis mins", axes)[axis]) + (is_node ? 0 : step[along] / 2);
    }
    return step;
}

/// Returns the values of each voxel, which lie along an axis that has no direction.
std::int64_t read_axes(const Header& header, StoredImage& image) {
    const auto axes = std::size_t(header.whole_number("dimension", header.text("dimension")));
    const Words sizes = header.words("sizes", axes);
    const bool has_space = header.has("space directions") || !header.has("spacings");
    const std::string placing = has_space ? "space directions" : "spacings";
    const Words steps = header.words(placing, axes);
    std::int64_t components = 1;
    int along = 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const std::int64_t size = header.whole_number("sizes", sizes[axis]);
        const bool is_place = lower_case(steps[axis]) != (has_space ? "none" : "nan");
        if (is_place ? along == 3 : size != 1 && (components != 1 || (along > 0 && axis + 1 < axes))) {
            header.refuse(placing, "expected at most three axes in space, with a vector's axis first or last");
        }
        if (is_place) {
            image.counts[along] = size;
            image.steps[along] =
                has_space ? header.vector(placing, steps[axis]) : step_by_spacing(header, axes, axis, along, image);
            ++along;
        } else if (size != 1) {
            components = size;
            image.components_lie_together = along == 0;
        }
    }
    if (header.has("space origin")) {
        image.first_centre = header.vector("space origin", header.words("space origin", 1)[0]);
    }
    return components;
}

std::string unit_of(const Header& header) {
    const char* name = header.has("space units") ? "space units" : "units";
    std::string unit;
    const std::string all = header.has(name) ? replaced(header.text(name), "\"", " ") : "";
    for (const std::string_view word : split_words(all)) {
        if (!unit.empty() && word != unit) {
            header.refuse(name, "the axes must have the same unit");
        }
        unit = word;
    }
    return unit;
}

std::string frame_of(const Header& header) {
    const std::map<std::string, std::string> frames{
        {"right-anterior-superior", "RAS"}, {"left-anterior-superior", "LAS"}, {"left-posterior-superior", "LPS"}};
    for (const auto& [words, letters] : frames) {
        if (header.has("space") && (header.text("space") == words || header.text("space") == lower_case(letters))) {
            return letters;
        }
    }
    return "";
}

/// The vectors of that field are those along which the three components are measured.
void apply_measurement_frame(const Header& header, StoredImage& image) {
    const std::string name = "measurement frame";
    const Words words = header.words(name, 3);
    const std::array frame{header.vector(name, words[0]), header.vector(name, words[1]), header.vector(name, words[2])};
    const std::size_t voxels = image.values.size() / 3;
    const std::size_t apart = image.components_lie_together ? 1 : voxels;
    for (std::size_t voxel = 0; voxel < voxels; ++voxel) {
        float* first = &image.values[image.components_lie_together ? 3 * voxel : voxel];
        const Vector3<double> vector =
            double(first[0]) * frame[0] + double(first[apart]) * frame[1] + double(first[2 * apart]) * frame[2];
        for (int part = 0; part < 3; ++part) {
            first[part * apart] = float(vector[part]);
        }
    }
}

} // namespace

StoredImage read_nrrd(const fs::path& file, int components) {
    const Header header(file);
    for (const char* name : {"data file", "line skip", "byte skip"}) {
        if (header.has(name) && header.text(name) != "0") {
            header.refuse(name, "the data must follow the header directly, in the same file");
        }
    }
    const std::string encoding = header.text("encoding");
    if (encoding != "raw" && encoding != "gzip" && encoding != "gz") {
        header.refuse("encoding", "expected raw or gzip, found " + in_quotes(encoding));
    }
    StoredImage image;
    const std::int64_t values_per_voxel = read_axes(header, image);
    require_components(file, values_per_voxel, components);
    image.unit = unit_of(header);
    image.frame = frame_of(header);
    BinaryFile data(file, header.data_start(), encoding != "raw");
    image.values = data.samples(image.size(file) * values_per_voxel, sample_type(header));
    if (data.read_to_end()) {
        header.refuse("sizes", "the file holds more data than these sizes and its type call for");
    }
    if (values_per_voxel == 3 && header.has("measurement frame")) {
        apply_measurement_frame(header, image);
    }
    return image;
}

} // namespace lockstep
