#include "engine/input/sonata_config.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>

// With this an error names its key. From version 3.11 on, other files of the program may do without.
#if __has_include(<nlohmann/detail/abi_macros.hpp>)
#define JSON_DIAGNOSTICS 1
#endif
#include <nlohmann/json.hpp>

namespace lockstep::sonata {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// The JSON library copies a value by recursion. Brackets in texts count too, since those come in pairs.
void require_shallow(const fs::path& file, const std::string& text) {
    constexpr int deepest = 64;
    int depth = 0;
    for (const char letter : text) {
        depth += letter == '[' || letter == '{' ? 1 : (letter == ']' || letter == '}') && depth > 0 ? -1 : 0;
        if (depth > deepest) {
            refuse_file(file, fmt::format("its values are nested more than {} deep", deepest));
        }
    }
}

/// Calls `use` with the file's map, and names the file in whatever the JSON library finds wrong.
template <class Tree = Json, class Use>
auto with_json(const fs::path& file, const Use& use) {
    try {
        const std::string text = read_text(file);
        require_shallow(file, text);
        const Tree json = Tree::parse(text, nullptr, true, true);
        if (!json.is_object()) {
            refuse_file(file, "expected a JSON object");
        }
        return use(json);
    } catch (const Json::exception& error) {
        const std::string message = error.what();
        refuse_file(file, message.substr(message.find("] ") + 2));
    }
}

class Manifest {
public:
    Manifest(fs::path file, const Json& config) : file_(std::move(file)) {
        const Json manifest = config.value("manifest", Json::object());
        for (const auto& entry : manifest.items()) {
            variables_[entry.key().substr(entry.key().starts_with('$') ? 1 : 0)] = entry.value();
        }
    }

    [[nodiscard]] fs::path path(const std::string& text) const {
        int uses = 0;
        return (file_.parent_path() / expanded(text, uses)).lexically_normal();
    }

    /// The file that a key names, if there is such a key and such a file.
    [[nodiscard]] std::optional<fs::path> existing(const Json& config, const char* key) const {
        return config.contains(key) && fs::exists(path(config[key])) ? std::optional(path(config[key])) : std::nullopt;
    }

    [[noreturn]] void refuse(const std::string& cause) const { refuse_file(file_, cause); }

private:
    /// A variable is `$NAME` or `${NAME}`.
    [[nodiscard]] std::string expanded(const std::string& text, int& uses) const {
        constexpr int most_uses = 256;
        constexpr std::size_t longest = 4096;
        std::string whole;
        std::size_t done = 0;
        for (std::size_t sign = text.find('$'); sign != std::string::npos; sign = text.find('$', done)) {
            const bool braced = text[sign + 1] == '{';
            const std::size_t first = sign + (braced ? 2 : 1);
            std::size_t end = first;
            while (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_') {
                ++end;
            }
            if (++uses > most_uses || whole.size() > longest) {
                refuse_file(file_, fmt::format("the manifest's variables in {} never end", in_quotes(text)));
            }
            whole += text.substr(done, sign - done) + value_of(text.substr(first, end - first), uses);
            done = std::min(text.size(), end + (braced ? 1 : 0));
        }
        return whole + text.substr(done);
    }

    [[nodiscard]] std::string value_of(const std::string& name, int& uses) const {
        if (const auto variable = variables_.find(name); variable != variables_.end()) {
            return expanded(variable->second, uses);
        }
        if (name != "configdir") {
            refuse_file(file_, fmt::format("the manifest has no variable ${}", name));
        }
        return file_.parent_path().string();
    }

    fs::path file_;
    std::map<std::string, std::string> variables_;
};

std::vector<Files> files_of(const Json& networks, const std::string& kind, const Manifest& manifest) {
    std::vector<Files> files;
    for (const Json& entry : networks.value(kind + "s", Json::array())) {
        for (const auto& item : entry.items()) {
            if (item.key().ends_with("_file") && item.key() != kind + "s_file" && item.key() != kind + "_types_file") {
                manifest.refuse(
                    fmt::format("{} is not one of {}s_file and {}_types_file", in_quotes(item.key()), kind, kind));
            }
        }
        if (entry.value("enabled", true)) {
            const Json types = entry.value(kind + "_types_file", Json());
            files.push_back({manifest.path(entry.at(kind + "s_file")),
                             types.is_null() ? std::nullopt : std::optional(manifest.path(types))});
        }
    }
    return files;
}

std::string population_of(const std::string& node_set, const std::optional<fs::path>& node_sets) {
    if (!node_sets) {
        return node_set;
    }
    // There may be many, and a map that keeps its order is searched for each that is added.
    return with_json<nlohmann::json>(*node_sets, [&](const nlohmann::json& sets) -> std::string {
        if (!sets.contains(node_set)) {
            return node_set;
        }
        const nlohmann::json& set = sets[node_set];
        if (set.size() != 1 || !set.contains("population") || set["population"].size() != 1) {
            refuse_file(*node_sets,
                        fmt::format("the node set {} must be one whole population, as {{\"population\": NAME}}",
                                    in_quotes(node_set)));
        }
        return set["population"].is_array() ? set["population"][0] : set["population"];
    });
}

void read_inputs(const Json& inputs, const Manifest& manifest, SimulationConfig& config) {
    for (const auto& entry : inputs.items()) {
        const Json& input = entry.value();
        if (input.value("input_type", "") == "spikes" && input.value("enabled", true)) {
            config.inputs.push_back(
                {manifest.path(input.at("input_file")), population_of(input.at("node_set"), config.node_sets)});
        } else {
            config.ignored.push_back("inputs." + entry.key());
        }
    }
}

} // namespace

CircuitConfig read_circuit_config(const fs::path& file) {
    return with_json(file, [&](const Json& json) {
        const Manifest manifest(file, json);
        const Json components = json.value("components", Json::object());
        return CircuitConfig{
            files_of(json.at("networks"), "node", manifest), files_of(json.at("networks"), "edge", manifest),
            manifest.path(components.value("point_neuron_models_dir", ".")),
            manifest.path(components.value("synaptic_models_dir", ".")), manifest.existing(json, "node_sets_file")};
    });
}

SimulationConfig read_simulation_config(const fs::path& file, const std::optional<fs::path>& node_sets) {
    return with_json(file, [&](const Json& json) {
        const Manifest manifest(file, json);
        SimulationConfig config;
        const auto own_sets = manifest.existing(json, "node_sets_file");
        config.node_sets = own_sets ? own_sets : node_sets;
        for (const auto& entry : json.items()) {
            const std::string& key = entry.key();
            if (key == "inputs") {
                read_inputs(entry.value(), manifest, config);
            } else if (key == "conditions") {
                for (const auto& condition : entry.value().items()) {
                    if (condition.key() == "v_init") {
                        config.v_init = condition.value().get<double>();
                    } else {
                        config.ignored.push_back("conditions." + condition.key());
                    }
                }
            } else if (key != "manifest" && key != "node_sets_file" && key != "network") {
                config.ignored.push_back(key);
            }
        }
        return config;
    });
}

Parameters read_parameters(const fs::path& file) {
    return with_json(file, [&](const Json& json) {
        Parameters parameters;
        for (const auto& entry : json.items()) {
            if (entry.value().is_number()) {
                parameters.numbers[entry.key()] = entry.value();
            } else {
                parameters.others.push_back(entry.key());
            }
        }
        return parameters;
    });
}

} // namespace lockstep::sonata
