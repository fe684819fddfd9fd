#include "engine/input/plane_field.hpp"

#include "engine/compute/interpolation.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/raster_file.hpp"
#include "engine/input/table.hpp"
#include "engine/scenario/collections.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

using Format = PlaneField::Format;

Format format_by_extension(const std::filesystem::path& file) {
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".asc") {
        return Format::esri;
    }
    if (extension == ".csv" || extension == ".tsv") {
        return Format::profile;
    }
    if (extension == ".txt" || extension == ".dat") {
        throw InputError("the file's name does not tell its format", "add format: funwave, esri or profile");
    }
    return Format::gdal;
}

Type<PlaneField> file_section(const std::string& unit) {
    Keys<PlaneField> keys;
    keys.include(&PlaneField::file, input_file_keys(unit));
    keys.add("format", &PlaneField::format,
             choice<Format>({{"esri", Format::esri},
                             {"funwave", Format::funwave},
                             {"profile", Format::profile},
                             {"gdal", Format::gdal}}))
        .help("By default esri for .asc, profile for .csv, and gdal for the rest.");
    keys.add("origin", &PlaneField::origin, pair_of(quantity(units::length)))
        .help("funwave: place of the first value.");
    keys.add("spacing", &PlaneField::spacing, quantity(units::length, positive)).help("funwave: size of a pixel.");
    keys.add("variable", &PlaneField::variable, text()).help("gdal: which variable of a NetCDF file.");
    keys.add("extend", &PlaneField::extend, flag())
        .optional()
        .help("Beyond the file's extent, take its nearest value.");
    return keys.section();
}

void check_format_keys(PlaneField& field, Reading& reading) {
    field.format = field.format ? field.format : format_by_extension(field.file->path);
    if (field.format == Format::funwave && !(field.origin && field.spacing)) {
        throw InputError("a FUNWAVE file has no header, so it needs origin and spacing");
    }
    if (field.format != Format::funwave && (field.origin || field.spacing)) {
        throw InputError("origin and spacing are for format: funwave; this file gives its own");
    }
    if (field.format != Format::gdal && field.variable) {
        throw InputError("variable is for NetCDF files");
    }
    if (field.format == Format::gdal && !built_with_gdal) {
        reading.note_missing_library("GDAL");
        throw InputError("this file needs GDAL, which this build lacks",
                         "install GDAL and build again, or convert the file to ESRI ASCII (.asc)");
    }
}

std::string point_text(double x, double y) {
    return fmt::format("x = {:.10g} m, y = {:.10g} m", x, y);
}

void require_covered(const PlaneField& field, const char* axis, const Spacing& points, double low, double high) {
    const double rounding = 1e-6 * points.step;
    const bool before = points.first < low - rounding;
    const double outermost = before ? points.first : points.at(points.count - 1);
    if (!field.extend && (before || outermost > high + rounding)) {
        throw InputError(
            fmt::format("{}: the cell at {} = {:.10g} m is outside the file's extent, which {} at {:.10g} m",
                        field.file->path.string(), axis, outermost, before ? "starts" : "ends", before ? low : high),
            "make the grid smaller, or set extend: true to take the nearest value");
    }
}

std::vector<double> repeated_rows(const std::vector<double>& row, int rows) {
    std::vector<double> values;
    values.reserve(row.size() * rows);
    for (int copy = 0; copy < rows; ++copy) {
        values.insert(values.end(), row.begin(), row.end());
    }
    return values;
}

std::vector<double> sample_formula(const Formula& formula, const Spacing& x, const Spacing& y) {
    const int rows = formula.uses_variable(1) ? y.count : 1;
    std::vector<double> values(std::size_t(x.count) * rows);
#pragma omp parallel for if (values.size() > 100'000)
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < x.count; ++column) {
            values[std::size_t(row) * x.count + column] = formula(std::array{x.at(column), y.at(row)});
        }
    }
    if (rows == y.count) {
        return values;
    }
    return repeated_rows(values, y.count);
}

SampledField sample_profile(const PlaneField& field, const Spacing& x, const Spacing& y) {
    Table table = read_two_columns(field.file->path, units::length);
    const auto is_place = [](const std::string& name) {
        return name == "x" || name.starts_with("dist") || name == "chainage";
    };
    const std::string& leading = table.columns[0].name;
    const bool leads_with_height = names_depth(leading) || names_elevation(leading);
    if (leads_with_height || (is_place(table.columns[1].name) && !is_place(leading))) {
        std::swap(table.columns[0], table.columns[1]);
    }
    const auto& first = table.columns[0].values;
    const bool falls = std::adjacent_find(first.begin(), first.end(), std::less_equal<>()) == first.end();
    if (!falls) {
        table.require_rising(0);
    }
    auto places = table.values_in(0, units::length);
    auto values = table.values_in(1, field.unit, field.file->unit);
    if (falls) {
        std::reverse(places.begin(), places.end());
        std::reverse(values.begin(), values.end());
    }
    require_covered(field, "x", x, places.front(), places.back());
    std::vector<double> row(x.count);
    for (int column = 0; column < x.count; ++column) {
        row[column] = interpolate(places, values, x.at(column));
    }
    return {repeated_rows(row, y.count), table.columns[1].name};
}

Raster read_raster(const PlaneField& field, [[maybe_unused]] const Spacing& x, [[maybe_unused]] const Spacing& y) {
#ifdef LOCKSTEP_WITH_GDAL
    if (field.format == Format::gdal) {
        return read_with_gdal(field.file->path, field.variable.value_or(""), x, y);
    }
#endif
    return field.format == Format::esri ? read_esri_ascii(field.file->path)
                                        : read_funwave(field.file->path, *field.origin, *field.spacing);
}

SampledField sample_raster(const PlaneField& field, const Spacing& x, const Spacing& y) {
    const Raster raster = read_raster(field, x, y);
    if (raster.unit.empty() && !field.file->unit && field.unit != units::none) {
        throw InputError(fmt::format("{}: the file does not give the unit of its values", field.file->path.string()),
                         fmt::format("add it, as in unit: {}", field.unit));
    }
    const Conversion convert = conversion_for(*field.file, raster.unit, field.unit);
    require_covered(field, "x", x, raster.x.at(-0.5), raster.x.at(raster.x.count - 0.5));
    require_covered(field, "y", y, raster.y.at(-0.5), raster.y.at(raster.y.count - 0.5));

    const auto pixel = [&](int column, int row) {
        const double value = raster.values[std::size_t(row) * raster.x.count + column];
        if (!std::isfinite(value)) {
            refuse_file(field.file->path, fmt::format("the grid needs the pixel at {}, which has no data",
                                                      point_text(raster.x.at(column), raster.y.at(row))));
        }
        return value;
    };
    std::vector<Bracket> columns(x.count);
    for (int column = 0; column < x.count; ++column) {
        columns[column] = bracket_at(raster.x.index_of(x.at(column)), raster.x.count);
    }
    SampledField sampled{{}, field.format == Format::funwave ? "depth" : ""};
    sampled.values.reserve(std::size_t(x.count) * y.count);
    for (int row = 0; row < y.count; ++row) {
        const Bracket rows = bracket_at(raster.y.index_of(y.at(row)), raster.y.count);
        for (const Bracket& column : columns) {
            sampled.values.push_back(convert(bilinear(column, rows, pixel)));
        }
    }
    return sampled;
}

} // namespace

bool names_depth(const std::string& heading) {
    return heading.find("depth") != std::string::npos;
}

bool names_elevation(const std::string& heading) {
    return heading == "z" || heading.find("elevation") != std::string::npos;
}

Type<PlaneField> plane_field(const std::string& unit) {
    const auto as_formula = formula(unit, {"x", "y"});
    const auto as_file = file_section(unit);
    return {{Shape::Kind::any_of, unit, {}, {}, {as_formula.shape, as_file.shape}, "field"},
            [=](Node& node, PlaneField& field, Reading& reading) {
                field.unit = unit;
                if (!node.is_map()) {
                    as_formula.read(node, field.formula, reading);
                } else if (reading.attempt(node, [&] { as_file.read(node, field, reading); })) {
                    check_format_keys(field, reading);
                    locate(*field.file, node, reading);
                    if (field.format == Format::esri || field.format == Format::gdal) {
                        hash_side_files(field.file->path, field.format == Format::gdal, reading);
                    }
                }
            }};
}

SampledField sample(const PlaneField& field, const Spacing& x, const Spacing& y) {
    if (field.file) {
        return field.format == Format::profile ? sample_profile(field, x, y) : sample_raster(field, x, y);
    }
    auto values = sample_formula(field.formula, x, y);
    const auto bad = std::find_if_not(values.begin(), values.end(), maths::is_finite<double>);
    if (bad != values.end()) {
        const auto [row, column] = std::div(bad - values.begin(), std::ptrdiff_t(x.count));
        throw InputError(fmt::format("the formula is not a finite number at {}",
                                     point_text(x.at(double(column)), y.at(double(row)))));
    }
    return {std::move(values), ""};
}

} // namespace lockstep
