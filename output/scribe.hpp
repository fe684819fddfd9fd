#pragma once

#include "engine/model/store.hpp"
#include "output/assembly.hpp"

namespace lockstep {

/// Writes a run's HDF5 files, or has another process write them. HDF5 serves one thread of a process at a time, and
/// for runs side by side that takes longer than their steps.
class Scribe {
public:
    /// Takes an order to a process that calls `serve` with it, and returns what that does.
    using Courier = std::function<std::string(const std::string& order)>;

    Scribe() = default;
    explicit Scribe(Courier courier) : courier_(std::move(courier)) {}

    static std::string serve(const std::string& order);

    // As the functions of these names.
    void write_piece(std::filesystem::path file, Piece& piece) const;
    void assemble(Part part, std::filesystem::path earlier, std::vector<std::filesystem::path> stored,
                  std::vector<Piece>& held, std::filesystem::path destination) const;
    void write_checkpoint(std::filesystem::path file, const StateFunction& state) const;

private:
    void send(const std::string& order) const;

    Courier courier_;
};

} // namespace lockstep
