#include "physics/radio/analysis/spots.hpp"
#include "physics/radio/method/path_loss.hpp"

namespace lockstep::radio {
namespace {

void report_curves(const std::string& prefix, const Link& link, const GivenProfile& profile, const Path<double>& path,
                   Sink& sink) {
    std::vector<double> distances;
    std::map<std::string, std::vector<double>> curves;
    for (int point = 0; point <= profile.steps(); ++point) {
        const double before = distances.emplace_back(profile.along(point));
        const double after = path.distance - before;
        const double share = path.distance > 0 ? before / path.distance : double(point) / profile.steps();
        const double straight = path.altitude + path.tx_height + share * (path.rx_top() - path.tx_height);
        const bool is_inner = point > 0 && point < profile.steps();
        curves["ground"].push_back(profile.heights[point]);
        curves["clutter"].push_back(profile.heights[point] + (is_inner ? profile.clutter_heights[point] : 0));
        curves["ray"].push_back(straight - before * after / (2 * link.site.model.effective_radius()));
        curves["fresnel_radius"].push_back(std::sqrt(path.wavelength() * share * after));
    }
    for (auto& [name, values] : curves) {
        sink.curve(prefix + name, {distances, std::move(values)});
    }
}

void report_link(const std::string& prefix, const Link& link, const Receiver& receiver, Sink& sink, Work& work) {
    const PathProfile& points = link.profile;
    const Site& site = link.site;
    const GivenProfile profile{points.distances.data(), points.heights.data(), points.clutter_heights.data(),
                               points.zones.data(), int(points.distances.size()) - 1};
    const Path<double> path{profile.along(profile.steps()),
                            site.frequency,
                            site.height,
                            link.rx_height,
                            points.heights.back() - points.heights[0],
                            points.heights[0],
                            site.model.latitude,
                            site.polarization,
                            points.zones.back() == Zone::sea};
    const PathLoss<double> on_path = loss_of(profile, path, site.model, true);
    work.count(site.model.type, profile.steps(), on_path.is_in_range);
    const double loss = on_path.total + link.clutter_loss;
    const double v =
        path.distance > 0
            ? obstruction_of(profile, path, Propagation::Diffraction::none, site.model.effective_radius()).main_v
            : -maths::infinity;

    sink.result(prefix + "loss", loss);
    sink.result(prefix + "distance", path.distance);
    sink.result(prefix + "free_space_loss", free_space_loss(path));
    sink.result(prefix + "diffraction_loss", on_path.diffraction);
    sink.result(prefix + "line_of_sight", v < 0 ? 1 : 0);
    sink.result(prefix + "clearance", -v / std::numbers::sqrt2);
    if (link.eirp) {
        const double power = *link.eirp - loss + receiver.gain;
        sink.result(prefix + "power", power);
        sink.result(prefix + "field_strength", power + field_over_power(site.frequency, receiver));
    }
    sink.result(prefix + "troposcatter_loss", on_path.troposcatter);
    sink.result(prefix + "ducting_loss", on_path.ducting);
    report_curves(prefix, link, profile, path, sink);
}

} // namespace

void report_links(const Setup& setup, Sink& sink, Work& work) {
    for (std::size_t index = 0; index < setup.links.size(); ++index) {
        report_link("links." + setup.settings.links[index].name + ".", setup.links[index], setup.network.receiver, sink,
                    work);
    }
}

} // namespace lockstep::radio
