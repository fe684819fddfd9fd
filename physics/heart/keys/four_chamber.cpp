#include "engine/scenario/text.hpp"
#include "physics/heart/settings.hpp"

namespace lockstep::heart {
namespace {

constexpr const char* sinus_beat =
#include "four_chamber.inc"
    ;

/// A site or a rule that is given another type loses the keys that only its old type has.
void drop_keys_of_type(Node& built_in, const Node& changes) {
    const Node* type = changes.find("type");
    const Node* old_type = built_in.find("type");
    if (type != nullptr && old_type != nullptr && !is_word(*type, old_type->text)) {
        const bool is_round = is_word(*type, "sphere") || is_word(*type, "ellipsoid");
        for (const char* key : {is_round ? "" : "centre", "radius", "radii", "endo_angle", "epi_angle"}) {
            built_in.erase(key);
        }
    }
}

void merge(Node& built_in, Node& changes, Reading& reading) {
    require_map(changes, reading);
    drop_keys_of_type(built_in, changes);
    for (Node& change : changes.children) {
        Node* entry = built_in.find(change.key);
        if (entry == nullptr && change.is_null()) {
            Names keys(built_in.children.size());
            std::transform(built_in.children.begin(), built_in.children.end(), keys.begin(),
                           [](const Node& node) { return node.key; });
            reading.error({change.key_place, change.path,
                           "the built-in heart has no such entry to remove; an empty new one is written {}",
                           suggestion(change.key, keys)});
        } else if (entry == nullptr) {
            built_in.children.push_back(change);
        } else if (change.is_null()) {
            built_in.erase(change.key);
        } else if (entry->is_map() && change.is_map()) {
            merge(*entry, change, reading);
            entry->place = change.place;
            entry->key_place = change.key_place;
        } else {
            *entry = change;
        }
    }
}

} // namespace

void expand_four_chamber(Node& model, Reading& reading) {
    Node& type = model.nearest("geometry.type");
    if (type.path != "model.geometry.type" || !is_word(type, "four_chamber")) {
        return;
    }
    type.text = "box";
    Node built_in = made_value(sinus_beat, type.place);
    for (Removal& removal : reading.document().removals) {
        if (built_in.nearest(removal.path).path == removal.path) {
            put_value(built_in, removal.path, {}, type.place);
            removal.has_found_key = true;
            removal.is_from_preset = true;
        }
    }
    Node& whole = *built_in.find("model");
    merge(whole, model, reading);
    model.children = std::move(whole.children);
    model.on_one_line = false;
}

} // namespace lockstep::heart
