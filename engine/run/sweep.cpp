#include "engine/run/sweep.hpp"

#include "engine/compute/failure.hpp"
#include "engine/run/fingerprint.hpp"
#include "engine/run/overrides.hpp"
#include "engine/run/parameters.hpp"
#include "engine/run/row_reader.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/values.hpp"
#include "engine/scenario/yaml.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

constexpr std::size_t most_rows = 100'000;

void check_key(const VariedKey& key, const Node& document, Reading& reading) {
    Node stand_in;
    stand_in.place = key.place;
    stand_in.path = "sweep." + key.path;
    reading.attempt(stand_in, [&] {
        if (is_at_or_below(key.path, "sweep") || key.path == "physics") {
            throw InputError("this key cannot be swept");
        }
        require_known_parameter(document, key.path);
        Node trial = document;
        put_value(trial, key.path, key.values.front(), key.place);
    });
}

void put_written_null(Node& root, const std::string& path) {
    if (root.nearest(path).path == path) {
        throw InputError(fmt::format("--set {}=null: a sweep cannot remove a built-in entry and give it anew", path),
                         "set only the keys that change");
    }
    put_value(root, path, Node::scalar("null", root.place), root.place);
    Node& written = root.nearest(path);
    written.kind = Node::Kind::null;
    written.text.clear();
}

/// What is wrong with the rows, each cause once.
class RowErrors {
public:
    void add(const std::string& row, const std::string& message) {
        auto known =
            std::find_if(causes_.begin(), causes_.end(), [&](const Cause& cause) { return cause.message == message; });
        (known != causes_.end() ? *known : causes_.emplace_back(Cause{message, row})).rows += 1;
    }

    [[nodiscard]] bool are_many() const { return causes_.size() >= 10; }

    void throw_if_any() const {
        std::vector<std::string> parts;
        for (const Cause& cause : causes_) {
            const std::string others = cause.rows > 1 ? fmt::format(", and {} more", cause.rows - 1) : "";
            parts.push_back(fmt::format("In the sweep's {}{}:\n{}", cause.first_row, others, cause.message));
        }
        if (!parts.empty()) {
            throw InputError(joined(parts, "\n") + (are_many() ? "\nThe later rows were not checked." : ""));
        }
    }

private:
    struct Cause {
        std::string message;
        std::string first_row;
        std::size_t rows = 0;
    };

    std::vector<Cause> causes_;
};

} // namespace

bool is_sweep(const Node& document) {
    const Node* sweep = document.is_map() ? document.find("sweep") : nullptr;
    return sweep != nullptr && !sweep->is_null() && !(sweep->is_map() && sweep->children.empty());
}

Sweep::Sweep(Node document, std::filesystem::path folder) : shared_(std::move(document)), folder_(std::move(folder)) {
    Reading reading(shared_, folder_);
    require_map(reading.document(), reading);
    // The ends of a range may be formulas. An error in a parameter is left for the rows to report.
    Reading of_parameters(shared_, folder_);
    define_parameters(of_parameters);
    for (const auto& [name, value] : of_parameters.parameters().constants) {
        reading.define_parameter(name, std::isnan(value) ? 1 : value);
    }
    written_sweep_ = *shared_.find("sweep");
    shared_.erase("sweep");
    reading.attempt(written_sweep_, [&] { combinations_ = read_combinations(written_sweep_, most_rows, reading); });
    for (const VariedKey& key : combinations_.keys) {
        check_key(key, shared_, reading);
    }
    reading.throw_if_errors();
}

Reading Sweep::reading_of(std::size_t row) const {
    Node document = shared_;
    combinations_.apply(row, document);
    for (const VariedKey& key : combinations_.keys) {
        keep_one_end(document, key.path);
    }
    return {std::move(document), folder_};
}

SweepRecord Sweep::check(const std::vector<Module>& modules, const Request& request, int threads,
                         const std::function<void(std::size_t, const Plan&)>& visit) {
    write_out_removals(modules, request);
    SweepRecord record;
    for (const VariedKey& key : combinations_.keys) {
        record.keys.push_back({{key.path, units::any}, key.values.size(), {}});
    }
    RowErrors errors;
    RowReader reader([unpinned = *this](std::size_t row) { return unpinned.reading_of(row); }, rows(), modules, request,
                     threads);
    for (std::size_t row = 0; row < rows() && !errors.are_many(); ++row) {
        const std::string name = fmt::format("row {} ({})", row, described(row));
        try {
            const auto [reading, plan] = reader.next();
            record.title = row == 0 ? plan.title : record.title;
            record.physics = plan.module->name;
            note_row(row, reading->document(), record);
            for (const auto& [file, hash] : reading->hashes()) {
                record.inputs[file.string()] = hash;
            }
            visit(row, plan);
        } catch (const InputError& error) {
            errors.add(name, error.what());
        } catch (const RunFailure& failure) {
            errors.throw_if_any();
            throw RunFailure(fmt::format("in the sweep's {}: {}", name, failure.what()));
        }
    }
    errors.throw_if_any();
    record.fingerprint = fingerprint();
    return record;
}

/// The stored scenario must say `null` itself where a `--set` took an entry from a preset, or a resume would have it
/// back.
void Sweep::write_out_removals(const std::vector<Module>& modules, const Request& request) {
    if (shared_.removals.empty()) {
        return;
    }
    Reading trial(shared_, folder_);
    try {
        read_plan(trial, modules, request);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the rows report it
    }
    shared_.removals = trial.document().removals;
    std::erase_if(shared_.removals, [&](const Removal& removal) {
        if (removal.is_from_preset) {
            put_written_null(shared_, removal.path);
        }
        return removal.is_from_preset;
    });
}

void Sweep::note_row(std::size_t row, const Node& filled, SweepRecord& record) {
    for (std::size_t index = 0; index < record.keys.size(); ++index) {
        VariedKey& key = combinations_.keys[index];
        SweepRecord::Key& noted = record.keys[index];
        const Node& value = key.values[combinations_.choice(row, index)];
        const Node& read = filled.nearest(key.path);
        const auto quantity = read.path == key.path ? stored_quantity(read) : std::nullopt;
        std::string& unit = noted.variable.unit;
        // A bare number is a zero, or is taken in SI.
        const bool is_bare = quantity && (quantity->unit.empty() || quantity->unit == units::none);
        if (quantity && (is_bare || unit.empty() || unit == units::none || unit == quantity->unit)) {
            unit = is_bare && !unit.empty() ? unit : quantity->unit;
            noted.values.emplace_back(quantity->number);
        } else {
            noted.values.emplace_back(to_one_line(value));
        }
        if (read.path == key.path && written_sweep_.nearest(key.path).is_list()) {
            pin_inputs(written_sweep_.nearest(key.path).children[combinations_.choice(row, index)], read, true);
        }
    }
    if (row + 1 == rows()) {
        pin_inputs(shared_, filled, false);
    }
}

void Sweep::pin_inputs(Node& written, const Node& filled, bool is_swept_value) const {
    const auto is_swept = [&](const std::string& path) {
        return !is_swept_value && std::any_of(combinations_.keys.begin(), combinations_.keys.end(),
                                              [&](const VariedKey& key) { return is_at_or_below(path, key.path); });
    };
    const Node* file = filled.is_map() && filled.find("sha256") != nullptr ? filled.find("file") : nullptr;
    if (is_swept_value && filled.key == "file" && filled.is_scalar() && written.is_scalar()) {
        written.text = filled.text;
    } else if (file != nullptr && file->is_scalar() && !is_swept(file->path)) {
        written.kind = Node::Kind::map;
        written.set("file", *file);
        written.set("sha256", *filled.find("sha256"));
        return;
    }
    for (std::size_t index = 0; index < written.children.size(); ++index) {
        Node& child = written.children[index];
        if (const Node* same = filled.find(written.is_list() ? std::to_string(index) : child.key);
            same != nullptr && !is_swept(same->path)) {
            pin_inputs(child, *same, is_swept_value);
        }
    }
}

std::string Sweep::fingerprint() const {
    return fingerprint_of(parse_yaml({"sweep", scenario()}));
}

std::string Sweep::scenario() const {
    Node document = shared_;
    document.set("sweep", written_sweep_);
    return to_yaml(document);
}

} // namespace lockstep
