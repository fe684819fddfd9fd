#include "engine/input/numbers.hpp"
#include "physics/neurons/keys/keys.hpp"
#include "physics/neurons/method/sources.hpp"

namespace lockstep::neurons {
namespace {

struct FileColumn {
    InputFile file;
    std::optional<std::string> column;
};

Type<FileColumn> file_column(const std::string& unit) {
    Keys<FileColumn> keys;
    keys.include(&FileColumn::file, input_file_keys(unit));
    keys.add("column", &FileColumn::column, text())
        .help("Its name, or its number from 1. A file of one column needs none. The rows are the neurons, in order.");
    return keys.section();
}

void require_rows_in_order(const Table& table) {
    const std::vector<double> ids =
        table.has_column("id") ? table.values_in(table.find_column("id"), units::none) : std::vector<double>();
    for (std::size_t row = 0; row < ids.size(); ++row) {
        if (ids[row] != double(row)) {
            refuse_line(table.file, table.lines[row],
                        "the rows are the neurons in order, so the ids must be 0, 1, 2 and so on");
        }
    }
}

void read_column(Node& node, NeuronValue& value, Reading& reading) {
    FileColumn given;
    if (!reading.attempt(node, [&] { file_column(value.unit).read(node, given, reading); })) {
        throw InputError::consequence();
    }
    locate(given.file, node, reading);
    const Table table =
        given.column ? read_columns(given.file.path, {*given.column, "id"}) : read_samples(given.file.path);
    const std::size_t column = given.column ? table.find_column(*given.column) : 0;
    const std::string written = given.file.unit.value_or(table.columns[column].unit);
    require_rows_in_order(table);
    value.unit = value.unit == units::any && !written.empty() ? stored_unit(written) : value.unit;
    value.listed =
        electrical_values(table, column, value.unit == units::any ? units::none : value.unit, given.file.unit);
}

Formula read_formula(const Node& node, bool may_use_time, const Reading& reading) {
    std::vector<std::string> variables{"i", "n", "x", "y", "z", "t"};
    variables.resize(may_use_time ? neuron_variable::count : neuron_variable::time);
    return {node.text, {reading.parameters().constants, variables}};
}

bool uses_a_variable(const Formula& formula) {
    const auto& program = formula.program();
    return std::any_of(program.begin(), program.end(),
                       [](const auto& step) { return step.operation == bytecode::Operation::variable; });
}

/// The unit of a value that may have any, so that what replaces it must have the same.
std::string written_unit(const Node& node) {
    const auto written = node.is_scalar() && !node.is_formula() ? split_quantity(node.text) : std::nullopt;
    if (written && node.meaning && !written->unit.empty()) {
        return stored_unit(written->unit);
    }
    for (const Node& child : node.children) {
        if (std::string unit = written_unit(child); !unit.empty()) {
            return unit;
        }
    }
    return units::any;
}

} // namespace

Type<NeuronValue> neuron_value(const std::string& unit, Range range, bool may_use_time) {
    const auto list = list_of(quantity(unit, range));
    const auto random = random_value(unit);
    const Shape shape{Shape::Kind::any_of, unit, {}, {}, {random.shape, list.shape, file_column(unit).shape},
                      "neuron value"};
    return {shape, [=](Node& node, NeuronValue& value, Reading& reading) {
                value = {{}, {}, {}, unit, range, node.path};
                if (node.is_list()) {
                    list.read(node, value.listed.emplace(), reading);
                } else if (node.is_map() && node.find("file") != nullptr) {
                    read_column(node, value, reading);
                } else if (node.is_map()) {
                    random.read(node, value.random, reading);
                } else if (node.is_formula() && uses_a_variable(read_formula(node, may_use_time, reading))) {
                    value.formula = read_formula(node, may_use_time, reading);
                } else {
                    value.random.location = read_quantity(node, unit, reading, range);
                }
                value.unit = value.unit == units::any ? written_unit(node) : value.unit;
            }};
}

} // namespace lockstep::neurons
