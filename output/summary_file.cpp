#include "output/summary_file.hpp"

#include "output/files.hpp"

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<const char*, 4> status_names{"running", "finished", "stopped", "failed"};

Json json_of(const Verdict& verdict) {
    Json entry{{"name", verdict.name},
               {"passed", verdict.passed},
               {"kind", verdict.reference.values.empty() ? "result" : "curve"},
               {"unit", verdict.unit}};
    const auto add_if_given = [&](const char* key, const std::optional<double>& number) {
        if (number) {
            entry[key] = *number;
        }
    };
    add_if_given("computed", verdict.computed);
    add_if_given("value", verdict.value);
    add_if_given("within", verdict.within);
    add_if_given("min", verdict.min);
    add_if_given("max", verdict.max);
    if (!verdict.why_undefined.empty()) {
        entry["why_undefined"] = verdict.why_undefined;
    }
    entry["source"] = verdict.source;
    if (!verdict.reference.values.empty()) {
        entry["reference"] = {{"abscissae", verdict.reference.abscissae}, {"values", verdict.reference.values}};
    }
    return entry;
}

Json json_of(const std::vector<Result>& results) {
    Json::object_t named;
    for (const Result& result : results) {
        // The names are known to differ. Looking each one up would take time in proportion to their number.
        named.emplace_back(result.name, Json{{"value", result.value}, {"unit", result.unit}});
    }
    return named;
}

/// An ordered map is searched from its start for each key that is added, so the order of the results is noted apart.
struct ParsedSummary {
    std::vector<std::string> result_names;
    nlohmann::json json;

    explicit ParsedSummary(const std::string& text) {
        using Event = nlohmann::json::parse_event_t;
        json = nlohmann::json::parse(text);
        bool is_in_results = false;
        const auto note_names = [&](int depth, Event event, const nlohmann::json& key) {
            if (event == Event::key && depth == 1) {
                is_in_results = key == "results";
            } else if (event == Event::key && depth == 2 && is_in_results) {
                result_names.push_back(key);
            }
            return depth < 2; // the parser searches all that is kept of a map, each time that a value of it ends
        };
        static_cast<void>(nlohmann::json::parse(text, note_names).size());
    }
};

Summary summary_from(const ParsedSummary& parsed) {
    const nlohmann::json& json = parsed.json;
    Summary summary;
    for (std::size_t index = 0; index < status_names.size(); ++index) {
        summary.status = json.at("status") == status_names[index] ? Summary::Status(index) : summary.status;
    }
    summary.physics = json.at("physics");
    summary.execution.backend = json.at("backend") == name_of(Backend::cuda) ? Backend::cuda : Backend::cpu;
    summary.now = {json.at("time"), json.at("steps")};
    for (const std::string& name : parsed.result_names) {
        const nlohmann::json& result = json.at("results").at(name);
        summary.results.push_back({name, result.at("value"), result.at("unit")});
    }
    for (const nlohmann::json& verdict : json.at("expect")) {
        summary.verdicts.emplace_back().passed = verdict.at("passed");
    }
    summary.failure = json.value("error", "");
    return summary;
}

} // namespace

const char* name_of(Summary::Status status) {
    return status_names.at(std::size_t(status));
}

std::string summary_text(const Summary& summary) {
    const std::string steps = summary.shared_clock ? summary.item + "_steps" : "steps";
    Json json{{"format", stored_format},
              {"version", LOCKSTEP_VERSION},
              {"status", name_of(summary.status)},
              {"title", summary.title},
              {"physics", summary.physics},
              {"backend", name_of(summary.execution.backend)},
              {"device", summary.device},
              {"precision", name_of(summary.execution.precision)},
              {"steps", summary.now.steps},
              {"time", summary.now.time},
              {"time_unit", summary.time_unit},
              {"results", json_of(summary.results)},
              {"expect", Json::array()},
              {"warnings", summary.warnings},
              {"timing",
               {{"setup_s", summary.timing.setup},
                {"stepping_s", summary.timing.stepping},
                {"output_s", summary.timing.output},
                {(summary.work.empty() ? steps : summary.work) + "_per_second", summary.items_per_second},
                {"threads", summary.execution.threads},
                {"ranks", summary.execution.ranks.count}}}};
    for (const auto& [name, speed] : summary.timing.speeds) {
        json["timing"][name] = speed;
    }
    for (const auto& [name, text] : summary.facts) {
        json["facts"][name] = text;
    }
    json["settings"] = json_of(summary.settings);
    for (const Verdict& verdict : summary.verdicts) {
        json["expect"].push_back(json_of(verdict));
    }
    if (!summary.failure.empty()) {
        json["error"] = summary.failure;
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Summary summary_in(const std::string& text) {
    return summary_from(ParsedSummary(text));
}

void write_summary(const std::filesystem::path& file, const Summary& summary) {
    write_text(file, summary_text(summary));
}

Summary read_summary(const std::filesystem::path& file) {
    std::ifstream stream(file);
    if (!stream) {
        throw InputError(file.parent_path().string() + ": this is not a run folder, since it has no summary.json");
    }
    try {
        const ParsedSummary parsed(std::string(std::istreambuf_iterator<char>(stream), {}));
        require_known_format(file, parsed.json.at("format"));
        return summary_from(parsed);
    } catch (const Json::exception& error) {
        throw InputError(file.string() + ": it is damaged, or not the summary of a run: " + error.what());
    }
}

} // namespace lockstep
