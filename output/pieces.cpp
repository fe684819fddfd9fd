#include "output/pieces.hpp"

#include "output/files.hpp"

#include <sstream>

namespace lockstep {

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

hdf5::Element element_of(const Values& values) {
    return std::visit([]<class T>(const std::vector<T>&) { return hdf5::element_of<T>; }, values);
}

void put_slice(const Slice& slice, std::size_t first, const hdf5::Dataset& to) {
    const auto put = [&]<class T>(const std::vector<T>& values) {
        if constexpr (std::is_same_v<T, std::string>) {
            to.write_texts(values);
        } else {
            put_rows<T>(to, first, values, slice.extents[0]);
        }
    };
    std::visit(put, slice.values);
}

void write_piece(const std::filesystem::path& file, const Piece& slices) {
    write_then_rename(file, [&](const std::filesystem::path& partial) {
        auto piece = hdf5::File::create(partial);
        for (const Slice& slice : slices) {
            const hdf5::Dataset dataset = piece.add(slice.name, element_of(slice.values), slice.extents);
            describe(dataset, slice);
            put_slice(slice, 0, dataset);
        }
        piece.close();
    });
}

} // namespace lockstep
