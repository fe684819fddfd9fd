#pragma once

#include "engine/compute/vector3.hpp"
#include "engine/scenario/input_file.hpp"

namespace lockstep {

struct Sphere {
    Vector3<double> centre;
    double radius = 0;
    Vector3<double> velocity{};
    Vector3<double> spin{};
};

struct SphereList {
    std::vector<Sphere> spheres;       ///< in SI
    std::vector<std::int64_t> kinds{}; ///< the type or group of each, if the file has them
    std::string doubt{};
};

/// Reads a table, the last frame of a text dump of LAMMPS or LIGGGHTS, or the last frame of a run's results.h5. The
/// contents tell which it is.
SphereList read_spheres(const InputFile& file);

} // namespace lockstep
