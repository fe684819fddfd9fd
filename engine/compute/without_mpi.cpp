// Takes the place of mpi_transport.cpp in a build without MPI.
#include "engine/compute/transport.hpp"

namespace lockstep {

std::string mpi_library() {
    return {};
}

std::unique_ptr<Transport> open_transport() {
    return nullptr;
}

} // namespace lockstep
