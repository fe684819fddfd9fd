#include "engine/input/antenna_file.hpp"
#include "engine/scenario/text.hpp"
#include "physics/radio/setup/setup.hpp"

#include <fmt/core.h>

namespace lockstep::radio {
namespace {

PatternRows add_pattern(const PatternCut& cut, std::vector<PatternRow>& rows) {
    const auto first = int(rows.size());
    rows.push_back({cut.degrees.back() - 360, cut.attenuation.back()});
    for (std::size_t row = 0; row < cut.degrees.size(); ++row) {
        rows.push_back({cut.degrees[row], cut.attenuation[row]});
    }
    rows.push_back({cut.degrees.front() + 360, cut.attenuation.front()});
    return {first, int(rows.size()) - 1};
}

/// One transmitter's keys, with the defaults behind them.
class TransmitterReader {
public:
    TransmitterReader(const Named<TransmitterSettings>& named, const Setup& setup, Reading& reading)
        : own_(named.value), defaults_(setup.settings.transmitter_defaults), setup_(setup), reading_(reading),
          path_((own_.row ? "model.transmitter_table." : "model.transmitters.") + named.name) {}

    [[nodiscard]] Site site() const {
        Site site;
        attempt("propagation", [&] {
            const auto& own = value(&TransmitterSettings::propagation);
            site.model = required(own ? own : setup_.settings.propagation, "the model");
        });
        attempt("at", [&] {
            site.origin = setup_.coordinates.origin_at(
                setup_.coordinates.located(required(value(&TransmitterSettings::at)), reading_));
        });
        attempt("height",
                [&] { require_height(site.model, site.height = required(value(&TransmitterSettings::height))); });
        attempt("frequency", [&] {
            // To the hertz, so that one frequency is the same number in any unit.
            require_frequency(site.model,
                              site.frequency = std::round(required(value(&TransmitterSettings::frequency))));
        });
        site.radius = value(&TransmitterSettings::radius).value_or(std::nullopt).value_or(maths::infinity);
        site.polarization = value(&TransmitterSettings::polarization).value_or(Polarization::vertical);
        return site;
    }

    /// Sets `has_unused_tilt` if the table or the defaults give an electrical tilt to an antenna that takes none.
    [[nodiscard]] Sector sector(bool& has_unused_tilt) const {
        Sector sector;
        attempt("antenna", [&] {
            std::vector<std::string> names = names_in(setup_.settings.antennas);
            names.push_back(isotropic);
            sector.antenna = require_name(value(&TransmitterSettings::antenna).value_or(isotropic), names, "antenna");
        });
        const Antenna& antenna = setup_.antennas[sector.antenna];
        attempt("power", [&] { sector.eirp = eirp(antenna); });
        const double azimuth = value(&TransmitterSettings::azimuth).value_or(0);
        const double tilt = value(&TransmitterSettings::tilt).value_or(0);
        sector.mounting = {std::sin(azimuth), std::cos(azimuth), std::sin(tilt), std::cos(tilt),
                           value(&TransmitterSettings::electrical_tilt).value_or(0)};
        if (sector.mounting.electrical_tilt != 0 && antenna.type != Antenna::Type::sector) {
            has_unused_tilt = true;
            if (own_.electrical_tilt && !own_.row) {
                reading_.error(path_ + ".electrical_tilt", "only a sector antenna takes an electrical tilt",
                               "an MSI file has it in its rows; tilt is mechanical");
            }
        }
        return sector;
    }

private:
    template <class T>
    [[nodiscard]] const std::optional<T>& value(std::optional<T> TransmitterSettings::*key) const {
        return own_.*key ? own_.*key : defaults_.*key;
    }

    template <class T>
    static const T& required(const std::optional<T>& given, const std::string& elsewhere = "transmitter_defaults") {
        if (!given) {
            throw InputError("this key is missing", "give it here, or under " + elsewhere);
        }
        return *given;
    }

    [[nodiscard]] double eirp(const Antenna& antenna) const {
        const PowerSettings& output = own_.output.given() > 0 ? own_.output : defaults_.output;
        if (output.given() != 1) {
            throw InputError("give one of power, eirp and erp");
        }
        if (!output.power && own_.feeder_loss.value_or(0) != 0) {
            throw InputError("feeder_loss goes with power; eirp and erp already hold it");
        }
        if (!output.power && &output == &defaults_.output && defaults_.feeder_loss.value_or(0) != 0) {
            reading_.warn("model.transmitter_defaults.feeder_loss",
                          "it is not taken off eirp or erp, which already hold it");
        }
        return output.power ? *output.power - value(&TransmitterSettings::feeder_loss).value_or(0) + antenna.gain
                            : *output.radiated();
    }

    void attempt(const std::string& key, const std::function<void()>& work) const {
        try {
            work();
        } catch (const InputError& error) {
            const Place place = own_.row ? *own_.row : reading_.place_of(path_ + "." + key).place;
            reading_.error({place, path_ + "." + key, error.what(), error.hint()});
        }
    }

    const TransmitterSettings& own_;
    const TransmitterSettings& defaults_;
    const Setup& setup_;
    Reading& reading_;
    std::string path_;
};

} // namespace

void require_frequency(const Propagation& model, double frequency) {
    if (model.type == Propagation::Type::p1812 && (frequency < 30e6 || frequency > 6e9)) {
        throw InputError(
            fmt::format("P.1812 holds from 30 MHz to 6 GHz, but this is {}", readable(frequency, units::frequency, 6)));
    }
}

void require_height(const Propagation& model, double height) {
    if (model.type == Propagation::Type::p1812 && (height < 1 || height > 3000)) {
        throw InputError(
            fmt::format("P.1812 takes antennas from 1 to 3000 m above the ground, but this is {:g} m", height));
    }
    if (model.type != Propagation::Type::free_space && height == 0) {
        throw InputError("only free_space takes an antenna at height 0");
    }
}

void read_antennas(Setup& setup, Reading& reading) {
    for (const Named<AntennaSettings>& named : setup.settings.antennas) {
        Antenna& antenna = setup.antennas.emplace_back(named.value.antenna);
        antenna.type = named.value.type;
        if (antenna.type == Antenna::Type::msi) {
            reading.attempt("model.antennas." + named.name + ".file", [&] {
                const AntennaFile file = read_msi(named.value.file.path);
                antenna.gain = file.gain;
                antenna.horizontal = add_pattern(file.horizontal, setup.patterns);
                antenna.vertical = add_pattern(file.vertical, setup.patterns);
            });
        }
    }
    setup.antennas.emplace_back();
}

void place_transmitters(Setup& setup, Reading& reading) {
    std::vector<std::string> with_unused_tilt;
    for (const auto& named : setup.settings.transmitters) {
        const TransmitterReader reader(named, setup, reading);
        bool has_unused_tilt = false;
        setup.transmitters.push_back({named.name, reader.site(), reader.sector(has_unused_tilt)});
        setup.transmitters.back().sector.number = int(setup.transmitters.size());
        with_unused_tilt.insert(with_unused_tilt.end(), has_unused_tilt ? 1 : 0, named.name);
    }
    if (!with_unused_tilt.empty()) {
        reading.warn(
            "model.transmitters",
            fmt::format("electrical_tilt is left out for {} of them, first {}, since only a sector antenna takes it",
                        with_unused_tilt.size(), in_quotes(with_unused_tilt[0])));
    }
}

void gather_sites(Setup& setup) {
    using Key = std::tuple<double, double, double, double, double, Polarization>;
    std::map<Key, std::vector<std::vector<const Transmitter*>>> alike; // by frequency first, and then by model
    for (Transmitter& transmitter : setup.transmitters) {
        Site& site = transmitter.site;
        site.ground = setup.network.ground.spot_at(site.origin.place).height;
        auto& groups = alike[{site.frequency, site.origin.place.y, site.origin.place.x, site.height, site.radius,
                              site.polarization}];
        const auto same = std::find_if(groups.begin(), groups.end(),
                                       [&](const auto& group) { return group[0]->site.model == site.model; });
        (same == groups.end() ? groups.emplace_back() : *same).push_back(&transmitter);
    }
    for (const auto& entry : alike) {
        for (const auto& group : entry.second) {
            Site& site = setup.sites.emplace_back(group[0]->site);
            site.first_sector = int(setup.sectors.size());
            site.sectors = int(group.size());
            for (const Transmitter* transmitter : group) {
                setup.sectors.push_back(transmitter->sector);
            }
        }
    }
}

} // namespace lockstep::radio
