#include "engine/input/hdf5_reader.hpp"

#include "engine/input/binary_file.hpp"
#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <cstring>
#include <fmt/core.h>
#include <functional>
#include <hdf5.h>
#include <utility>

namespace lockstep::hdf5 {
namespace {

/// `read(type, into)` fills a buffer with `count` strings, which are stored as `stored`.
std::vector<std::string> read_strings(hid_t stored, std::size_t count, const std::function<void(hid_t, void*)>& read) {
    std::vector<std::string> texts;
    texts.reserve(count);
    const Handle type(H5Tget_native_type(stored, H5T_DIR_DEFAULT), H5Tclose);
    if (H5Tis_variable_str(stored) > 0) {
        std::vector<char*> pointers(count);
        read(type.id(), static_cast<void*>(pointers.data()));
        for (char* characters : pointers) {
            texts.emplace_back(characters != nullptr ? characters : "");
            H5free_memory(characters);
        }
        return texts;
    }
    const std::size_t width = H5Tget_size(stored);
    std::vector<char> characters(count * width);
    read(type.id(), characters.data());
    for (std::size_t index = 0; index < count; ++index) {
        const char* first = &characters[index * width];
        texts.emplace_back(trimmed({first, strnlen(first, width)}));
    }
    return texts;
}

} // namespace

struct Reader::Selection {
    Handle dataset;
    Handle in_file;
    Handle in_memory;

    [[nodiscard]] herr_t read(hid_t type, void* into) const {
        return H5Dread(dataset.id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, into);
    }
};

Reader::Reader(const std::filesystem::path& file)
    : file_(file), handle_(H5Fopen(file.c_str(), H5F_ACC_RDONLY, quiet_access().id()), H5Fclose) {
    if (handle_.id() < 0) {
        refuse_file(file,
                    std::filesystem::exists(file) ? "it is damaged, or not an HDF5 file" : "there is no such file");
    }
}

bool Reader::recognises(const std::filesystem::path& file) {
    const Handle access = quiet_access();
    return H5Fis_hdf5(file.c_str()) > 0;
}

void Reader::refuse(const std::string& object, const std::string& cause) const {
    refuse_file(file_, object + ": " + cause);
}

template <class Status>
Status Reader::checked(Status status, const std::string& object) const {
    if (status < 0) {
        refuse(object, "it cannot be read: " + last_error());
    }
    return status;
}

int Reader::kind_of(const std::string& name) const {
    const Handle object(H5Oopen(handle_.id(), name.c_str(), H5P_DEFAULT), H5Oclose);
    return object.id() < 0 ? H5I_BADID : H5Iget_type(object.id());
}

bool Reader::has_group(const std::string& name) const {
    return kind_of(name) == H5I_GROUP;
}

bool Reader::has_dataset(const std::string& name) const {
    return kind_of(name) == H5I_DATASET;
}

std::vector<std::string> Reader::members(const std::string& group) const {
    if (!has_group(group)) {
        refuse(group, "the file has no such group");
    }
    std::vector<std::string> names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* into) -> herr_t {
        static_cast<std::vector<std::string>*>(into)->emplace_back(name);
        return 0;
    };
    checked(H5Literate_by_name(handle_.id(), group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names,
                               H5P_DEFAULT),
            group);
    return names;
}

Handle Reader::open(const std::string& dataset) const {
    if (!has_dataset(dataset)) {
        refuse(dataset, "the file has no such dataset");
    }
    Handle opened(checked(H5Dopen2(handle_.id(), dataset.c_str(), H5P_DEFAULT), dataset), H5Dclose);
    const Handle creation(checked(H5Dget_create_plist(opened.id()), dataset), H5Pclose);
    if (H5Pget_layout(creation.id()) == H5D_VIRTUAL || H5Pget_external_count(creation.id()) > 0) {
        // They would not be hashed, and those of a file that is missing would be read as zeros.
        refuse(dataset, "its values lie in other files; copy them into this one");
    }
    const Handle space(checked(H5Dget_space(opened.id()), dataset), H5Sclose);
    const auto count = double(checked(H5Sget_simple_extent_npoints(space.id()), dataset));
    if (count > 1e6 + best_packing * double(std::filesystem::file_size(file_))) {
        refuse(dataset, fmt::format("it claims {:.0f} values, far more than the file can hold", count));
    }
    return opened;
}

std::size_t Reader::length(const std::string& dataset) const {
    const Handle space(checked(H5Dget_space(open(dataset).id()), dataset), H5Sclose);
    if (H5Sget_simple_extent_ndims(space.id()) != 1) {
        refuse(dataset, "expected an array of one dimension");
    }
    return std::size_t(checked(H5Sget_simple_extent_npoints(space.id()), dataset));
}

std::vector<double> Reader::last_row(const std::string& dataset) const {
    const Handle opened = open(dataset);
    const Handle in_file(checked(H5Dget_space(opened.id()), dataset), H5Sclose);
    std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(in_file.id()), dataset));
    checked(H5Sget_simple_extent_dims(in_file.id(), extents.data(), nullptr), dataset);
    const auto size = hsize_t(checked(H5Sget_simple_extent_npoints(in_file.id()), dataset));
    if (extents.empty() || size == 0) {
        return {};
    }
    std::vector<double> values(size / extents[0]);
    std::vector<hsize_t> start(extents.size());
    start[0] = std::exchange(extents[0], 1) - 1;
    const Handle in_memory(checked(H5Screate_simple(int(extents.size()), extents.data(), nullptr), dataset), H5Sclose);
    checked(H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, start.data(), nullptr, extents.data(), nullptr), dataset);
    checked(H5Dread(opened.id(), H5T_NATIVE_DOUBLE, in_memory.id(), in_file.id(), H5P_DEFAULT, values.data()), dataset);
    return values;
}

bool Reader::holds_text(const std::string& dataset) const {
    const Handle type(checked(H5Dget_type(open(dataset).id()), dataset), H5Tclose);
    return H5Tget_class(type.id()) == H5T_STRING;
}

Reader::Selection Reader::select(const std::string& dataset, std::size_t first, std::size_t count) const {
    if (const std::size_t held = length(dataset); first + count > held) {
        refuse(dataset, fmt::format("it has {} values, and {} are needed", held, first + count));
    }
    const hsize_t start = first;
    const hsize_t size = count;
    Handle opened = open(dataset);
    Handle in_file(checked(H5Dget_space(opened.id()), dataset), H5Sclose);
    checked(H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, &start, nullptr, &size, nullptr), dataset);
    return {std::move(opened), std::move(in_file), {checked(H5Screate_simple(1, &size, nullptr), dataset), H5Sclose}};
}

std::vector<double> Reader::numbers(const std::string& dataset, std::size_t first, std::size_t count) const {
    if (count == 0) {
        return {};
    }
    if (holds_text(dataset)) {
        refuse(dataset, "expected numbers, found text");
    }
    const Selection selection = select(dataset, first, count);
    std::vector<double> values(count);
    checked(selection.read(H5T_NATIVE_DOUBLE, values.data()), dataset);
    return values;
}

std::vector<double> Reader::numbers(const std::string& dataset) const {
    return numbers(dataset, 0, length(dataset));
}

std::vector<std::string> Reader::texts(const std::string& dataset, std::size_t first, std::size_t count) const {
    if (count == 0) {
        return {};
    }
    if (!holds_text(dataset)) {
        refuse(dataset, "expected text, found numbers");
    }
    const Selection selection = select(dataset, first, count);
    const Handle stored(checked(H5Dget_type(selection.dataset.id()), dataset), H5Tclose);
    return read_strings(stored.id(), count,
                        [&](hid_t type, void* into) { checked(selection.read(type, into), dataset); });
}

std::optional<std::string> Reader::text_attribute(const std::string& object, const std::string& name) const {
    if (H5Aexists_by_name(handle_.id(), object.c_str(), name.c_str(), H5P_DEFAULT) <= 0) {
        return std::nullopt;
    }
    const Handle attribute(
        checked(H5Aopen_by_name(handle_.id(), object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), object),
        H5Aclose);
    const Handle stored(checked(H5Aget_type(attribute.id()), object), H5Tclose);
    const Handle space(checked(H5Aget_space(attribute.id()), object), H5Sclose);
    if (H5Tget_class(stored.id()) != H5T_STRING || H5Sget_simple_extent_npoints(space.id()) != 1) {
        refuse(object, fmt::format("its attribute {} should be one text", name));
    }
    const auto read = [&](hid_t type, void* into) { checked(H5Aread(attribute.id(), type, into), object); };
    return read_strings(stored.id(), 1, read).front();
}

} // namespace lockstep::hdf5
