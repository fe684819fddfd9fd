#pragma once

#include "engine/input/solid.hpp"
#include "physics/heart/setup/setup.hpp"

/// The stages of the set-up, in their order. Each reports its errors, and relies on those before it.
namespace lockstep::heart {

/// The least and the greatest of some values.
struct Extremes {
    double least = maths::infinity;
    double greatest = 0;
};

/// What the step rests on, of a tissue that conducts.
struct TissueRanges {
    Extremes apd;
    Extremes speed;
};

/// What the set-up holds until it is done.
struct Workshop {
    Setup& setup;
    Reading& reading;
    const Settings& settings = setup.settings;
    Stepper& backend = *setup.backend;
    Anatomy& anatomy = setup.anatomy;

    Body body{};
    FibreRule rule{};
    std::vector<Tissue> tissues{}; ///< by their numbers, as is the next
    std::vector<TissueRanges> ranges{};
    std::vector<int> mesh_cells{}; ///< for each pixel, the cell of the geometry's mesh that holds it; or -1
    std::string length_unit{};     ///< of the geometry's file, as is the next
    std::string frame{};
    Links* links = nullptr;
    std::vector<const void*> temporaries{};

    template <class T>
    T* temporary(T* array) {
        temporaries.push_back(array);
        return array;
    }

    bytecode::Program program_of(const Formula& formula) {
        return {temporary(array_of<bytecode::Instruction>(backend, formula.program())), int(formula.program().size())};
    }

    /// 0 for empty space. Throws an InputError if there is no such tissue.
    [[nodiscard]] std::uint8_t tissue_number(const std::string& name) const;

    /// As "(1, 2.5, 0) mm".
    [[nodiscard]] std::string place_text(int cell) const;

    /// Throws an InputError if a formula in place uses a wall that has not been measured.
    void require_wall_for(const Formula& formula) const;
};

void add_tissues(Workshop& workshop);
void add_geometry(Workshop& workshop);
void paint(Workshop& workshop, const std::vector<Named<SiteSettings>>& sites, const std::string& path);
void add_wall(Workshop& workshop);
void add_index(Workshop& workshop);
void add_voxels(Workshop& workshop, const std::vector<std::uint16_t>& covers);
void choose_step(Workshop& workshop);
void add_protocol(Workshop& workshop);
void add_electrodes(Workshop& workshop);

/// Returns each voxel's set of blocks, or nothing if there are none.
std::vector<std::uint16_t> add_blocks(Workshop& workshop);

/// A curve on the back end, and its extremes over the intervals from `least_di` on. All there must be above 0.
/// `name` is that of its key and column.
std::pair<Restitution, Extremes> tabulate(Workshop& workshop, const RestitutionSettings& curve, const std::string& name,
                                          const std::string& unit, double least_di);

/// The conducting cells of a site, in order. Throws an InputError if there are none.
std::vector<int> cells_of(Workshop& workshop, const SiteSettings& site, const std::string& path);

/// The number of cells of each tissue but the first.
std::vector<int> count_tissues(Workshop& workshop);

/// The vector that the file of the fibres has at each of some cells.
std::vector<Vector3<float>> read_fibres(Workshop& workshop, const std::vector<int>& cells);

/// For each pixel of the grid, the first cell of the mesh that holds its centre; or -1. The mesh is in metres.
std::vector<int> find_mesh_cells(const CellMesh& mesh, const Grid& grid, int threads);

/// The place among a mesh's values of those for a point in one of its cells.
std::size_t datum_at(const CellMesh& mesh, int cell, Point point);

/// Throws a RunFailure unless the back end has room for so much more.
void require_memory(const Workshop& workshop, double bytes);

} // namespace lockstep::heart
