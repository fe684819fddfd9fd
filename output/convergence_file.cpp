#include "output/convergence_file.hpp"

#include "output/files.hpp"

#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array trend_names{"converging",  "settled",       "within_scatter", "unchanged",
                                 "oscillating", "not_shrinking", "undefined"};

Json json_of(const Convergence::Quantity& quantity) {
    return {{"unit", quantity.unit}, {"values", quantity.values}};
}

Json json_of(const Convergence::Outcome& result) {
    const Extrapolation& found = result.extrapolation;
    const auto or_null = [](const std::optional<double>& number) { return number ? Json(*number) : Json(); };
    return {{"unit", result.unit},           {"values", result.values},
            {"scatter", result.scatter},     {"trend", trend_names.at(std::size_t(found.trend))},
            {"order", or_null(found.order)}, {"extrapolated", or_null(found.limit)},
            {"error", or_null(found.error)}};
}

template <class Quantity>
Json by_name(const std::vector<Quantity>& quantities) {
    Json::object_t named;
    for (const Quantity& quantity : quantities) {
        named.emplace_back(quantity.name, json_of(quantity));
    }
    return named;
}

} // namespace

void write_convergence(const std::filesystem::path& file, const std::vector<Convergence>& studies) {
    Json json{{"format", stored_format}, {"version", LOCKSTEP_VERSION}, {"studies", Json::array()}};
    for (const Convergence& study : studies) {
        json["studies"].push_back({{"title", study.title},
                                   {"physics", study.physics},
                                   {"row", study.row},
                                   {"resolution", by_name(study.resolution)},
                                   {"notes", study.notes},
                                   {"results", by_name(study.results)}});
    }
    write_text(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

} // namespace lockstep
