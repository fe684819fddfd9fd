#include "engine/input/spike_file.hpp"

#include "engine/input/hdf5_reader.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/sonata_tables.hpp"
#include "engine/input/table.hpp"
#include "engine/scenario/input_file.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

constexpr const char* sonata_unit = "ms";

std::string group_of(const hdf5::Reader& file, const std::optional<std::string>& population) {
    const std::vector<std::string> groups = file.members("/spikes");
    if (population ? std::count(groups.begin(), groups.end(), *population) == 0 : groups.size() != 1) {
        file.refuse("/spikes", fmt::format("it has the populations [{}], {}", joined(groups, ", "),
                                           population ? "and not " + in_quotes(*population)
                                                      : "so choose one with the key population"));
    }
    return "/spikes/" + population.value_or(groups.front());
}

SpikeFile read_hdf5(const InputFile& input, const std::optional<std::string>& population) {
    const hdf5::Reader file(input.path);
    const bool is_flat = file.has_dataset("/spikes/gids");
    const std::string group = is_flat ? "/spikes" : group_of(file, population);
    SpikeFile spikes{file.numbers(group + (is_flat ? "/gids" : "/node_ids")), file.numbers(group + "/timestamps"), {}};
    if (spikes.ids.size() != spikes.seconds.size()) {
        file.refuse(group, fmt::format("it has {} ids and {} times", spikes.ids.size(), spikes.seconds.size()));
    }
    const std::string unit =
        file.text_attribute(group + "/timestamps", "units").value_or(input.unit.value_or(sonata_unit));
    std::transform(spikes.seconds.begin(), spikes.seconds.end(), spikes.seconds.begin(),
                   conversion_for(input, unit, units::time));
    return spikes;
}

} // namespace

SpikeFile read_spikes(const std::filesystem::path& file, const std::optional<std::string>& population,
                      const std::optional<std::string>& unit) {
    if (hdf5::Reader::recognises(file)) {
        return read_hdf5({file, unit, {}}, population);
    }
    if (population) {
        refuse_file(file, "population picks a group of an HDF5 file, and this is none");
    }
    const Table table = read_columns(file, {"id", "time"});
    if (table.lines.empty()) {
        return {};
    }
    return {table.values_in(table.find_column("id"), units::none),
            table.values_in(table.find_column("time"), units::time, unit), table.lines};
}

SpikeFile read_sonata_spikes(const std::filesystem::path& file, const std::string& population) {
    if (hdf5::Reader::recognises(file)) {
        return read_hdf5({file, {}, {}}, population);
    }
    const Conversion to_seconds(sonata_unit, units::time);
    SpikeFile spikes;
    const std::vector<sonata::Row> rows = sonata::read_rows(file);
    for (const sonata::Row& row : rows) {
        if (row.text("population").value_or(population) == population) {
            spikes.ids.push_back(row.required_number("node_ids"));
            spikes.seconds.push_back(to_seconds(row.required_number("timestamps")));
            spikes.lines.push_back(row.line);
        }
    }
    if (spikes.ids.empty() && !rows.empty()) {
        refuse_file(file, "none of its spikes is of the population " + in_quotes(population));
    }
    return spikes;
}

} // namespace lockstep
