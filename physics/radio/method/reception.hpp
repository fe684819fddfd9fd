#pragma once

#include "physics/radio/method/network.hpp"
#include "physics/radio/method/path_loss.hpp"

namespace lockstep::radio {

template <class Real>
LOCKSTEP_HOST_DEVICE Path<Real> path_of(const Site& site, const Track& track, double distance, const Spot& end,
                                        double rx_height) {
    const bool has_latitude = site.origin.has_latitude && site.model.type == Propagation::Type::p1812;
    return {Real(distance),
            Real(site.frequency),
            Real(site.height),
            Real(rx_height),
            Real(end.height - site.ground),
            Real(site.ground),
            has_latitude ? track.latitude_after(Real(distance / 2)) : Real(site.model.latitude),
            site.polarization,
            end.clutter.zone == Zone::sea};
}

/// The strongest of some transmitters, and the power of the others. That is kept apart, since the total less the best
/// would lose a high SINR in single precision.
template <class Real>
struct BestServer {
    Real power = lowest<Real>;
    Real loss = 0;
    Real antenna_gain = 0;
    int server = 0;
    Real others = 0; ///< in mW

    /// The first listed wins a tie.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE bool beats(const BestServer& rival) const {
        return power > rival.power || (power == rival.power && server < rival.server);
    }

    LOCKSTEP_HOST_DEVICE void enter(const BestServer& entrant) {
        const Real sum = others + fast::exp(maths::min(power, entrant.power) * Real(std::numbers::ln10 / 10));
        *this = entrant.beats(*this) ? entrant : *this;
        others = sum;
    }
};

/// A receiver at one place, which hears the sites in the network's order.
template <class Real, bool HasClutter>
class Reception {
public:
    LOCKSTEP_HOST_DEVICE Reception(const Network& network, Location place, double height)
        : network_(network), place_(place), spot_(network.ground.spot_at(place)), height_(height) {}

    LOCKSTEP_HOST_DEVICE void hear(const Site& site, Work& work) {
        const Track track(site.origin, place_, network_.ground.is_geographic);
        if (track.distance() > site.radius) {
            return;
        }
        if (site.frequency != frequency_) {
            close_channel();
            frequency_ = site.frequency;
        }
        const TerrainProfile<Real, HasClutter> profile(network_.ground, track, site.ground, network_.longest_stretch);
        const auto path = path_of<Real>(site, track, track.distance(), spot_, height_);
        const PathLoss<Real> on_path = loss_of(profile, path, site.model, false);
        work.count(site.model.type, profile.steps(), on_path.is_in_range);

        const Real loss = on_path.total + Real(spot_.clutter.loss);
        const Location heading = track.heading();
        const Vector3<Real> ray = departure_of(path, Real(heading.x), Real(heading.y));
        for (int index = site.first_sector; index < site.first_sector + site.sectors; ++index) {
            const Sector& sector = network_.sectors[index];
            const Antenna& antenna = network_.antennas[sector.antenna];
            const Real attenuation = attenuation_of(antenna, network_.patterns, sector.mounting, ray);
            channel_.enter({Real(sector.eirp + network_.receiver.gain) - attenuation - loss, loss,
                            Real(antenna.gain) - attenuation, sector.number});
        }
    }

    /// After the last site.
    LOCKSTEP_HOST_DEVICE Signal<Real> signal() {
        constexpr auto none = Real(maths::not_a_number);
        close_channel();
        if (best_.server == 0) {
            return {none, none, none, none, 0};
        }
        const Real disturbance = Real(network_.receiver.noise) + Real(network_.receiver.load) * best_.others;
        return {best_.power, best_.power - 10 * fast::log10(disturbance), best_.loss, best_.antenna_gain, best_.server};
    }

private:
    LOCKSTEP_HOST_DEVICE void close_channel() {
        best_ = channel_.beats(best_) ? channel_ : best_;
        channel_ = {};
    }

    const Network& network_;
    Location place_;
    Spot spot_;
    double height_;
    double frequency_ = 0;
    BestServer<Real> channel_; ///< on that frequency
    BestServer<Real> best_;
};

} // namespace lockstep::radio
