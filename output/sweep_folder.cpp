#include "output/sweep_folder.hpp"

#include "output/csv.hpp"
#include "output/run_folder.hpp"
#include "output/summary_file.hpp"

#include <fmt/core.h>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

SweepRecord record_from(const Json& json) {
    SweepRecord record{json.at("title"),  json.at("physics"), json.at("fingerprint"), {},
                       json.at("inputs"), json.at("changes")};
    for (const Json& key : json.at("keys")) {
        record.keys.push_back({{key.at("path"), key.at("unit")}, key.at("count"), {}});
        for (const Json& value : key.at("values")) {
            record.keys.back().values.push_back(value.is_number() ? SweepRecord::Value(value.get<double>())
                                                                  : value.get<std::string>());
        }
    }
    return record;
}

/// The results that any row has, in the order in which they first appear.
struct ResultColumns {
    std::vector<Variable> variables;
    std::map<std::pair<std::string, std::string>, std::size_t> places;

    explicit ResultColumns(const std::vector<std::optional<Summary>>& rows) {
        for (const auto& row : rows) {
            for (std::size_t index = 0; row && index < row->results.size(); ++index) {
                const Result& result = row->results[index];
                if (places.try_emplace({result.name, result.unit}, variables.size()).second) {
                    variables.push_back({result.name, result.unit});
                }
            }
        }
    }
};

std::string outcome_cells(const std::optional<Summary>& row, const ResultColumns& columns) {
    if (!row) {
        return ",pending" + std::string(columns.variables.size() + 2, ',');
    }
    std::vector<std::string> cells(columns.variables.size());
    for (const Result& result : row->results) {
        cells[columns.places.at({result.name, result.unit})] = fmt::format("{}", result.value);
    }
    std::string line = std::string(",") + name_of(row->status);
    for (const std::string& cell : cells) {
        line += "," + cell;
    }
    const auto misses =
        std::count_if(row->verdicts.begin(), row->verdicts.end(), [](const Verdict& v) { return !v.passed; });
    return fmt::format("{},{},{}", line, row->status == Summary::Status::finished ? std::to_string(misses) : "",
                       csv_text(row->failure));
}

} // namespace

void write_manifest(const SweepLayout& layout, const SweepRecord& record, IfThere if_there) {
    Json json{{"format", stored_format},   {"version", LOCKSTEP_VERSION},       {"title", record.title},
              {"physics", record.physics}, {"fingerprint", record.fingerprint}, {"rows", record.rows()},
              {"inputs", record.inputs},   {"changes", record.changes}};
    for (const SweepRecord::Key& key : record.keys) {
        Json values = Json::array();
        for (const SweepRecord::Value& value : key.values) {
            std::visit([&](const auto& held) { values.push_back(held); }, value);
        }
        json["keys"].push_back(
            {{"path", key.variable.name}, {"unit", key.variable.unit}, {"count", key.count}, {"values", values}});
    }
    write_shared_text(layout.manifest(), json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", if_there);
}

SweepRecord read_manifest(const SweepLayout& layout) {
    const auto damaged = [&](const std::string& cause) {
        return InputError(layout.manifest().string() + ": it is damaged, or not the record of a sweep: " + cause);
    };
    try {
        std::ifstream stream(layout.manifest());
        const Json json = Json::parse(stream);
        require_known_format(layout.manifest(), json.at("format"));
        SweepRecord record = record_from(json);
        const auto is_short = [&](const SweepRecord::Key& key) { return key.values.size() != json.at("rows"); };
        if (record.keys.empty() || std::any_of(record.keys.begin(), record.keys.end(), is_short)) {
            throw damaged("a key lacks values");
        }
        return record;
    } catch (const Json::exception& error) {
        throw damaged(error.what());
    }
}

void write_sweep_table(const SweepLayout& layout, const SweepRecord& record,
                       const std::vector<std::optional<Summary>>& rows) {
    const ResultColumns columns(rows);
    std::string text = "folder";
    std::set<std::string> taken{"folder", "status", "missed_expectations", "error"};
    for (const SweepRecord::Key& key : record.keys) {
        text += "," + *taken.insert(csv_heading(key.variable.name, key.variable.unit)).first;
    }
    text += ",status";
    for (const Variable& result : columns.variables) {
        const bool is_taken = taken.contains(csv_heading(result.name, result.unit));
        text += "," + csv_heading((is_taken ? "results." : "") + result.name, result.unit);
    }
    text += ",missed_expectations,error\n";
    for (std::size_t row = 0; row < rows.size(); ++row) {
        text += SweepLayout::row_name(row);
        for (const SweepRecord::Key& key : record.keys) {
            const auto* number = std::get_if<double>(&key.values[row]);
            text += "," +
                    (number != nullptr ? fmt::format("{}", *number) : csv_text(std::get<std::string>(key.values[row])));
        }
        text += outcome_cells(rows[row], columns) + "\n";
    }
    write_shared_text(layout.table(), text);
}

void require_usable(const SweepLayout& layout, std::size_t rows, bool replace) {
    std::size_t earlier_rows = 0;
    if (!layout.exists()) {
        RunFolder::require_usable({layout.folder}, replace ? RunFolder::Mode::replace : RunFolder::Mode::create);
        if (fs::exists(layout.table())) {
            throw InputError(layout.table().string() +
                                 ": a sweep would overwrite this file, and the folder is not that of a sweep",
                             "choose another folder with -o, or move the file");
        }
    } else if (!replace) {
        RunFolder::require_usable({layout.folder}, RunFolder::Mode::create);
    } else {
        earlier_rows = read_manifest(layout).rows();
    }
    for (std::size_t row = earlier_rows; row < rows; ++row) {
        RunFolder::require_usable(layout.row(row), replace ? RunFolder::Mode::replace : RunFolder::Mode::create);
    }
}

void remove_sweep(const SweepLayout& layout) {
    const std::size_t rows = read_manifest(layout).rows();
    for (std::size_t row = 0; row < rows; ++row) {
        layout.row(row).clear();
        remove_if_empty(layout.row(row).folder);
    }
    for (const fs::path& file :
         {Layout{layout.folder}.report(), layout.table(), layout.scenario(), layout.manifest()}) {
        remove_shared_parts(file);
        fs::remove(file);
    }
}

} // namespace lockstep
