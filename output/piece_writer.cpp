#include "output/piece_writer.hpp"

#include "output/files.hpp"

namespace lockstep {

namespace fs = std::filesystem;

void PieceWriter::add(Piece piece) {
    constexpr std::size_t most_held = 64 << 20;
    held_bytes_ += bytes_in(piece);
    held_.push_back(std::move(piece));
    if (held_bytes_ > most_held) {
        write_held();
    }
}

void PieceWriter::write_held() {
    made(layout_.pieces_folder());
    for (const Piece& piece : held_) {
        write_piece(layout_.piece(count_++), piece);
    }
    held_.clear();
    held_bytes_ = 0;
}

void PieceWriter::secure() {
    write_held();
    for (const fs::path& piece : layout_.pieces()) {
        if (piece >= layout_.piece(secured_)) {
            make_durable(piece);
        }
    }
    make_durable(layout_.pieces_folder());
    secured_ = count_;
}

void PieceWriter::join(bool has_spikes) {
    const std::vector<fs::path> stored = layout_.pieces();
    if (has_spikes) {
        const auto write = [&](const fs::path& draft) { assemble_spikes(layout_.spikes(), stored, held_, draft); };
        write_then_rename(layout_.spikes(), write, Durable::yes);
    }
    const auto write = [&](const fs::path& draft) { assemble(layout_.results(), stored, held_, draft); };
    write_then_rename(layout_.results(), write, Durable::yes);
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
