#include "engine/compute/physical_constants.hpp"
#include "engine/input/number_rows.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"
#include "physics/beams/setup/wake_kernels.hpp"

#include <fmt/core.h>
#include <set>

namespace lockstep::beams {
namespace {

using Format = WakeSettings::Format;

std::vector<double> scaled(std::vector<double> values, double factor) {
    std::for_each(values.begin(), values.end(), [&](double& value) { value *= factor; });
    return values;
}

/// A row that repeats the one before does no harm, since nothing lies between the two.
void require_order(const Table& table, std::size_t column) {
    const std::vector<double>& values = table.columns[column].values;
    if (const auto before = std::adjacent_find(values.begin(), values.end(), std::greater()); before != values.end()) {
        refuse_line(table.file, table.lines[before - values.begin() + 1],
                    fmt::format("column {} must not fall, but {} follows {}", column + 1, before[1], before[0]));
    }
    if (values.empty() || values.front() == values.back()) {
        refuse_file(table.file, "it needs at least two different rows");
    }
}

/// In ns, V/pC and V/pC/mm.
WakeTable read_headtail(const WakeSettings& wake) {
    const std::vector<std::string>& names = *wake.columns;
    const auto skipped = std::size_t(std::count(names.begin(), names.end(), "skip"));
    const std::size_t different = std::set(names.begin(), names.end()).size() - (skipped > 0 ? 1 : 0);
    if (different + skipped != names.size() || different < 2 || std::count(names.begin(), names.end(), "time") == 0) {
        throw InputError("columns must name the time and at least one component, each once");
    }
    const Table table = read_number_rows(wake.file.path, names.size(), false);
    WakeTable read;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const auto part =
            std::find(component_names.begin(), component_names.end(), names[column]) - component_names.begin();
        if (names[column] == "time") {
            require_order(table, column);
            read.abscissae = scaled(table.columns[column].values, 1e-9);
        } else if (part < component::count) {
            read.real[part] = scaled(table.columns[column].values, part == component::longitudinal ? 1e12 : 1e15);
        }
    }
    return read;
}

/// In SI, with the distance behind the source for the time. The first value of a wake holds back to 0.
WakeTable read_iw2d(const WakeSettings& wake, bool is_impedance) {
    const Table table = read_number_rows(wake.file.path, is_impedance ? 3 : 2, true);
    require_order(table, 0);
    if (const std::string& unit = table.columns[0].unit;
        !unit.empty() && lower_case(unit) != (is_impedance ? "hz" : "m")) {
        refuse_file(table.file,
                    fmt::format("IW2D writes SI, but this header has [{}]; for other units use format: csv", unit));
    }
    WakeTable read;
    read.abscissae = scaled(table.columns[0].values, is_impedance ? 1 : 1 / si::speed_of_light);
    std::vector<double>& values = read.real[*wake.component] = table.columns[1].values;
    if (is_impedance) {
        read.imaginary[*wake.component] = table.columns[2].values;
    } else if (read.abscissae.front() > 0) {
        read.abscissae.insert(read.abscissae.begin(), 0);
        values.insert(values.begin(), double(values.front()));
    }
    return read;
}

/// Every column must be known, or a misspelt component would be left out unseen.
WakeTable read_csv(const WakeSettings& wake, bool is_impedance) {
    const Table table = read_table(wake.file.path);
    const std::size_t abscissa = table.find_column(is_impedance ? "frequency" : "time");
    require_order(table, abscissa);
    WakeTable read;
    read.abscissae = table.values_in(abscissa, is_impedance ? units::frequency : units::time);
    std::vector<std::string> known{table.columns[abscissa].name};
    for (int part = 0; part < component::count; ++part) {
        const std::string name = component_names[part];
        const std::string unit =
            std::string(is_impedance ? "ohm" : "V/C") + (part == component::longitudinal ? "" : "/m");
        const auto column = [&](const std::string& heading) {
            return table.values_in(table.find_column(heading), unit);
        };
        if (!is_impedance && table.has_column(name)) {
            read.real[part] = column(name);
        } else if (is_impedance && (table.has_column(name + "_re") || table.has_column(name + "_im"))) {
            read.real[part] = column(name + "_re");
            read.imaginary[part] = column(name + "_im");
        }
        known.push_back(is_impedance ? name + "_re" : name);
        known.insert(known.end(), is_impedance ? 1 : 0, name + "_im");
    }
    for (const Table::Column& column : table.columns) {
        if (std::count(known.begin(), known.end(), column.name) == 0) {
            refuse_file(table.file,
                        fmt::format("the column {} is not one of {}", in_quotes(column.name), joined(known, ", ")));
        }
    }
    return read;
}

} // namespace

WakeTable read_wake_table(const WakeSettings& wake) {
    const bool is_impedance = wake.type == WakeSettings::Type::impedance_table;
    if (is_impedance && wake.format == Format::headtail) {
        throw InputError("a headtail file holds a wake, not an impedance");
    }
    if (wake.component.has_value() != (wake.format == Format::iw2d)) {
        throw InputError(wake.component ? "only an iw2d file takes the key component"
                                        : "an iw2d file needs the key component");
    }
    if (wake.columns.has_value() != (wake.format == Format::headtail)) {
        throw InputError(wake.columns ? "only a headtail file takes the key columns"
                                      : "a headtail file needs the key columns");
    }
    return wake.format == Format::headtail ? read_headtail(wake)
           : wake.format == Format::iw2d   ? read_iw2d(wake, is_impedance)
                                           : read_csv(wake, is_impedance);
}

} // namespace lockstep::beams
