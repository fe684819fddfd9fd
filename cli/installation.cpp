#include "cli/installation.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

/// The checkout that the program was built from comes last, for a build folder outside it or a copied program.
fs::path find_folder(const fs::path& when_installed, const fs::path& in_checkout, const fs::path& landmark) {
    const fs::path prefix = program_folder().parent_path();
    for (const fs::path& folder : {prefix / "share/lockstep" / when_installed, prefix / in_checkout}) {
        if (std::error_code unknown; fs::exists(folder / landmark, unknown)) {
            return folder;
        }
    }
    return LOCKSTEP_CHECKOUT / in_checkout;
}

} // namespace

fs::path program_folder() {
    std::error_code unknown;
    return fs::read_symlink("/proc/self/exe", unknown).parent_path();
}

fs::path python_folder() {
    return find_folder("python", "viz", "lockstep/__init__.py");
}

fs::path scenarios_folder() {
    return find_folder("scenarios", "scenarios", "waves/island_swell.yaml");
}

} // namespace lockstep::cli
