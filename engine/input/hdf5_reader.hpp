#pragma once

#include "engine/input/hdf5_handle.hpp"

#include <filesystem>
#include <optional>
#include <vector>

namespace lockstep::hdf5 {

/// An HDF5 file from another program, whose arrays are read as lists. Objects are named by their whole paths. Whatever
/// is missing or of the wrong kind is an InputError that names the file and the object.
class Reader {
public:
    explicit Reader(const std::filesystem::path& file);

    /// Whether a file starts as HDF5 does.
    static bool recognises(const std::filesystem::path& file);

    [[nodiscard]] bool has_group(const std::string& name) const;
    [[nodiscard]] bool has_dataset(const std::string& name) const;

    /// The names of what a group holds, sorted.
    [[nodiscard]] std::vector<std::string> members(const std::string& group) const;

    [[nodiscard]] std::size_t length(const std::string& dataset) const;
    [[nodiscard]] bool holds_text(const std::string& dataset) const;

    /// Numbers of any width.
    [[nodiscard]] std::vector<double> numbers(const std::string& dataset, std::size_t first, std::size_t count) const;
    [[nodiscard]] std::vector<double> numbers(const std::string& dataset) const;

    /// Of an array of any dimensions: all that has the last of its first indices.
    [[nodiscard]] std::vector<double> last_row(const std::string& dataset) const;

    /// Strings of fixed or of variable length.
    [[nodiscard]] std::vector<std::string> texts(const std::string& dataset, std::size_t first,
                                                 std::size_t count) const;
    [[nodiscard]] std::optional<std::string> text_attribute(const std::string& object, const std::string& name) const;

    [[noreturn]] void refuse(const std::string& object, const std::string& cause) const;

private:
    struct Selection;

    template <class Status>
    Status checked(Status status, const std::string& object) const; // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] int kind_of(const std::string& name) const;
    [[nodiscard]] Handle open(const std::string& dataset) const;
    [[nodiscard]] Selection select(const std::string& dataset, std::size_t first, std::size_t count) const;

    std::filesystem::path file_;
    Handle handle_;
};

} // namespace lockstep::hdf5
