#include "engine/scenario/text.hpp"
#include "engine/scenario/vector_text.hpp"
#include "physics/granular/setup/setup.hpp"

namespace lockstep::granular {
namespace {

using Type = GrainSettings::Type;

constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};
constexpr int draws_of_stream = 100'000; ///< from which its least and greatest size are taken
constexpr double rounding = 1e-9;

std::string length_text(double length) {
    return readable(length, units::length);
}

/// The volume of solid that a fill asks for; 0 if it gives a count.
double volume_asked(const GrainSettings& settings, double density) {
    return settings.mass.value_or(0) / density +
           settings.solid_fraction.value_or(0) * settings.region.region().volume();
}

void take_material(const Settings& settings, Group& group) {
    const int material = material_with_density(settings, group.settings->material);
    group.density = settings.materials[material].value.density.value_or(0);
    group.kind = {1 / (group.density * ball_volume(1)), material, group.settings->is_fixed,
                  group.settings->type == Type::single};
}

std::vector<Sphere> selected_from_file(const Group& group, Reading& reading) {
    const auto& select = group.settings->select;
    const SphereList list = read_spheres(group.settings->file);
    if (!list.doubt.empty()) {
        reading.warn(group.path(), list.doubt);
    }
    if (select && list.kinds.empty()) {
        throw InputError("select needs a dump with the column type, or a run with the field group");
    }
    if (!select &&
        std::adjacent_find(list.kinds.begin(), list.kinds.end(), std::not_equal_to<>()) != list.kinds.end()) {
        reading.warn(group.path(),
                     "the file has several types or groups, which all become this one, with its material; "
                     "to keep them apart, give each a group with select");
    }
    std::vector<Sphere> spheres;
    for (std::size_t index = 0; index < list.spheres.size(); ++index) {
        if (!select || std::count(select->begin(), select->end(), list.kinds[index]) > 0) {
            spheres.push_back(list.spheres[index]);
        }
    }
    if (spheres.empty()) {
        throw InputError(group.settings->file.path.string() +
                         (select ? ": it has no such grains" : ": it has no grains"));
    }
    return spheres;
}

void take_given(const Space& space, Group& group, Reading& reading) {
    const GrainSettings& settings = *group.settings;
    if (settings.type == Type::single) {
        group.given = {{settings.at, group.draws.radius(0)}};
    } else {
        group.given = selected_from_file(group, reading);
    }
    for (Sphere& sphere : group.given) {
        sphere.velocity = settings.velocity.value_or(sphere.velocity);
        sphere.spin = settings.spin.value_or(sphere.spin);
        const auto number = &sphere - group.given.data() + 1;
        if (!std::isfinite(norm(sphere.centre) + norm(sphere.velocity) + norm(sphere.spin) + sphere.radius)) {
            throw InputError(fmt::format("grain {} has a value that is not a number", number));
        }
        if (!space.allowed.holds(sphere.centre)) {
            throw InputError(fmt::format("{} at {} lies outside the domain",
                                         settings.type == Type::single ? "its centre" : fmt::format("grain {}", number),
                                         place_text(sphere.centre)));
        }
    }
}

/// Goes through the sizes of all its grains.
void count_grains(Group& group) {
    const GrainSettings& settings = *group.settings;
    const double asked = settings.type == Type::fill ? volume_asked(settings, group.density) : 0;
    const std::int64_t count = group.is_stream() ? draws_of_stream : settings.count.value_or(group.given.size());
    double volume = 0;
    int number = 0;
    for (; number < count || volume < asked * (1 - rounding); ++number) {
        const double radius = group.radius(number);
        volume += ball_volume(radius);
        group.least_radius = std::min(group.least_radius, radius);
        group.largest_radius = std::max(group.largest_radius, radius);
    }
    if (group.least_radius < 1e-9 || group.largest_radius > 1e6) {
        throw InputError("a radius must lie between 1 nm and 1000 km");
    }
    group.count = group.is_stream() ? 0 : number;
    group.mean_mass = group.density * volume / number;
}

void require_within_period(const Space& space, const Region& region) {
    for (int axis = 0; axis < 3; ++axis) {
        if (space.is_periodic(axis) && region.box.sides()[axis] > space.period[axis] * (1 + rounding)) {
            throw InputError(fmt::format("it is longer along {} than the domain's period", axis_names.at(axis)));
        }
    }
}

void check_region(const Space& space, const Group& group) {
    const Region region = group.settings->region.region();
    require_within_period(space, region);
    for (int axis = 0; axis < 3; ++axis) {
        const double side = region.box.sides()[axis];
        if (side < 2 * group.largest_radius * (1 - rounding)) {
            throw InputError(fmt::format("it is {} wide along {}, too little for a grain of {}", length_text(side),
                                         axis_names.at(axis), length_text(2 * group.largest_radius)));
        }
    }
    const double margin = group.least_radius * (1 + rounding);
    if (!space.allowed.holds(region.box.low, margin) || !space.allowed.holds(region.box.high, margin)) {
        throw InputError("it reaches out of the domain");
    }
    const double mass =
        group.is_stream() ? group.settings->rate * group.settings->every : group.count * group.mean_mass;
    if (const double fraction = mass / group.density / region.volume(); fraction > 1) {
        throw InputError(fmt::format("{} would need a solid fraction of {:.3g} in it",
                                     group.is_stream() ? "a batch" : "the grains", fraction),
                         "up to about 0.5 can be reached; make the region larger");
    }
}

std::string description_of(const Group& group) {
    const std::string sizes =
        group.least_radius == group.largest_radius
            ? length_text(2 * group.least_radius)
            : length_text(2 * group.least_radius) + " to " + length_text(2 * group.largest_radius);
    if (group.is_stream()) {
        return fmt::format("about {:.3g} in a batch, {} across",
                           group.settings->rate * group.settings->every / group.mean_mass, sizes);
    }
    return fmt::format("{}, {} across, {:.4g} kg", group.count, sizes, group.count * group.mean_mass);
}

void set_up_group(Setup& setup, const Named<GrainSettings>& named, Reading& reading) {
    Group& group = setup.groups.emplace_back();
    group.name = named.name;
    group.settings = &named.value;
    group.draws = Draws(named.value.diameter, setup.run.seed, named.name);
    const auto take_sizes = [&] {
        if (const double count = likely_count(setup.settings, named, setup.run); !(count <= most_grains)) {
            throw InputError(fmt::format("it has about {:.3g} grains, and the limit is {}", count, most_grains),
                             "check the units of the diameter");
        }
        if (!group.is_drawn()) {
            take_given(setup.space, group, reading);
        }
        count_grains(group);
    };
    if (!reading.attempt(group.path() + ".material", [&] { take_material(setup.settings, group); }) ||
        !reading.attempt(group.path(), take_sizes)) {
        return;
    }
    if (group.is_drawn()) {
        reading.attempt(group.path() + ".region", [&] { check_region(setup.space, group); });
        setup.extent.take_box(named.value.region.region().box);
    }
    for (const Sphere& sphere : group.given) {
        setup.extent.take(setup.space.wrapped(sphere.centre), sphere.radius);
    }
    if (!group.kind.is_single) {
        setup.facts.push_back({"grains." + group.name, description_of(group), true});
    }
}

/// A grain must not meet two images of another.
void check_periods(const Setup& setup, Reading& reading) {
    double least = maths::infinity;
    double largest = 0;
    for (const Group& group : setup.groups) {
        least = std::min(least, group.least_radius);
        largest = std::max(largest, group.largest_radius);
    }
    const double needed = 4 * largest + skin_share * least;
    for (int axis = 0; axis < 3; ++axis) {
        if (setup.space.is_periodic(axis) && largest > 0 && setup.space.period[axis] < needed) {
            reading.error(std::string("model.domain.") + axis_names.at(axis),
                          fmt::format("the period is {}, and must be at least {}: two of the largest diameters, and "
                                      "the skin of the neighbour lists",
                                      length_text(setup.space.period[axis]), length_text(needed)));
        }
    }
}

} // namespace

int material_with_density(const Settings& settings, const std::string& name) {
    const int material = require_name(name, names_in(settings.materials), "material");
    if (const MaterialSettings& found = settings.materials[material].value; !found.density) {
        throw InputError(fmt::format("the material {} {}", in_quotes(name),
                                     found.is_rigid ? "is rigid, which only walls can be" : "needs a density"));
    }
    return material;
}

double likely_count(const Settings& settings, const Named<GrainSettings>& group, const RunSettings& run) {
    constexpr int draws = 10'000;
    const GrainSettings& own = group.value;
    const int material = place_of(own.material, settings.materials);
    if (own.type == Type::single || own.type == Type::file || own.count || material < 0) {
        return double(own.count.value_or(1));
    }
    const double density = settings.materials[material].value.density.value_or(maths::infinity);
    const Draws sizes(own.diameter, run.seed, group.name);
    double volume = 0;
    for (int number = 0; number < draws; ++number) {
        volume += ball_volume(sizes.radius(number));
    }
    double time = run.end.counts_steps() ? 0 : run.end.time;
    double start = 0;
    for (const auto& [name, stage] : settings.stages) {
        const bool stops_it = std::count(stage.remove.begin(), stage.remove.end(), group.name) > 0;
        time = stops_it ? std::min(time, start) : time;
        start += stage.duration.value_or(0);
    }
    const double poured = own.rate * std::max(std::isfinite(time) ? time : 0, own.every) / density;
    return (own.type == Type::stream ? poured : volume_asked(own, density)) * draws / volume;
}

void set_up_domain(Setup& setup, Reading& reading) {
    const DomainSettings& domain = setup.settings.domain;
    Space& space = setup.space;
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<Interval>& bounds = *std::array{&domain.x, &domain.y, &domain.z}.at(axis);
        const bool is_periodic = std::count(domain.periodic.begin(), domain.periodic.end(), axis) > 0;
        if (!bounds) {
            if (is_periodic) {
                reading.error("model.domain.periodic", fmt::format("the axis {} has no bounds", axis_names.at(axis)),
                              fmt::format("add {}: [low, high]", axis_names.at(axis)));
            }
            continue;
        }
        const auto [low, high] = *bounds;
        space.bounds.low[axis] = low;
        space.bounds.high[axis] = high;
        if (is_periodic) {
            space.period[axis] = high - low;
            space.per_period[axis] = 1 / (high - low);
        } else {
            space.allowed.low[axis] = low;
            space.allowed.high[axis] = high;
        }
    }
}

void set_up_groups(Setup& setup, Reading& reading) {
    const auto& groups = setup.settings.grains;
    if (groups.empty() && setup.settings.solids.empty()) {
        reading.error("model.grains", "there are no grains, and no solids");
    }
    for (const Named<GrainSettings>& group : groups) {
        set_up_group(setup, group, reading);
    }
    check_periods(setup, reading);
    for (const auto& probe : setup.settings.probes) {
        reading.attempt("model.probes." + probe.name + ".region",
                        [&] { require_within_period(setup.space, probe.value.region.region()); });
    }
}

} // namespace lockstep::granular
