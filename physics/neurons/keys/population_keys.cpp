#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"
#include "physics/neurons/keys/keys.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::neurons {
namespace {

Type<Point> point() {
    const auto list = list_of(quantity(units::length));
    return {list.shape, [list](Node& node, Point& place, Reading& reading) {
                std::vector<double> lengths;
                list.read(node, lengths, reading);
                if (lengths.size() != 2 && lengths.size() != 3) {
                    throw InputError("expected [x, y] or [x, y, z]");
                }
                place = {lengths[0], lengths[1], lengths.size() == 3 ? lengths[2] : 0};
            }};
}

Type<Positions> positions_keys() {
    Keys<Positions> keys;
    keys.add("grid", &Positions::grid, list_of(count({1, most_neurons})))
        .help("[nx, ny] or [nx, ny, nz] points from the origin, with x running fastest.");
    keys.add("spacing", &Positions::spacing, quantity(units::length, positive)).help("Of the grid.");
    keys.add("box", &Positions::box, pair_of(point()))
        .help("Two opposite corners, between which the places are uniform.");
    keys.include(&Positions::file, input_file_keys(units::length).optional());
    return keys.section();
}

std::vector<Point> read_places(const InputFile& file) {
    const Table table = read_columns(file.path, {"x", "y", "z"});
    const auto lengths = [&](const char* name) {
        return table.values_in(table.find_column(name), units::length, file.unit);
    };
    const bool has_z = table.has_column("z");
    for (const Table::Column& other : table.unread) {
        if (!has_z && (other.name.starts_with('z') || other.name.ends_with('z') ||
                       (!other.unit.empty() && is_convertible(other.unit, units::length)))) {
            refuse_file(file.path,
                        fmt::format("there is no column z, and {} may be meant as that", in_quotes(other.name)));
        }
    }
    const std::vector<double> x = lengths("x");
    const std::vector<double> y = lengths("y");
    const std::vector<double> z = has_z ? lengths("z") : std::vector<double>(x.size());
    std::vector<Point> places(x.size());
    for (std::size_t row = 0; row < places.size(); ++row) {
        places[row] = {x[row], y[row], z[row]};
    }
    return places;
}

void read_positions(Node& node, PopulationSettings& population, Reading& reading) {
    Positions& given = population.positions.emplace();
    if (!reading.attempt(node, [&] { positions_keys().read(node, given, reading); })) {
        return;
    }
    if (int(given.grid.has_value()) + int(given.box.has_value()) + int(given.file.has_value()) != 1 ||
        given.grid.has_value() != given.spacing.has_value() || (given.file && given.file->path.empty())) {
        throw InputError("give grid with spacing, or box, or file");
    }
    auto count = double(population.size);
    if (given.grid) {
        if (given.grid->size() != 2 && given.grid->size() != 3) {
            throw InputError("a grid is [nx, ny] or [nx, ny, nz]");
        }
        count = std::accumulate(given.grid->begin(), given.grid->end(), 1.0,
                                [](double a, auto b) { return a * double(b); });
    } else if (given.file) {
        locate(*given.file, node, reading);
        given.listed = read_places(*given.file);
        count = double(given.listed.size());
    }
    if (count != double(population.size) && population.size > 0) {
        throw InputError(fmt::format("there are {:.0f} places for {} neurons", count, population.size));
    }
}

void read_initial(Node& node, PopulationSettings& population, Reading& reading) {
    require_map(node, reading);
    const auto variables = variables_of(population.neuron);
    for (Node& entry : node.children) {
        reading.attempt(entry, [&] {
            const StateVariable& variable = variables[require_name(entry.key, names_in(variables), "variable")].value;
            neuron_value(variable.unit, variable.range).read(entry, population.initial[entry.key], reading);
        });
    }
}

/// Reads a key only if the neuron that it refers to could be read.
Type<PopulationSettings> of_sound_neuron(void (*read)(Node&, PopulationSettings&, Reading&), Shape values) {
    return {{Shape::Kind::named, "", {}, {}, {std::move(values)}},
            [read](Node& node, PopulationSettings& population, Reading& reading) {
                if (population.neuron.is_sound) {
                    read(node, population, reading);
                }
            }};
}

Type<Neuron> neuron_or_name(const Settings& settings) {
    const auto in_place = neuron_keys();
    return {{Shape::Kind::any_of, "", {}, {}, {text().shape, in_place.shape}, "name, or neuron"},
            [in_place, &settings](Node& node, Neuron& neuron, Reading& reading) {
                if (node.is_scalar()) {
                    const auto& types = settings.neuron_types;
                    neuron = types[require_name(node.text, names_in(types), "neuron type")].value;
                } else {
                    in_place.read(node, neuron, reading);
                }
            }};
}

Keys<PopulationSettings> population_keys(const Settings& settings) {
    using Own = PopulationSettings;
    const auto read_set = [](Node& node, Own& own, Reading& reading) { read_changes(node, own.neuron, reading); };
    Keys<Own> keys;
    keys.add("size", &Own::size, count({1, most_neurons}))
        .help("How many neurons. A circuit's population has its own.");
    keys.add("neuron", &Own::neuron, neuron_or_name(settings))
        .help("One of neuron_types, or a neuron written here with the same keys. A circuit's population has its own.");
    keys.add("set", of_sound_neuron(read_set, {.kind = Shape::Kind::anything, .label = "as in the neuron"}))
        .optional()
        .help("Other values for the neuron's parameters or constants.");
    keys.add("initial", of_sound_neuron(read_initial, neuron_value(units::any).shape))
        .optional()
        .help("Start values, by variable or receptor. Gates that are left out start at their steady state.");
    keys.add("positions", Type<Own>{positions_keys().shape, read_positions})
        .optional()
        .help("A grid, a box, or a table with the columns x, y and z. Without it the neurons have places in pictures "
              "only.");
    return keys;
}

void read_populations(Node& node, Settings& settings, Reading& reading) {
    const Keys<PopulationSettings> keys = population_keys(settings);
    const auto whole = keys.section();
    const auto added_to_circuit = keys.without({"size", "neuron"}).section();
    require_map(node, reading);
    for (Node& entry : node.children) {
        check_name(entry, reading);
        const int place = place_of(entry.key, settings.populations);
        const bool adds = place >= 0 && settings.population(place).is_of_circuit;
        auto& population = adds ? settings.populations[place] : settings.populations.emplace_back();
        population.name = entry.key;
        reading.attempt(entry, [&] { (adds ? added_to_circuit : whole).read(entry, population.value, reading); });
    }
}

} // namespace

Type<Settings> populations_keys() {
    static const Settings none;
    return {named(population_keys(none).optional().section()).shape, read_populations};
}

Type<int> population_name(const Settings& settings) {
    return {text().shape, [&settings](Node& node, int& place, Reading& reading) {
                std::string name;
                place = -1;
                text().read(node, name, reading);
                if (!reading.is_sound("model.sonata") && place_of(name, settings.populations) < 0) {
                    throw InputError::consequence();
                }
                place = require_name(name, settings.populations, "population");
            }};
}

} // namespace lockstep::neurons
