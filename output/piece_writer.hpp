#pragma once

#include "output/layout.hpp"
#include "output/scribe.hpp"

namespace lockstep {

/// The pieces of a run. Small ones are held back until they are due, so that a short run writes none.
class PieceWriter {
public:
    PieceWriter(Layout layout, Scribe scribe) : layout_(std::move(layout)), scribe_(std::move(scribe)) {}

    void add(Piece piece);
    void write_held();

    /// Waits until the pieces that were written are on the disk.
    void secure();

    /// Makes results.h5 and, if there are spikes, spikes.h5.
    void join(bool has_spikes);

    /// Of the pieces in files. A checkpoint keeps it.
    std::int64_t& count() { return count_; }

private:
    Layout layout_;
    Scribe scribe_;
    std::vector<Piece> held_;
    std::size_t held_bytes_ = 0;
    std::int64_t count_ = 0;
    std::int64_t secured_ = 0;
};

std::size_t bytes_in(const Values& values);
std::size_t bytes_in(const Piece& piece);

} // namespace lockstep
