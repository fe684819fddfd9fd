#include "physics/josephson/setup/scan.hpp"

#include <fmt/core.h>

namespace lockstep::josephson {
namespace {

constexpr std::size_t most_points = 65536;
constexpr double most_currents = 1e8;

const Node* find_path(const Node& model, const std::string& path) {
    const Node& found = model.nearest(path);
    return found.path == model.path + "." + path ? &found : nullptr;
}

void check_key(const VariedKey& key, std::size_t place_in_scan, Reading& reading) {
    const auto refuse = [&](const std::string& message, const std::string& hint) {
        reading.error({key.place, "model.scan." + key.path, message, hint});
    };
    const std::string first_name = key.path.substr(0, key.path.find('.'));
    const auto is_number = [](const Node& value) {
        return value.is_formula() || (value.is_scalar() && split_quantity(value.text));
    };
    if (place_in_scan > 1) {
        refuse("a scan has one or two keys", "put the others under sweep");
    } else if (first_name == "model") {
        refuse("the path of a scan starts inside model", "leave out \"model.\"");
    } else if (first_name == "scan" || first_name == "traces" || reading.document().find(first_name) != nullptr) {
        refuse("a scan cannot vary this key", "put it under sweep");
    } else if (!std::all_of(key.values.begin(), key.values.end(), is_number)) {
        refuse("a scan takes numbers only", "put it under sweep");
    }
}

/// A key that is scanned need not be given a second time. If it is, the scan wins, which must not undo a change unseen.
void settle_written_value(const VariedKey& key, Node& model, Reading& reading) {
    const Node* written = find_path(model, key.path);
    const Node& nearest = model.nearest(key.path);
    if (written == nullptr && (nearest.key == "signals" || nearest.key == "noise" || nearest.key == "harmonics")) {
        reading.error({key.place, "model.scan." + key.path, "there is no such name under " + nearest.path, ""});
    } else if (written == nullptr) {
        reading.attempt("model.scan", [&] { put_value(model, key.path, key.values.front(), key.place); });
    } else if (written->was_set) {
        reading.error(*written, "the scan gives this key its values, so this would have no effect",
                      "change it under model.scan, or take it out of the scan");
    } else if (written->is_formula() && written->text != key.values.front().text) {
        reading.warn(written->path, "the scan gives this key its values, so its formula is not used");
    }
}

Combinations read_keys(Node& model, Reading& reading) {
    Combinations combinations;
    if (Node* scan = model.find("scan")) {
        reading.attempt(*scan, [&] { combinations = read_combinations(*scan, most_points, reading); });
    }
    for (std::size_t key = 0; key < combinations.keys.size(); ++key) {
        check_key(combinations.keys[key], key, reading);
    }
    if (!reading.is_sound("model.scan")) {
        return {};
    }
    for (const VariedKey& key : combinations.keys) {
        settle_written_value(key, model, reading);
    }
    return combinations;
}

/// Notes the value that each key was read as.
void note_coordinates(Scan& scan, std::size_t point, const Node& model, Reading& reading) {
    for (std::size_t key = 0; key < scan.axes.size(); ++key) {
        const VariedKey& varied = scan.combinations.keys[key];
        const Node* node = find_path(model, varied.path);
        if (const auto value = node != nullptr ? stored_quantity(*node) : std::nullopt) {
            scan.axes[key].coordinates[scan.combinations.choice(point, key)] = value->number;
            if (std::string& unit = scan.axes[key].variable.unit; unit.empty() || unit == units::none) {
                unit = value->unit;
            }
        } else if (reading.is_sound("model")) {
            reading.error(
                {varied.place, "model.scan." + varied.path, "this key is not a number", "put it under sweep"});
        }
    }
}

} // namespace

Scan read_scan(Node& model, Reading& reading) {
    Scan scan{read_keys(model, reading), {}, {}};
    const auto keys = model_keys(is_word(model.nearest("junction.type"), "normalised") ? normalised_units : Units());
    Settings as_written;
    reading.attempt(model, [&] { keys.read(model, as_written, reading); });
    for (const VariedKey& key : scan.combinations.keys) {
        scan.axes.push_back({{key.path, units::any}, std::vector<double>(key.values.size())});
    }
    if (const double currents = double(scan.combinations.count()) * double(as_written.experiment.currents.size());
        currents > most_currents) {
        reading.error("model.scan", fmt::format("its points have {:.0f} currents in all, and the limit is {:.0f}",
                                                currents, most_currents));
        return {{}, {}, {as_written}};
    }
    Node varied = model;
    varied.erase("scan");
    for (std::size_t point = 0; !scan.axes.empty() && point < scan.combinations.count() && reading.is_sound("model");
         ++point) {
        scan.combinations.apply(point, varied);
        reading.attempt(varied, [&] { keys.read(varied, scan.points.emplace_back(), reading); });
        note_coordinates(scan, point, varied, reading);
    }
    scan.points.resize(scan.combinations.count(), as_written);
    return scan;
}

} // namespace lockstep::josephson
