#include "engine/input/hdf5_handle.hpp"

#include <hdf5.h>
#include <utility>

namespace lockstep::hdf5 {
namespace {

/// After a full disk, the library's own clean-up crashes on the file that it could not close. This must come before
/// any other call, and GDAL makes those too.
[[maybe_unused]] const herr_t no_clean_up = H5dont_atexit();

} // namespace

Handle::Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)), closer_(other.closer_) {}

int Handle::close() {
    return id_ < 0 ? 0 : closer_(std::exchange(id_, -1));
}

std::string last_error() {
    std::string message = "unknown error";
    const auto take_first = [](unsigned depth, const H5E_error2_t* error, void* into) -> herr_t {
        if (depth == 0 && error->desc != nullptr) {
            *static_cast<std::string*>(into) = error->desc;
        }
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &message);
    return message;
}

Handle quiet_access() {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    Handle access(H5Pcreate(H5P_FILE_ACCESS), H5Pclose); // if this fails, so does the first call that uses it
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
    H5Pset_file_locking(access.id(), false, true); // a file is never changed once it has its name
#endif
    return access;
}

} // namespace lockstep::hdf5
