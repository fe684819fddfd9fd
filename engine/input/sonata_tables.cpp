#include "engine/input/sonata_tables.hpp"

#include "engine/compute/maths.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep::sonata {
namespace {

/// A word in double quotes may hold spaces.
std::vector<std::string> cells_of(std::string_view line) {
    std::vector<std::string> cells;
    bool quoted = false;
    bool within = false;
    for (const char letter : line) {
        const bool separates = !quoted && (letter == ' ' || letter == '\t');
        if (!separates && !within) {
            cells.emplace_back();
        }
        within = !separates;
        if (letter == '"') {
            quoted = !quoted;
        } else if (within) {
            cells.back() += letter;
        }
    }
    return cells;
}

bool is_index(double value) {
    return value >= 0 && value < 0x1p53 && value == std::floor(value);
}

std::map<double, Row> types_of(const std::vector<Row>& rows, const std::string& kind, const std::string& population) {
    std::map<double, Row> types;
    for (const Row& row : rows) {
        if (row.text("population").value_or(population) == population &&
            !types.emplace(row.required_number(kind + "_type_id"), row).second) {
            refuse_line(*row.file, row.line, fmt::format("this {}_type_id is given twice", kind));
        }
    }
    return types;
}

} // namespace

std::optional<std::string> Row::text(const std::string& column) const {
    const auto cell = cells.find(column);
    return cell == cells.end() ? std::nullopt : std::optional(cell->second);
}

double Row::number(const std::string& column) const {
    const auto word = text(column);
    const auto value = word ? parse_data_number(*word) : maths::not_a_number;
    if (!value) {
        refuse_line(*file, line, fmt::format("expected a number for {}, found {}", column, in_quotes(*word)));
    }
    return *value;
}

double Row::required_number(const std::string& column) const {
    const double value = number(column);
    if (std::isnan(value)) {
        refuse_line(*file, line, fmt::format("there is no {}; columns are split by spaces, under a header", column));
    }
    return value;
}

std::vector<Row> read_rows(const std::filesystem::path& file) {
    const auto shared_file = std::make_shared<const std::filesystem::path>(file);
    const std::string text = read_data_text(file);
    std::vector<std::string> header;
    std::vector<Row> rows;
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        const std::vector<std::string> cells = cells_of(with_plain_signs(line));
        ++number;
        if (cells.empty() || cells[0].starts_with('#')) {
            continue;
        }
        if (header.empty()) {
            header.resize(cells.size());
            std::transform(cells.begin(), cells.end(), header.begin(), lower_case);
            continue;
        }
        if (cells.size() != header.size()) {
            refuse_line(file, number,
                        fmt::format("expected {} values, found {}; write NULL where there is none", header.size(),
                                    cells.size()));
        }
        Row& row = rows.emplace_back(Row{shared_file, number, {}});
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (lower_case(cells[column]) != "null") {
                row.cells[header[column]] = cells[column];
            }
        }
    }
    return rows;
}

std::vector<Population> Population::all_in(const Files& files, const std::string& kind) {
    const auto file = std::make_shared<const hdf5::Reader>(files.items);
    const std::vector<Row> rows = files.types ? read_rows(*files.types) : std::vector<Row>();
    std::vector<Population> populations;
    for (const std::string& name : file->members("/" + kind + "s")) {
        Population& population = populations.emplace_back();
        population.file_ = file;
        population.types_ = types_of(rows, kind, name);
        population.types_file_ = files.types;
        population.kind_ = kind;
        population.name_ = as_utf8(name);
        population.path_ = fmt::format("/{}s/{}", kind, name);
        population.size_ = file->length(fmt::format("{}/{}_type_id", population.path_, kind));
    }
    return populations;
}

std::string Population::nodes_of(const std::string& dataset) const {
    const auto name = file_->text_attribute(path_ + "/" + dataset, "node_population");
    if (!name) {
        refuse(dataset + " should name its nodes in the attribute node_population");
    }
    return as_utf8(*name);
}

std::set<std::string> Population::type_columns() const {
    std::set<std::string> columns;
    for (const auto& type : types_) {
        std::for_each(type.second.cells.begin(), type.second.cells.end(),
                      [&](const auto& cell) { columns.insert(cell.first); });
    }
    return columns;
}

std::vector<std::string> Population::of_types(const std::string& column) const {
    std::vector<std::string> texts;
    for (const auto& type : types_) {
        if (const auto text = type.second.text(column)) {
            texts.push_back(*text);
        }
    }
    return texts;
}

std::vector<std::string> Population::names_in(const std::string& subgroup) const {
    std::set<std::string> names;
    for (const std::string& group : file_->members(path_)) {
        if (const std::string path = fmt::format("{}/{}/{}", path_, group, subgroup); file_->has_group(path)) {
            const auto members = file_->members(path);
            names.insert(members.begin(), members.end());
        }
    }
    return {names.begin(), names.end()};
}

Population::Chunk::Chunk(const Population& population, std::size_t first, std::size_t count)
    : population_(population), first_(first), count_(count) {
    static const Row no_type;
    for (const double id : column(population.kind_ + "_type_id")) {
        const auto type = population.types_.find(id);
        if (type == population.types_.end() && population.types_file_) {
            refuse_file(*population.types_file_, fmt::format("there is no {}_type_id {} for the population {}",
                                                             population.kind_, id, in_quotes(population.name_)));
        }
        types_.push_back(type == population.types_.end() ? &no_type : &type->second);
    }
    find_groups();
}

/// Without the two datasets that say where, all items lie in group 0 in their own order.
void Population::Chunk::find_groups() {
    const std::string prefix = population_.kind_ + "_group_";
    const bool is_indexed = population_.has(prefix + "id");
    const std::vector<double> ids = is_indexed ? column(prefix + "id") : std::vector<double>(count_);
    const std::vector<double> indices = is_indexed ? column(prefix + "index") : std::vector<double>();
    for (std::size_t item = 0; item < count_; ++item) {
        if (is_indexed && !(is_index(ids[item]) && is_index(indices[item]))) {
            population_.refuse(fmt::format("item {} has a negative or broken {}id or index", first_ + item, prefix));
        }
        groups_[ids[item]].places.emplace_back(item, is_indexed ? std::size_t(indices[item]) : first_ + item);
    }
    for (auto& [id, group] : groups_) {
        const auto [least, most] = std::minmax_element(
            group.places.begin(), group.places.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
        group.path = fmt::format("{}/{}/", population_.path_, id);
        if (!population_.file_->has_group(group.path) && (id != 0 || groups_.size() > 1)) {
            population_.refuse(fmt::format("{}id names the group {}, which is not there", prefix, id));
        }
        group.first = least->second;
        group.count = most->second + 1 - least->second;
    }
}

std::vector<double> Population::Chunk::column(const std::string& dataset) const {
    return population_.file_->numbers(population_.path_ + "/" + dataset, first_, count_);
}

template <class T, class FromType, class FromGroup>
std::vector<T> Population::Chunk::gather(const std::string& attribute, const FromType& from_type,
                                         const FromGroup& from_group) const {
    std::vector<T> values(count_);
    std::map<const Row*, T> of_types;
    for (std::size_t item = 0; item < count_; ++item) {
        const auto [known, is_new] = of_types.try_emplace(types_[item]);
        values[item] = is_new ? known->second = from_type(*types_[item]) : known->second;
    }
    for (const auto& [id, group] : groups_) {
        if (population_.file_->has_dataset(group.path + attribute)) {
            const std::vector<T> held = from_group(group);
            for (const auto& [item, place] : group.places) {
                values[item] = held[place - group.first];
            }
        }
    }
    return values;
}

std::vector<double> Population::Chunk::numbers(const std::string& attribute) const {
    return gather<double>(
        attribute, [&](const Row& type) { return type.number(attribute); },
        [&](const Group& group) {
            return population_.file_->numbers(group.path + attribute, group.first, group.count);
        });
}

std::vector<std::string> Population::Chunk::texts(const std::string& attribute) const {
    return gather<std::string>(
        attribute, [&](const Row& type) { return type.text(attribute).value_or(""); },
        [&](const Group& group) { return texts_in(group, attribute); });
}

/// Numbers stand for the texts of the same name under `@library`.
std::vector<std::string> Population::Chunk::texts_in(const Group& group, const std::string& attribute) const {
    const hdf5::Reader& file = *population_.file_;
    const std::string dataset = group.path + attribute;
    const std::string library = group.path + "@library/" + attribute;
    if (file.holds_text(dataset) || !file.has_dataset(library)) {
        return file.texts(dataset, group.first, group.count);
    }
    const std::vector<std::string> meanings = file.texts(library, 0, file.length(library));
    std::vector<std::string> texts;
    for (const double code : file.numbers(dataset, group.first, group.count)) {
        if (!is_index(code) || code >= double(meanings.size())) {
            file.refuse(dataset, fmt::format("the code {} is not in {}", code, library));
        }
        texts.push_back(meanings[std::size_t(code)]);
    }
    return texts;
}

} // namespace lockstep::sonata
