#pragma once

#include "engine/input/hdf5_handle.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// A thin layer over HDF5's C interface. Every call is checked: one that fails on a file being written throws a
/// RunFailure, and on a file being read an InputError.
namespace lockstep::hdf5 {

using Extents = std::vector<std::size_t>;

enum class Storage : std::uint8_t {
    plain,
    compressed, ///< with gzip, in chunks of at most one row, if the library can
};

enum class Element : std::uint8_t { float32, float64, int32, int64, uint64, text };

template <class T>
inline constexpr Element element_of = std::is_same_v<T, std::string> ? Element::text
                                      : std::is_same_v<T, float>     ? Element::float32
                                      : std::is_same_v<T, double>    ? Element::float64
                                      : sizeof(T) == 4               ? Element::int32
                                                                     : Element::int64;

/// Whether the library was built so that several threads may call it.
bool is_thread_safe();

/// The file that an object belongs to, for messages.
struct Origin {
    std::filesystem::path path;
    bool writing = false;

    template <class Status>
    Status checked(Status status) const; // NOLINT(modernize-use-nodiscard): most calls return nothing else of use
};

/// A file or a dataset: a thing that has attributes.
class Object {
public:
    void set(const std::string& attribute, const std::string& text) const;
    void set(const std::string& attribute, std::int64_t number) const;
    [[nodiscard]] std::optional<std::string> text(const std::string& attribute) const;
    [[nodiscard]] std::optional<std::int64_t> number(const std::string& attribute) const;

protected:
    Object(Handle handle, Origin origin) : handle_(std::move(handle)), origin_(std::move(origin)) {}

    Handle handle_;
    Origin origin_;
};

/// An array. A row is all that shares one index of the first dimension.
class Dataset : public Object {
public:
    Dataset(Handle handle, Origin origin) : Object(std::move(handle), std::move(origin)) {}

    [[nodiscard]] Extents extents() const;
    [[nodiscard]] Element element() const;
    [[nodiscard]] std::size_t row_size() const;

    /// How many rows to move at a time so that memory stays small.
    [[nodiscard]] std::size_t rows_per_block() const;

    template <class T>
    void write_rows(std::size_t first, std::span<const T> values) const {
        transfer(first, values.empty() ? 0 : values.size() / row_size(), element_of<T>, values.data(), nullptr);
    }

    template <class T>
    [[nodiscard]] std::vector<T> read_rows(std::size_t first, std::size_t count) const {
        std::vector<T> values(count * row_size());
        transfer(first, values.empty() ? 0 : count, element_of<T>, nullptr, values.data());
        return values;
    }

    /// A list of texts is written and read whole.
    void write_texts(const std::vector<std::string>& texts) const;
    [[nodiscard]] std::vector<std::string> read_texts() const;

    /// Makes `scale` the coordinates of one dimension, as h5py and xarray understand them.
    void attach_scale(unsigned dimension, const Dataset& scale, const std::string& label) const;

private:
    void transfer(std::size_t first, std::size_t count, Element element, const void* from, void* to) const;
};

class File : public Object {
public:
    /// A new file, stamped with the stored format and the program's version.
    static File create(const std::filesystem::path& path, std::size_t user_block = 0);
    static File open(const std::filesystem::path& path);

    /// Groups on the way are made.
    [[nodiscard]] Dataset add(const std::string& name, Element element, const Extents& extents,
                              Storage storage = Storage::plain) const;
    void add_group(const std::string& name) const;

    /// Gives a group an attribute that is one of `words`, which are numbered from 0.
    void set_choice(const std::string& group, const std::string& attribute, const std::vector<const char*>& words,
                    std::uint8_t chosen) const;

    [[nodiscard]] Dataset dataset(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> dataset_names() const;

    /// A written file is whole only after this. Its datasets must be closed.
    void close();

private:
    using Object::Object;
};

} // namespace lockstep::hdf5
