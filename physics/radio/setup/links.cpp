#include "physics/radio/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

void add_point(PathProfile& profile, double distance, const Spot& spot) {
    profile.distances.push_back(distance);
    profile.heights.push_back(spot.height);
    profile.clutter_heights.push_back(spot.clutter.height);
    profile.zones.push_back(spot.clutter.zone);
}

PathProfile given_profile(const Settings& settings, const Named<LinkSettings>& link, const Propagation& model) {
    PathProfile profile = link.value.profile->file ? settings.profiles.at(link.name) : PathProfile();
    for (const auto& [distance, height] : link.value.profile->points.value_or(std::vector<Interval>())) {
        if (!profile.distances.empty() && distance <= profile.distances.back()) {
            throw InputError(
                fmt::format("the distances must rise, but {:g} m follows {:g} m", distance, profile.distances.back()));
        }
        add_point(profile, distance, {height, {}});
    }
    const std::size_t least = model.type == Propagation::Type::p1812 ? 5 : 3;
    if (profile.distances.size() < least) {
        throw InputError(fmt::format("this model needs a profile of at least {} points, but it has {}", least,
                                     profile.distances.size()));
    }
    const auto [lowest, highest] = std::minmax_element(profile.heights.begin(), profile.heights.end());
    if (link.value.profile->file && (*lowest < true_heights.low || *highest > true_heights.high)) {
        throw InputError(fmt::format("its heights go from {:g} to {:g} m, so it holds a void or has the wrong unit",
                                     *lowest, *highest));
    }
    return profile;
}

template <class T>
const T& required(const std::optional<T>& given) {
    if (!given) {
        throw InputError("this key is missing");
    }
    return *given;
}

void check_link_keys(const LinkSettings& link) {
    if (int(link.from || link.to) + int(link.distance.has_value()) + int(link.profile.has_value()) != 1) {
        throw InputError("give one of: from and to, distance, or profile");
    }
    if (link.output.given() > 1) {
        throw InputError("give either eirp or erp");
    }
    if (link.row && !(link.profile && link.profile->file)) {
        throw InputError("row is for a profile from a file of ITU-R Study Group 3");
    }
}

void place_link(Link& link, const Named<LinkSettings>& named, const Setup& setup, Reading& reading) {
    const LinkSettings& own = named.value;
    const std::string path = "model.links." + named.name + ".";
    Site& site = link.site;
    check_link_keys(own);
    reading.attempt(path + "propagation",
                    [&] { site.model = required(own.propagation ? own.propagation : setup.settings.propagation); });
    reading.attempt(path + "frequency",
                    [&] { require_frequency(site.model, site.frequency = required(own.frequency)); });
    reading.attempt(path + "tx_height", [&] { require_height(site.model, site.height = required(own.tx_height)); });
    link.rx_height = own.rx_height.value_or(setup.settings.receiver.height);
    reading.attempt(path + "rx_height", [&] { require_height(site.model, link.rx_height); });
    site.polarization = own.polarization;
    link.eirp = own.output.radiated();
    if (own.profile) {
        reading.attempt(path + "profile", [&] { link.profile = given_profile(setup.settings, named, site.model); });
    } else if (!own.distance) {
        const Coordinates& grid = setup.coordinates;
        reading.attempt(path + "from",
                        [&] { site.origin = grid.origin_at(grid.located(required(own.from), reading)); });
        reading.attempt(path + "to", [&] { link.to = grid.located(required(own.to), reading); });
    }
}

} // namespace

void place_links(Setup& setup, Reading& reading) {
    for (const auto& named : setup.settings.links) {
        reading.attempt("model.links." + named.name,
                        [&] { place_link(setup.links.emplace_back(), named, setup, reading); });
    }
}

void draw_link_profiles(Setup& setup) {
    const Ground& ground = setup.network.ground;
    for (std::size_t index = 0; index < setup.links.size(); ++index) {
        Link& link = setup.links[index];
        PathProfile& profile = link.profile;
        if (profile.transmitter && profile.receiver) {
            const Origin origin = origin_in_degrees(*profile.transmitter);
            link.site.model.latitude = Track(origin, *profile.receiver, true)
                                           .latitude_after((profile.distances.back() - profile.distances[0]) / 2);
        }
        if (!profile.distances.empty()) {
            continue;
        }
        const Track track(link.site.origin, link.to.value_or(Location()), ground.is_geographic);
        const double distance = link.to ? track.distance() : *setup.settings.links[index].value.distance;
        const int steps = ground.steps_in(distance);
        for (int step = 0; step <= steps; ++step) {
            const Spot spot = link.to ? ground.spot_at(track.place_at(double(step) / steps)) : Spot();
            add_point(profile, distance * (double(step) / steps), spot);
            link.clutter_loss = spot.clutter.loss;
        }
        link.site.model.latitude =
            link.site.origin.has_latitude ? track.latitude_after(distance / 2) : link.site.model.latitude;
    }
}

} // namespace lockstep::radio
