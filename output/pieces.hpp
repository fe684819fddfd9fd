#pragma once

#include "engine/model/sink.hpp"
#include "output/hdf5.hpp"

#include <map>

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

/// Joins an earlier results.h5, if there is one, the stored pieces, and then those that are `held` in memory.
void assemble(const std::filesystem::path& earlier_results, const std::vector<std::filesystem::path>& pieces,
              const std::vector<Piece>& held, const std::filesystem::path& destination);

/// The same for spikes.h5, which takes all below /spikes, and is in the SONATA format.
void assemble_spikes(const std::filesystem::path& earlier_spikes, const std::vector<std::filesystem::path>& pieces,
                     const std::vector<Piece>& held, const std::filesystem::path& destination);

/// The file that a dataset of a piece goes to.
enum class Part : bool { results, spikes };

/// How many rows of each dataset they hold. Throws an InputError if one is damaged or missing.
std::map<std::string, std::size_t> rows_recorded(const std::filesystem::path& earlier,
                                                 const std::vector<std::filesystem::path>& pieces,
                                                 Part part = Part::results);

} // namespace lockstep
