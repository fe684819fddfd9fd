#pragma once

#include "physics/josephson/setup/point.hpp"

#include <set>

namespace lockstep::josephson {

/// Tells the reading what is wrong with one point of a scan. Each kind of warning is given once in a run.
struct Complaints {
    Reading& reading;
    std::set<std::string> warned{};
    std::function<std::string()> where{}; ///< what a message starts with

    void error(const std::string& path, const std::string& message, const std::string& hint = {}) const {
        reading.error(path, where() + message, hint);
    }

    void warn(const std::string& path, const std::string& message) {
        if (warned.insert(path + message.substr(0, message.find_first_of("0123456789"))).second) {
            reading.warn(path, where() + message);
        }
    }
};

/// Checks that the keys of a point go together.
void check_settings(const Point& point, bool has_end, Complaints& complaints);

/// Warns where the model, or the way in which it is run, may not give what the user wants.
void warn_of_regime(const Point& point, Complaints& complaints);

/// Warns where a voltage cannot be reached, or cannot be measured well. `current` is the most that drives the junction.
void warn_of_voltages(const Point& point, double current, Complaints& complaints);

/// Where quantum tunnelling takes over from thermal escape, in kelvin; NaN if that is not defined.
double crossover_temperature(const Point& point);

} // namespace lockstep::josephson
