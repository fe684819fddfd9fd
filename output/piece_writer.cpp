#include "output/piece_writer.hpp"

#include "output/files.hpp"

namespace lockstep {

namespace fs = std::filesystem;

void PieceWriter::add(Piece piece) {
    constexpr std::size_t most_held = 64 << 20;
    const std::size_t bytes = bytes_in(piece);
    // A large frame waits too, with the trifles after it, in case the run ends there.
    const bool is_trifle = bytes < most_held / 64 && held_.size() < 64;
    if (held_bytes_ + bytes > most_held && !is_trifle) {
        write_held();
    }
    held_bytes_ += bytes;
    held_.push_back(std::move(piece));
}

void PieceWriter::write_held() {
    made(layout_.pieces_folder());
    for (Piece& piece : held_) {
        scribe_.write_piece(layout_.piece(count_++), piece);
    }
    held_.clear();
    held_bytes_ = 0;
}

void PieceWriter::secure() {
    for (const fs::path& piece : layout_.pieces()) {
        if (piece >= layout_.piece(secured_)) {
            make_durable(piece);
        }
    }
    make_durable(layout_.pieces_folder());
    secured_ = count_;
}

void PieceWriter::join(bool has_spikes) {
    const auto join_into = [&](Part part, const fs::path& file) {
        const auto write = [&](const fs::path& draft) { scribe_.assemble(part, file, layout_.pieces(), held_, draft); };
        write_then_rename(file, write, Durable::yes);
    };
    if (has_spikes) {
        join_into(Part::spikes, layout_.spikes());
    }
    join_into(Part::results, layout_.results());
}

std::size_t bytes_in(const Values& values) {
    return std::visit([](const auto& array) { return array.size() * sizeof(array[0]); }, values);
}

std::size_t bytes_in(const Piece& piece) {
    std::size_t bytes = 0;
    for (const Slice& slice : piece) {
        bytes += sizeof(Slice) + bytes_in(slice.values);
    }
    return bytes;
}

} // namespace lockstep
