#include "engine/compute/interpolation.hpp"
#include "engine/input/table.hpp"
#include "engine/scenario/text.hpp"
#include "physics/heart/setup/workshop.hpp"

#include <fmt/core.h>

namespace lockstep::heart {
namespace {

constexpr int table_length = int(longest_di / table_step) + 1;
static_assert((table_length - 1) * table_step == longest_di);

std::vector<double> values_from_file(const std::filesystem::path& file, std::string name, const std::string& unit,
                                     Reading& reading) {
    Table table = read_columns(file, {"di", name});
    if (!table.has_column(name) && table.unread.size() == 1) {
        reading.warn(file.string(), fmt::format("it has no column {}, so {} is taken for that", name,
                                                in_quotes(table.unread[0].name)));
        name = table.unread[0].name;
        table = read_columns(file, {"di", name});
    }
    const std::vector<double> intervals = table.values_in(table.find_column("di"), units::time);
    const std::vector<double> given = table.values_in(table.find_column(name), unit);
    table.require_rising(table.find_column("di"));
    if (given.empty()) {
        throw InputError(file.string() + ": there are no rows");
    }
    if (intervals.size() > 1 && intervals.front() >= longest_di) {
        reading.warn(file.string(), "its di starts at 2 s or more, so only its first row counts; check the unit");
    }
    std::vector<double> values(table_length);
    for (int place = 0; place < table_length; ++place) {
        values[place] = interpolate(intervals, given, place * table_step);
    }
    return values;
}

std::vector<double> values_from_formula(const Formula& formula) {
    std::vector<double> values(table_length);
    for (int place = 0; place < table_length; ++place) {
        const double di = place * table_step;
        values[place] = bytecode::Program{formula.program().data(), int(formula.program().size())}(&di);
    }
    return values;
}

void check_speeds(const std::string& path, const TissueSettings& given, Reading& reading) {
    const double ratio = *given.speed / given.cross_speed.value_or(*given.speed);
    if (std::max(ratio, 1 / ratio) > 4 * (1 + 1e-9)) {
        reading.warn(path + ".cross_speed",
                     fmt::format("the speeds differ {:.3g} times; above 4, fronts show the grid and are late",
                                 std::max(ratio, 1 / ratio)));
    } else if (ratio < 1) {
        reading.warn(path + ".cross_speed", "it is above the speed along the fibre");
    }
}

void add_tissue(Workshop& workshop, const std::string& path, const TissueSettings& given) {
    Tissue& tissue = workshop.tissues.back();
    TissueRanges& ranges = workshop.ranges.back();
    const double cross_speed = given.cross_speed.value_or(*given.speed);
    check_speeds(path, given, workshop.reading);
    tissue.crossing_time = 1 / cross_speed; // of a metre, until the grid is known
    tissue.anisotropy = maths::square(cross_speed / *given.speed) - 1;
    tissue.min_di = given.min_di;
    tissue.memory = given.memory;
    tissue.chamber = given.chamber;
    if (given.automaticity) {
        tissue.first_pace = given.automaticity->first;
        tissue.cycle_length = given.automaticity->cycle_length;
    }
    workshop.reading.attempt(path + ".apd", [&] {
        if (!given.apd) {
            throw InputError("this key is missing", "a tissue with a speed needs it, as in apd: 280 ms");
        }
        std::tie(tissue.apd, ranges.apd) = tabulate(workshop, *given.apd, "apd", units::time, given.min_di);
    });
    workshop.reading.attempt(path + ".speed_factor", [&] {
        const auto [curve, factors] = tabulate(workshop, given.speed_factor, "speed_factor", units::none, given.min_di);
        tissue.speed_factor = curve;
        ranges.speed = {factors.least * std::min(*given.speed, cross_speed),
                        factors.greatest * std::max(*given.speed, cross_speed)};
    });
}

} // namespace

std::pair<Restitution, Extremes> tabulate(Workshop& workshop, const RestitutionSettings& curve, const std::string& name,
                                          const std::string& unit, double least_di) {
    constexpr double most = 10;
    std::vector<double> values = curve.file.path.empty()
                                     ? values_from_formula(curve.formula)
                                     : values_from_file(curve.file.path, name, unit, workshop.reading);
    const int first = int(least_di / table_step * (1 + 1e-12));
    std::fill_n(values.begin(), first, double(values[first]));
    Extremes extremes;
    for (int place = first; place < table_length; ++place) {
        if (!(values[place] > 0 && values[place] <= most)) {
            throw InputError(
                fmt::format("it must be above 0 and at most {}, but at di = {} it is {}", readable(most, unit),
                            readable(place * table_step, units::time), readable(values[place], unit)),
                curve.file.path.empty() && curve.formula.uses_variable(0) ? "a formula works in seconds" : "");
        }
        extremes = {std::min(extremes.least, values[place]), std::max(extremes.greatest, values[place])};
    }
    while (values.size() > 1 && values.back() == values[values.size() - 2]) {
        values.pop_back();
    }
    values.push_back(values.back());
    return {{array_of<double>(workshop.backend, values), double(values.size() - 2)}, extremes};
}

std::uint8_t Workshop::tissue_number(const std::string& name) const {
    Names names = names_in(settings.tissues);
    names.insert(names.begin(), empty_space);
    return std::uint8_t(require_name(name, names, "tissue"));
}

void add_tissues(Workshop& workshop) {
    const auto& all = workshop.settings.tissues;
    if (all.size() > most_tissues) {
        return workshop.reading.error("model.tissues", fmt::format("there may be {} at the most", most_tissues));
    }
    workshop.body.chambers.fill(-1);
    workshop.tissues.emplace_back();
    workshop.ranges.emplace_back();
    for (const auto& [name, given] : all) {
        const std::string path = "model.tissues." + name;
        workshop.tissues.emplace_back();
        workshop.ranges.emplace_back();
        if (name == empty_space) {
            workshop.reading.error(path, "this name stands for empty space", "choose another");
        } else if (given.speed) {
            workshop.body.chambers[workshop.tissues.size() - 1] = std::int8_t(given.chamber);
            add_tissue(workshop, path, given);
        } else if (given.cross_speed || given.apd || given.automaticity) {
            workshop.reading.warn(path, "it has no speed, so it does not conduct and its other keys do nothing");
        }
    }
}

} // namespace lockstep::heart
