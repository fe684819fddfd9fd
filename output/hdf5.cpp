#include "output/hdf5.hpp"

#include "engine/model/store.hpp"
#include "output/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fmt/core.h>
#include <hdf5.h>
#include <hdf5_hl.h>
#include <numeric>
#include <utility>

namespace lockstep::hdf5 {
namespace {

hid_t native_type(Element element) {
    if (element == Element::uint64) {
        return H5T_NATIVE_UINT64;
    }
    if (element == Element::int32 || element == Element::int64) {
        return element == Element::int32 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
    }
    return element == Element::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

Handle text_type(const Origin& origin) {
    Handle type(origin.checked(H5Tcopy(H5T_C_S1)), H5Tclose);
    origin.checked(H5Tset_size(type.id(), H5T_VARIABLE));
    origin.checked(H5Tset_cset(type.id(), H5T_CSET_UTF8));
    return type;
}

Handle space_of(const Extents& extents, const Origin& origin) {
    const std::vector<hsize_t> sizes(extents.begin(), extents.end());
    return {origin.checked(H5Screate_simple(int(sizes.size()), sizes.data(), nullptr)), H5Sclose};
}

void write_attribute(hid_t object, const std::string& name, hid_t type, const void* value, const Origin& origin) {
    const Handle scalar(origin.checked(H5Screate(H5S_SCALAR)), H5Sclose);
    const Handle attribute(
        origin.checked(H5Acreate2(object, name.c_str(), type, scalar.id(), H5P_DEFAULT, H5P_DEFAULT)), H5Aclose);
    origin.checked(H5Awrite(attribute.id(), type, value));
}

bool read_attribute(hid_t object, const std::string& name, hid_t type, void* value, const Origin& origin) {
    if (origin.checked(H5Aexists(object, name.c_str())) == 0) {
        return false;
    }
    const Handle attribute(origin.checked(H5Aopen(object, name.c_str(), H5P_DEFAULT)), H5Aclose);
    const Handle space(origin.checked(H5Aget_space(attribute.id())), H5Sclose);
    return H5Sget_simple_extent_npoints(space.id()) == 1 && origin.checked(H5Aread(attribute.id(), type, value)) >= 0;
}

Handle access_properties(const Origin& origin) {
    Handle access = quiet_access();
    // The format of 1.8 has checksums on most metadata, and room for a scale that thousands of series share.
    origin.checked(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
    return access;
}

Handle link_properties(const Origin& origin) {
    Handle links(origin.checked(H5Pcreate(H5P_LINK_CREATE)), H5Pclose);
    origin.checked(H5Pset_char_encoding(links.id(), H5T_CSET_UTF8));
    return links;
}

/// Without the time of day, equal runs give equal files.
Handle timeless_properties(hid_t kind, const Origin& origin) {
    Handle creation(origin.checked(H5Pcreate(kind)), H5Pclose);
    origin.checked(H5Pset_obj_track_times(creation.id(), false));
    return creation;
}

} // namespace

bool is_thread_safe() {
    hbool_t is_safe = false;
    return H5is_library_threadsafe(&is_safe) >= 0 && is_safe;
}

template <class Status>
Status Origin::checked(Status status) const {
    if (status >= 0) {
        errno = 0; // so that a later failure is not given an older cause
        return status;
    }
    if (writing) {
        fail_to_write(path, last_error());
    }
    throw InputError(fmt::format("{}: the file is missing or damaged: {}", path.string(), last_error()));
}

void Object::set(const std::string& attribute, const std::string& text) const {
    const char* characters = text.c_str();
    write_attribute(handle_.id(), attribute, text_type(origin_).id(), &characters, origin_);
}

void Object::set(const std::string& attribute, std::int64_t number) const {
    write_attribute(handle_.id(), attribute, H5T_NATIVE_INT64, &number, origin_);
}

std::optional<std::string> Object::text(const std::string& attribute) const {
    char* characters = nullptr;
    if (!read_attribute(handle_.id(), attribute, text_type(origin_).id(), &characters, origin_)) {
        return std::nullopt;
    }
    const std::unique_ptr<char, herr_t (*)(void*)> owned(characters, H5free_memory);
    return std::string(owned ? owned.get() : "");
}

std::optional<std::int64_t> Object::number(const std::string& attribute) const {
    std::int64_t value = 0;
    return read_attribute(handle_.id(), attribute, H5T_NATIVE_INT64, &value, origin_) ? std::optional(value)
                                                                                      : std::nullopt;
}

Extents Dataset::extents() const {
    const Handle space(origin_.checked(H5Dget_space(handle_.id())), H5Sclose);
    std::vector<hsize_t> sizes(origin_.checked(H5Sget_simple_extent_ndims(space.id())));
    origin_.checked(H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr));
    if (sizes.empty()) {
        throw InputError(origin_.path.string() + ": it holds a dataset that Lockstep did not write");
    }
    return {sizes.begin(), sizes.end()};
}

Element Dataset::element() const {
    const Handle type(origin_.checked(H5Dget_type(handle_.id())), H5Tclose);
    if (H5Tget_class(type.id()) == H5T_STRING) {
        return Element::text;
    }
    if (H5Tget_class(type.id()) == H5T_INTEGER) {
        return H5Tget_size(type.id()) == sizeof(std::int32_t) ? Element::int32 : Element::int64;
    }
    return H5Tget_size(type.id()) == sizeof(float) ? Element::float32 : Element::float64;
}

std::size_t Dataset::row_size() const {
    const Extents sizes = extents();
    return std::accumulate(sizes.begin() + 1, sizes.end(), std::size_t(1), std::multiplies<>());
}

std::size_t Dataset::rows_per_block() const {
    constexpr std::size_t block = 1 << 20;
    return std::max<std::size_t>(1, block / std::max<std::size_t>(1, row_size()));
}

void Dataset::transfer(std::size_t first, std::size_t count, Element element, const void* from, void* to) const {
    if (count == 0) {
        return;
    }
    Extents part = extents();
    part[0] = count;
    const std::vector<hsize_t> sizes(part.begin(), part.end());
    std::vector<hsize_t> start(part.size());
    start[0] = first;
    const Handle in_memory = space_of(part, origin_);
    const Handle in_file(origin_.checked(H5Dget_space(handle_.id())), H5Sclose);
    origin_.checked(H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
    const hid_t type = native_type(element);
    if (from == nullptr) {
        origin_.checked(H5Dread(handle_.id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, to));
        return;
    }
    origin_.checked(H5Dwrite(handle_.id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, from));
}

void Dataset::write_texts(const std::vector<std::string>& texts) const {
    std::vector<const char*> starts(texts.size());
    std::transform(texts.begin(), texts.end(), starts.begin(), [](const std::string& text) { return text.c_str(); });
    if (!starts.empty()) {
        origin_.checked(H5Dwrite(handle_.id(), text_type(origin_).id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, starts.data()));
    }
}

std::vector<std::string> Dataset::read_texts() const {
    std::vector<char*> starts(extents()[0] * row_size());
    if (!starts.empty()) {
        origin_.checked(H5Dread(handle_.id(), text_type(origin_).id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, starts.data()));
    }
    std::vector<std::string> texts;
    for (char* start : starts) {
        const std::unique_ptr<char, herr_t (*)(void*)> owned(start, H5free_memory);
        texts.emplace_back(owned ? owned.get() : "");
    }
    return texts;
}

void Dataset::attach_scale(unsigned dimension, const Dataset& scale, const std::string& label) const {
    if (origin_.checked(H5DSis_scale(scale.handle_.id())) == 0) {
        origin_.checked(H5DSset_scale(scale.handle_.id(), label.c_str()));
    }
    origin_.checked(H5DSattach_scale(handle_.id(), scale.handle_.id(), dimension));
    origin_.checked(H5DSset_label(handle_.id(), dimension, label.c_str()));
}

File File::create(const std::filesystem::path& path, std::size_t user_block) {
    const Origin origin{path, true};
    const Handle access = access_properties(origin);
    // With no buffers for values, a full disk shows in the write itself, and not unseen when a dataset is closed.
    origin.checked(H5Pset_sieve_buf_size(access.id(), 0));
    origin.checked(H5Pset_cache(access.id(), 0, 0, 0, 1));
    const Handle creation = timeless_properties(H5P_FILE_CREATE, origin);
    origin.checked(H5Pset_userblock(creation.id(), user_block));
    File file({origin.checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation.id(), access.id())), H5Fclose}, origin);
    file.set("format", stored_format);
    file.set("version", LOCKSTEP_VERSION);
    return file;
}

File File::open(const std::filesystem::path& path) {
    const Origin origin{path, false};
    const Handle access = access_properties(origin);
    File file({origin.checked(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id())), H5Fclose}, origin);
    require_known_format(path, file.number("format").value_or(0));
    return file;
}

Dataset File::add(const std::string& name, Element element, const Extents& extents, Storage storage) const {
    for (auto slash = name.find('/', 1); slash != std::string::npos; slash = name.find('/', slash + 1)) {
        add_group(name.substr(0, slash));
    }
    const Handle creation = timeless_properties(H5P_DATASET_CREATE, origin_);
    if (storage == Storage::compressed && extents[0] > 0 && H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0) {
        std::vector<hsize_t> chunk(extents.size(), 1);
        for (std::size_t axis = extents.size() - 1, room = 1 << 17; axis > 0; room /= chunk[axis--]) {
            chunk[axis] = std::min<std::size_t>(extents[axis], room);
        }
        origin_.checked(H5Pset_chunk(creation.id(), int(chunk.size()), chunk.data()));
        origin_.checked(H5Pset_deflate(creation.id(), 1));
    } else if (element != Element::text) {
        origin_.checked(H5Pset_alloc_time(creation.id(), H5D_ALLOC_TIME_EARLY)); // its place owes nothing to the pieces
    }
    const Handle type = element == Element::text ? text_type(origin_)
                                                 : Handle(origin_.checked(H5Tcopy(native_type(element))), H5Tclose);
    const hid_t id = origin_.checked(H5Dcreate2(handle_.id(), name.c_str(), type.id(), space_of(extents, origin_).id(),
                                                link_properties(origin_).id(), creation.id(), H5P_DEFAULT));
    return {{id, H5Dclose}, origin_};
}

void File::add_group(const std::string& name) const {
    if (origin_.checked(H5Lexists(handle_.id(), name.c_str(), H5P_DEFAULT)) == 0) {
        const Handle links = link_properties(origin_);
        const Handle creation = timeless_properties(H5P_GROUP_CREATE, origin_);
        const Handle group(
            origin_.checked(H5Gcreate2(handle_.id(), name.c_str(), links.id(), creation.id(), H5P_DEFAULT)), H5Gclose);
    }
}

void File::set_choice(const std::string& group, const std::string& attribute, const std::vector<const char*>& words,
                      std::uint8_t chosen) const {
    const Handle type(origin_.checked(H5Tenum_create(H5T_NATIVE_UINT8)), H5Tclose);
    std::uint8_t number = 0;
    for (const char* word : words) {
        origin_.checked(H5Tenum_insert(type.id(), word, &number));
        ++number;
    }
    const Handle opened(origin_.checked(H5Gopen2(handle_.id(), group.c_str(), H5P_DEFAULT)), H5Gclose);
    write_attribute(opened.id(), attribute, type.id(), &chosen, origin_);
}

Dataset File::dataset(const std::string& name) const {
    return {{origin_.checked(H5Dopen2(handle_.id(), name.c_str(), H5P_DEFAULT)), H5Dclose}, origin_};
}

std::vector<std::string> File::dataset_names() const {
    std::vector<std::string> links;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* into) -> herr_t {
        static_cast<std::vector<std::string>*>(into)->push_back(std::string("/") + name);
        return 0;
    };
    origin_.checked(H5Lvisit(handle_.id(), H5_INDEX_NAME, H5_ITER_INC, collect, &links));
    std::erase_if(links, [&](const std::string& name) {
        const Handle object(origin_.checked(H5Oopen(handle_.id(), name.c_str(), H5P_DEFAULT)), H5Oclose);
        return H5Iget_type(object.id()) != H5I_DATASET;
    });
    return links;
}

void File::close() {
    origin_.checked(handle_.close());
}

} // namespace lockstep::hdf5
