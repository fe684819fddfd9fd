#include "physics/radio/settings.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

void fill(Node& map, const std::string& key, const std::optional<double>& value, const char* unit) {
    if (value && map.find(key) == nullptr) {
        map.set(key, Node::scalar(*unit == 0 ? fmt::format("{}", *value) : fmt::format("{} {}", *value, unit),
                                  map.key_place));
    }
}

const PathProfile::Row& chosen_row(Node& row, const PathProfile& profile, Reading& reading) {
    std::int64_t number = 0;
    count({1}).read(row, number, reading);
    if (std::size_t(number) > profile.rows.size()) {
        throw InputError(fmt::format("the profile's file has {} measurement rows", profile.rows.size()),
                         "only a file of ITU-R Study Group 3 has them");
    }
    return profile.rows[number - 1];
}

void fill_from_row(Node& link, const PathProfile::Row& row) {
    fill(link, "frequency", row.megahertz, "MHz");
    fill(link, "tx_height", row.tx_height, "m");
    fill(link, "rx_height", row.rx_height, "m");
    if (link.find("eirp") == nullptr) {
        fill(link, "erp", row.erp_dbw, "dBW");
    }
    if (row.polarization && link.find("polarization") == nullptr) {
        if (*row.polarization != 1 && *row.polarization != 2) {
            throw InputError("this row's polarization is neither horizontal nor vertical",
                             "give the link a polarization");
        }
        link.set("polarization", Node::scalar(row.polarization == 1 ? "horizontal" : "vertical", link.key_place));
    }
}

/// The link gets its own copy of the model's keys, since those are about to be filled with defaults.
void fill_propagation(Node& link, const Node* of_model, const PathProfile& profile,
                      std::optional<double> time_per_cent) {
    const Node* written = link.find("propagation") != nullptr ? link.find("propagation") : of_model;
    if (written == nullptr || !written->is_map() || !is_word(written->nearest("type"), "p1812") ||
        !(time_per_cent || profile.refractivity_gradient || profile.surface_refractivity)) {
        return;
    }
    Node& own = link.set("propagation", *written);
    own.key_place = link.key_place;
    fill(own, "time_percentage", time_per_cent, "%");
    fill(own, "refractivity_gradient", profile.refractivity_gradient, "");
    fill(own, "surface_refractivity", profile.surface_refractivity, "");
}

void read_link_profile(Node& link, const Node* propagation, Settings& settings, Reading& reading) {
    const Node& name = link.nearest("profile.file");
    std::error_code unreadable; // which reading the key will report
    if (name.key != "file" || !name.is_scalar() ||
        !std::filesystem::is_regular_file(reading.folder() / name.text, unreadable)) {
        return;
    }
    PathProfile& profile = settings.profiles[link.key];
    if (!reading.attempt(name, [&] { profile = read_path_profile(reading.folder() / name.text); })) {
        return;
    }
    PathProfile::Row row;
    if (link.find("row") != nullptr) {
        reading.attempt(link.path + ".row", [&] {
            row = chosen_row(*link.find("row"), profile, reading);
            fill_from_row(link, row);
        });
    }
    fill_propagation(link, propagation, profile, row.time_per_cent);
}

} // namespace

void read_profile_files(Node& model, Settings& settings, Reading& reading) {
    if (Node* links = model.find("links"); links != nullptr && links->is_map()) {
        for (Node& link : links->children) {
            read_link_profile(link, model.find("propagation"), settings, reading);
        }
    }
}

} // namespace lockstep::radio
