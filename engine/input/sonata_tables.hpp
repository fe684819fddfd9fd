#pragma once

#include "engine/input/hdf5_reader.hpp"

#include <map>
#include <memory>
#include <set>

/// The nodes and edges of a SONATA circuit (Dai et al. 2020): an HDF5 file, and a table of what each type has in
/// common.
namespace lockstep::sonata {

/// A line of a table that is split by spaces. A cell that says NULL is left out.
struct Row {
    std::shared_ptr<const std::filesystem::path> file;
    std::size_t line = 0;
    std::map<std::string, std::string> cells;

    [[nodiscard]] std::optional<std::string> text(const std::string& column) const;

    /// NaN if there is none.
    [[nodiscard]] double number(const std::string& column) const;
    [[nodiscard]] double required_number(const std::string& column) const;
};

std::vector<Row> read_rows(const std::filesystem::path& file);

/// Of nodes or of edges.
struct Files {
    std::filesystem::path items;
    std::optional<std::filesystem::path> types;
};

/// One population of nodes or of edges.
class Population {
public:
    class Chunk;

    /// Those in a file. `kind` is "node" or "edge".
    static std::vector<Population> all_in(const Files& files, const std::string& kind);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool has(const std::string& dataset) const { return file_->has_dataset(path_ + "/" + dataset); }

    /// The population of nodes that the dataset `source_node_id` or `target_node_id` refers to.
    [[nodiscard]] std::string nodes_of(const std::string& dataset) const;

    /// The columns of the table of types that have a value.
    [[nodiscard]] std::set<std::string> type_columns() const;

    /// What the table of types has in a column.
    [[nodiscard]] std::vector<std::string> of_types(const std::string& column) const;

    /// The names below `subgroup` in any of its groups.
    [[nodiscard]] std::vector<std::string> names_in(const std::string& subgroup) const;

    [[noreturn]] void refuse(const std::string& cause) const { file_->refuse(path_, cause); }

private:
    std::shared_ptr<const hdf5::Reader> file_;
    std::optional<std::filesystem::path> types_file_;
    std::map<double, Row> types_;
    std::string kind_;
    std::string name_;
    std::string path_;
    std::size_t size_ = 0;
};

/// Some items of a population. An attribute comes from an item's group if that has it, and else from its type.
class Population::Chunk {
public:
    Chunk(const Population& population, std::size_t first, std::size_t count);

    /// A dataset of the population itself.
    [[nodiscard]] std::vector<double> column(const std::string& dataset) const;

    /// NaN where there is none.
    [[nodiscard]] std::vector<double> numbers(const std::string& attribute) const;

    /// Empty where there is none.
    [[nodiscard]] std::vector<std::string> texts(const std::string& attribute) const;

private:
    /// The items that one group holds, and the stretch of the group in which they lie.
    struct Group {
        std::string path;
        std::size_t first = 0;
        std::size_t count = 0;
        std::vector<std::pair<std::size_t, std::size_t>> places; ///< in the chunk, and in the group
    };

    void find_groups();
    [[nodiscard]] std::vector<std::string> texts_in(const Group& group, const std::string& attribute) const;

    template <class T, class FromType, class FromGroup>
    std::vector<T> gather(const std::string& attribute, const FromType& from_type, const FromGroup& from_group) const;

    const Population& population_;
    std::size_t first_;
    std::size_t count_;
    std::vector<const Row*> types_;
    std::map<double, Group> groups_;
};

} // namespace lockstep::sonata
