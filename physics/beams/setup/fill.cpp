#include "engine/input/numbers.hpp"
#include "engine/input/table.hpp"
#include "engine/model/sink.hpp"
#include "engine/scenario/units.hpp"
#include "physics/beams/setup/setup.hpp"

#include <fmt/core.h>
#include <numeric>

namespace lockstep::beams {
namespace {

void add_bunch(Fill& fill, double bucket, std::int64_t harmonic_number) {
    if (!(bucket >= 0 && bucket < double(harmonic_number)) || bucket != std::floor(bucket)) {
        throw InputError(fmt::format("there is no bucket {}; the ring has 0 to {}", bucket, harmonic_number - 1));
    }
    if (!fill.buckets.empty() && bucket <= fill.buckets.back()) {
        throw InputError(bucket == fill.buckets.back()
                             ? fmt::format("bucket {} is used twice", bucket)
                             : fmt::format("the buckets must rise, but {} follows {}", bucket, fill.buckets.back()));
    }
    fill.buckets.push_back(std::int32_t(bucket));
}

Fill read_fill(const std::filesystem::path& file, std::int64_t harmonic_number) {
    const Table table = read_columns(file, {"bucket", "weight"});
    const std::vector<double> buckets = table.values_in(table.find_column("bucket"), units::none);
    const std::size_t weight_column = table.find_column("weight");
    Fill fill;
    for (const std::size_t row : rising_order(buckets)) {
        try {
            add_bunch(fill, buckets[row], harmonic_number);
            fill.shares.push_back(
                table.columns[weight_column].values[row]); // only their ratios count, so any unit will do
            if (fill.shares.back() < 0) {
                throw InputError("a weight cannot be negative");
            }
        } catch (const InputError& error) {
            refuse_line(file, table.lines[row], error.what());
        }
    }
    return fill;
}

Fill pattern_of(const FillSettings& given, std::int64_t harmonic_number) {
    Fill fill;
    if (given.type == FillSettings::Type::buckets) {
        std::for_each(given.buckets.begin(), given.buckets.end(),
                      [&](std::int64_t bucket) { add_bunch(fill, double(bucket), harmonic_number); });
    } else {
        const std::int64_t bunches = given.type == FillSettings::Type::uniform
                                         ? maths::parts_to_cover(harmonic_number, given.spacing)
                                         : given.bunches;
        for (std::int64_t index = 0; index < given.count * bunches; ++index) {
            const std::int64_t train = index / bunches;
            add_bunch(fill, double(index * given.spacing + train * given.gap), harmonic_number);
        }
    }
    fill.shares = given.weights.value_or(std::vector<double>(fill.buckets.size(), 1));
    if (fill.shares.size() != fill.buckets.size()) {
        throw InputError(fmt::format("there are {} weights for {} bunches", fill.shares.size(), fill.buckets.size()));
    }
    return fill;
}

} // namespace

Fill fill_of(const Settings& settings) {
    const FillSettings& given = settings.beam.fill;
    Fill fill = given.type == FillSettings::Type::table ? read_fill(given.file.path, settings.ring.harmonic_number)
                                                        : pattern_of(given, settings.ring.harmonic_number);
    const double total = std::accumulate(fill.shares.begin(), fill.shares.end(), 0.0);
    if (total <= 0) {
        throw InputError("no bucket has any charge");
    }
    std::for_each(fill.shares.begin(), fill.shares.end(), [&](double& share) { share /= total; });
    return fill;
}

} // namespace lockstep::beams
