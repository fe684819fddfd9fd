#include "output/pieces.hpp"

#include "engine/model/store.hpp"
#include "output/files.hpp"

#include <algorithm>
#include <map>
#include <sstream>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

void describe(const hdf5::Dataset& dataset, const Slice& slice) {
    dataset.set("units", slice.unit);
    std::string axes;
    for (const std::string& axis : slice.axes) {
        axes += (axes.empty() ? "" : "\n") + axis;
    }
    if (!axes.empty()) {
        dataset.set("axes", axes);
    }
    if (slice.first_row) {
        dataset.set("first_row", *slice.first_row);
    }
    if (slice.belongs_to_end) {
        dataset.set("belongs_to_end", 1);
    }
    if (slice.is_sparse) {
        dataset.set("sparse", 1);
    }
    if (slice.is_padded) {
        dataset.set("padded", 1);
    }
}

/// All of a stored slice but its values.
Slice description_of(const std::string& name, const hdf5::Dataset& dataset) {
    Slice slice{name,
                dataset.text("units").value_or(""),
                {},
                dataset.extents(),
                {},
                dataset.number("first_row"),
                dataset.number("belongs_to_end").has_value(),
                dataset.number("sparse").has_value(),
                dataset.number("padded").has_value()};
    std::istringstream axes(dataset.text("axes").value_or(""));
    for (std::string axis; std::getline(axes, axis);) {
        slice.axes.push_back(axis);
    }
    return slice;
}

/// A dataset of the assembled file.
struct Whole {
    Slice description;
    hdf5::Element element = hdf5::Element::float64;
    std::size_t rows_held = 0; ///< without a gap, from the first
};

using Contents = std::map<std::string, Whole>;

std::vector<fs::path> sources_of(const fs::path& earlier_results, std::vector<fs::path> pieces) {
    if (fs::exists(earlier_results)) {
        pieces.insert(pieces.begin(), earlier_results);
    }
    return pieces;
}

Contents survey(const std::vector<fs::path>& sources, const fs::path& outdated, Part part) {
    Contents contents;
    for (const fs::path& source : sources) {
        const auto file = hdf5::File::open(source);
        for (const std::string& name : file.dataset_names()) {
            if (name.starts_with("/spikes/") != (part == Part::spikes)) {
                continue;
            }
            const hdf5::Dataset dataset = file.dataset(name);
            Slice slice = description_of(name, dataset);
            if (slice.belongs_to_end && source == outdated) {
                continue;
            }
            const auto first = std::size_t(slice.first_row.value_or(0));
            if (first > contents[name].rows_held) {
                throw InputError(source.string() + ": the rows of " + name + " before this piece are missing");
            }
            slice.extents[0] += first;
            if (const hdf5::Extents& earlier = contents[name].description.extents;
                slice.is_padded && !earlier.empty()) {
                const std::size_t width = slice.first_row ? 1 : 0;
                slice.extents[width] = std::max(slice.extents[width], earlier[width]);
            }
            slice.first_row = slice.first_row ? std::optional<std::int64_t>(0) : std::nullopt;
            contents[name] = {slice, dataset.element(), slice.extents[0]};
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
    const bool is_narrower = from.row_size() < to.row_size();
    const std::size_t block = is_narrower ? 1 : from.rows_per_block();
    for (std::size_t row = first; row < end; row += block) {
        std::vector<T> values = from.read_rows<T>(row - first, std::min(block, end - row));
        if (is_narrower) {
            values.resize(to.row_size(), std::is_integral_v<T> ? T(-1) : std::numeric_limits<T>::quiet_NaN());
        }
        to.write_rows(row, values);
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

void join(const std::vector<fs::path>& sources, const fs::path& outdated, const Contents& contents,
          const hdf5::File& assembled) {
    for (const auto& [name, whole] : contents) {
        const auto storage = whole.description.is_sparse ? hdf5::Storage::compressed : hdf5::Storage::plain;
        describe(assembled.add(name, whole.element, whole.description.extents, storage), whole.description);
    }
    for (const fs::path& source : sources) {
        copy_values(source, source == outdated, contents, assembled);
    }
}

} // namespace

void write_piece(const fs::path& file, const std::vector<Slice>& slices) {
    write_then_rename(file, [&](const fs::path& partial) {
        auto piece = hdf5::File::create(partial);
        for (const Slice& slice : slices) {
            const auto write = [&]<class T>(const std::vector<T>& values) {
                const hdf5::Dataset dataset = piece.add(slice.name, hdf5::element_of<T>, slice.extents);
                describe(dataset, slice);
                if constexpr (std::is_same_v<T, std::string>) {
                    dataset.write_texts(values);
                } else {
                    dataset.write_rows(0, values);
                }
            };
            std::visit(write, slice.values);
        }
        piece.close();
    });
}

std::map<std::string, std::size_t> rows_recorded(const fs::path& earlier, const std::vector<fs::path>& pieces,
                                                 Part part) {
    std::map<std::string, std::size_t> rows;
    for (const auto& [name, whole] : survey(sources_of(earlier, pieces), {}, part)) {
        rows[name] = whole.rows_held;
    }
    return rows;
}

void assemble(const fs::path& earlier_results, const std::vector<fs::path>& pieces, const fs::path& destination) {
    const std::vector<fs::path> sources = sources_of(earlier_results, pieces);
    const fs::path outdated = pieces.empty() ? fs::path() : earlier_results;
    const Contents contents = survey(sources, outdated, Part::results);

    auto assembled = hdf5::File::create(destination);
    for (const char* group : {"series", "curves", "fields"}) {
        assembled.add_group(group);
    }
    join(sources, outdated, contents, assembled);
    for (const auto& entry : contents) {
        attach_axes(entry.second.description, assembled);
    }
    assembled.close();
}

void assemble_spikes(const fs::path& earlier_spikes, const std::vector<fs::path>& pieces, const fs::path& destination) {
    constexpr std::uint8_t by_time = 2;
    const std::vector<fs::path> sources = sources_of(earlier_spikes, pieces);
    Contents contents = survey(sources, {}, Part::spikes);
    std::vector<std::string> populations;
    for (auto& [name, whole] : contents) {
        if (name.ends_with("/node_ids")) {
            whole.element = hdf5::Element::uint64;
            populations.push_back(name.substr(0, name.rfind('/')));
        }
    }
    auto assembled = hdf5::File::create(destination);
    join(sources, {}, contents, assembled);
    for (const std::string& population : populations) {
        assembled.set_choice(population, "sorting", {"none", "by_id", "by_time"}, by_time);
    }
    assembled.close();
}

} // namespace lockstep
