#include "output/assembly.hpp"

#include "engine/model/store.hpp"

#include <algorithm>
#include <map>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// A dataset of the assembled file.
struct Whole {
    Slice description;
    hdf5::Element element = hdf5::Element::float64;
    std::size_t rows_held = 0; ///< without a gap, from the first
};

using Contents = std::map<std::string, Whole>;

/// What is joined, in order.
struct Sources {
    Sources(fs::path earlier_whole, std::vector<fs::path> pieces, std::span<const Piece> in_memory)
        : earlier(std::move(earlier_whole)), files(std::move(pieces)), held(in_memory) {
        if (fs::exists(earlier)) {
            files.insert(files.begin(), earlier);
        }
    }

    /// Whether what the file has of the end of the run no longer holds.
    [[nodiscard]] bool is_outdated(const fs::path& file) const {
        return file == earlier && files.size() + held.size() > 1;
    }

    fs::path earlier;
    std::vector<fs::path> files;
    std::span<const Piece> held;
};

bool belongs_to(Part part, const std::string& name) {
    return name.starts_with("/spikes/") == (part == Part::spikes);
}

/// Lays the description of a slice from `source` over what came before.
void enter(Slice slice, hdf5::Element element, const fs::path& source, Contents& contents) {
    Whole& whole = contents[slice.name];
    const auto first = std::size_t(slice.first_row.value_or(0));
    if (first > whole.rows_held) {
        throw InputError(source.string() + ": the rows of " + slice.name + " before this piece are missing");
    }
    slice.extents[0] += first;
    if (const hdf5::Extents& earlier = whole.description.extents; slice.is_padded && !earlier.empty()) {
        const std::size_t width = slice.first_row ? 1 : 0;
        slice.extents[width] = std::max(slice.extents[width], earlier[width]);
    }
    slice.first_row = slice.first_row ? std::optional<std::int64_t>(0) : std::nullopt;
    whole = {slice, element, slice.extents[0]};
}

void enter_stored(const fs::path& source, bool is_outdated, Part part, Contents& contents) {
    const auto file = hdf5::File::open(source);
    for (const std::string& name : file.dataset_names()) {
        if (belongs_to(part, name)) {
            const hdf5::Dataset dataset = file.dataset(name);
            if (Slice slice = description_of(name, dataset); !is_outdated || !slice.belongs_to_end) {
                enter(std::move(slice), dataset.element(), source, contents);
            }
        }
    }
}

void enter_held(const Slice& slice, const fs::path& whole, Contents& contents) {
    enter({slice.name,
           slice.unit,
           slice.axes,
           slice.extents,
           {},
           slice.first_row,
           slice.belongs_to_end,
           slice.is_sparse,
           slice.is_padded},
          element_of(slice.values), whole, contents);
}

Contents survey(const Sources& sources, Part part) {
    Contents contents;
    for (const fs::path& file : sources.files) {
        enter_stored(file, sources.is_outdated(file), part, contents);
    }
    for (const Piece& piece : sources.held) {
        for (const Slice& slice : piece) {
            if (belongs_to(part, slice.name)) {
                enter_held(slice, sources.earlier, contents);
            }
        }
    }
    for (auto& [name, whole] : contents) {
        if (whole.description.first_row && !whole.description.axes.empty()) {
            whole.description.extents[0] = std::min(whole.rows_held, contents.at(whole.description.axes[0]).rows_held);
        }
    }
    return contents;
}

template <class T>
void copy_rows(const hdf5::Dataset& from, const hdf5::Dataset& to) {
    const auto first = std::size_t(from.number("first_row").value_or(0));
    const std::size_t end = std::min(first + from.extents()[0], to.extents()[0]);
    const std::size_t block = from.rows_per_block();
    for (std::size_t row = first; row < end; row += block) {
        const std::size_t rows = std::min(block, end - row);
        put_rows<T>(to, row, from.read_rows<T>(row - first, rows), rows);
    }
}

void copy_texts(const hdf5::Dataset& from, const hdf5::Dataset& to) {
    to.write_texts(from.read_texts());
}

void copy_values(const fs::path& source, bool outdated, const Contents& contents, const hdf5::File& assembled) {
    const auto file = hdf5::File::open(source);
    for (const std::string& name : file.dataset_names()) {
        const hdf5::Dataset from = file.dataset(name);
        if (contents.contains(name) && (!outdated || !from.number("belongs_to_end"))) {
            const auto copy = from.element() == hdf5::Element::text      ? copy_texts
                              : from.element() == hdf5::Element::float32 ? copy_rows<float>
                              : from.element() == hdf5::Element::int32   ? copy_rows<std::int32_t>
                                                                         : copy_rows<double>;
            copy(from, assembled.dataset(name));
        }
    }
}

void attach_axes(const Slice& slice, const hdf5::File& assembled) {
    for (unsigned dimension = 0; dimension < slice.axes.size(); ++dimension) {
        const std::string& axis = slice.axes[dimension];
        assembled.dataset(slice.name)
            .attach_scale(dimension, assembled.dataset(axis), axis.substr(axis.rfind('/') + 1));
    }
}

void put_held(std::span<const Piece> held, const Contents& contents, const hdf5::File& assembled) {
    std::map<std::string_view, std::vector<const Slice*>> by_name;
    for (const Piece& piece : held) {
        for (const Slice& slice : piece) {
            if (contents.contains(slice.name)) {
                by_name[slice.name].push_back(&slice);
            }
        }
    }
    for (const auto& [name, slices] : by_name) {
        const hdf5::Dataset to = assembled.dataset(std::string(name));
        for (const Slice* slice : slices) {
            put_slice(*slice, slice->first_row.value_or(0), to);
        }
    }
}

void join(const Sources& sources, const Contents& contents, const hdf5::File& assembled) {
    for (const auto& [name, whole] : contents) {
        const auto storage = whole.description.is_sparse ? hdf5::Storage::compressed : hdf5::Storage::plain;
        describe(assembled.add(name, whole.element, whole.description.extents, storage), whole.description);
    }
    for (const fs::path& file : sources.files) {
        copy_values(file, sources.is_outdated(file), contents, assembled);
    }
    put_held(sources.held, contents, assembled);
}

} // namespace

std::map<std::string, std::size_t> rows_recorded(const fs::path& earlier, const std::vector<fs::path>& pieces,
                                                 Part part) {
    std::map<std::string, std::size_t> rows;
    for (const auto& [name, whole] : survey({earlier, pieces, {}}, part)) {
        rows[name] = whole.rows_held;
    }
    return rows;
}

void assemble(const fs::path& earlier_results, const std::vector<fs::path>& pieces, const std::vector<Piece>& held,
              const fs::path& destination) {
    const Sources sources(earlier_results, pieces, held);
    const Contents contents = survey(sources, Part::results);

    auto assembled = hdf5::File::create(destination);
    for (const char* group : {"series", "curves", "fields"}) {
        assembled.add_group(group);
    }
    join(sources, contents, assembled);
    for (const auto& entry : contents) {
        attach_axes(entry.second.description, assembled);
    }
    assembled.close();
}

void assemble_spikes(const fs::path& earlier_spikes, const std::vector<fs::path>& pieces,
                     const std::vector<Piece>& held, const fs::path& destination) {
    constexpr std::uint8_t by_time = 2;
    const Sources sources(earlier_spikes, pieces, held);
    Contents contents = survey(sources, Part::spikes);
    std::vector<std::string> populations;
    for (auto& [name, whole] : contents) {
        if (name.ends_with("/node_ids")) {
            whole.element = hdf5::Element::uint64;
            populations.push_back(name.substr(0, name.rfind('/')));
        }
    }
    auto assembled = hdf5::File::create(destination);
    join(sources, contents, assembled);
    for (const std::string& population : populations) {
        assembled.set_choice(population, "sorting", {"none", "by_id", "by_time"}, by_time);
    }
    assembled.close();
}

} // namespace lockstep
