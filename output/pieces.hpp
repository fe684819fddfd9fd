#pragma once

#include "engine/model/sink.hpp"
#include "output/hdf5.hpp"

#include <algorithm>
#include <limits>

/// An open HDF5 file does not survive a kill. So a running job writes closed pieces, each laid out like results.h5,
/// and results.h5 is put together from them when the job stops. docs/run-folder.md gives the rules.
namespace lockstep {

/// One dataset of a piece.
struct Slice {
    std::string name;
    std::string unit;
    std::vector<std::string> axes; ///< the datasets that hold the coordinates of its first dimensions
    hdf5::Extents extents;
    Values values;

    /// Of a dataset that grows: its rows replace all that earlier pieces have from this row on.
    std::optional<std::int64_t> first_row{};

    /// It holds only while the run is not extended.
    bool belongs_to_end = false;

    /// It has long runs of one value, so it is worth compressing once the pieces are joined.
    bool is_sparse = false;

    /// The widest piece sets the width of the whole, or the length of an axis. NaN or -1 fills the others up.
    bool is_padded = false;

    template <class Parcel>
    void pass(Parcel& parcel) {
        parcel(name, unit, axes, extents, values, first_row, belongs_to_end, is_sparse, is_padded);
    }
};

using Piece = std::vector<Slice>;

void write_piece(const std::filesystem::path& file, const Piece& slices);

/// Gives a dataset the attributes of a slice.
void describe(const hdf5::Dataset& dataset, const Slice& slice);

/// All of a stored slice but its values.
Slice description_of(const std::string& name, const hdf5::Dataset& dataset);

hdf5::Element element_of(const Values& values);

/// Puts so many rows from row `first` on. Those past the end are left out, and narrow ones are filled up.
template <class T>
void put_rows(const hdf5::Dataset& to, std::size_t first, std::span<const T> values, std::size_t rows) {
    const std::size_t width = rows > 0 ? values.size() / rows : 0;
    const std::size_t room = to.extents()[0];
    const std::size_t kept = std::min(rows, room - std::min(room, first));
    if (width >= to.row_size()) {
        return to.write_rows(first, values.first(kept * width));
    }
    for (std::size_t row = 0; row < kept; ++row) {
        std::vector<T> filled(to.row_size(), std::is_integral_v<T> ? T(-1) : std::numeric_limits<T>::quiet_NaN());
        std::ranges::copy(values.subspan(row * width, width), filled.begin());
        to.write_rows<T>(first + row, filled);
    }
}

/// The same for the values of a slice.
void put_slice(const Slice& slice, std::size_t first, const hdf5::Dataset& to);

} // namespace lockstep
