#include "cli/launch.hpp"
#include "cli/modules.hpp"
#include "cli/reference.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>

namespace lockstep::cli {
namespace {

using Tables = std::vector<ReferenceTable>;

/// Whether a listed name is the one asked for, or lies below it. A part in capitals stands for any.
bool answers(const std::string& listed, const std::string& asked) {
    const auto listed_parts = split(listed, '.');
    const auto asked_parts = split(asked, '.');
    const auto is_alike = [](std::string_view wanted, std::string_view part) {
        return lower_case(wanted) == lower_case(part) || lower_case(part) != part;
    };
    return asked_parts.size() <= listed_parts.size() && lower_case(asked_parts[0]) == listed_parts[0] &&
           std::equal(asked_parts.begin(), asked_parts.end(), listed_parts.begin(), is_alike);
}

/// Throws an InputError if nothing is left.
Tables narrowed(Tables tables, const std::string& asked, std::vector<std::string> other_names) {
    bool found = false;
    for (ReferenceTable& table : tables) {
        for (const auto& row : table.rows) {
            other_names.push_back(row.front());
        }
        std::erase_if(table.rows, [&](const auto& row) { return !answers(row.front(), asked); });
        found = found || !table.rows.empty();
    }
    if (!found) {
        throw InputError("there is no physics, key or output " + in_quotes(asked), suggestion(asked, other_names));
    }
    return tables;
}

ReferenceTable common_keys(bool with_compounds) {
    return key_table("Keys of every scenario", scenario_shape(all_modules()), with_compounds);
}

Tables tables_of(const Module& module, bool with_compounds) {
    Tables tables = output_tables(module.outputs);
    tables.insert(tables.begin(), key_table("Keys under model", module.keys, with_compounds));
    return tables;
}

Tables tables_about(const std::string& topic) {
    if (topic.empty()) {
        ReferenceTable modules{"Physics", {"physics", "meaning"}, {}};
        for (const Module& module : all_modules()) {
            modules.rows.push_back({module.name, module.help});
        }
        return {modules, common_keys(false)};
    }
    for (const Module& module : all_modules()) {
        if (!is_at_or_below(lower_case(topic), module.name)) {
            continue;
        }
        std::string key = topic.substr(std::min(module.name.size() + 1, topic.size()));
        key.erase(0, is_at_or_below(key, "model") ? std::string("model.").size() : 0);
        if (key.empty()) {
            return tables_of(module, false);
        }
        Tables tables = tables_of(module, true);
        tables.push_back(common_keys(true));
        return narrowed(tables, key, {});
    }
    return narrowed({common_keys(true)}, topic, module_names());
}

} // namespace

int describe_command(const Options& options) {
    const std::string& topic = options.physics;
    const Tables tables = tables_about(topic);
    if (options.markdown) {
        print_line(fmt::format("# Reference: {}\n\nThis page is the output of `lockstep describe {}--markdown`.",
                               topic.empty() ? "every scenario" : topic, topic.empty() ? "" : topic + " "));
    }
    for (const Module& module : all_modules()) {
        if (lower_case(topic) == module.name) {
            print_line(fmt::format("{}{} Its default precision is {}.", options.markdown ? "\n" : "", module.help,
                                   name_of(module.default_precision)));
        }
    }
    for (const ReferenceTable& table : tables) {
        if (!table.rows.empty()) {
            options.markdown ? print_as_markdown(table) : print_for_terminal(table);
        }
    }
    if (topic.empty() && !options.markdown) {
        print_line("\nFor a module's keys and outputs: lockstep describe PHYSICS");
    }
    return done;
}

} // namespace lockstep::cli
