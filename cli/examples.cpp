#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "cli/terminal.hpp"
#include "output/files.hpp"

#include <fmt/core.h>

namespace lockstep::cli {

namespace fs = std::filesystem;

int examples_command(const Options& options) {
    const fs::path shipped = scenarios_folder();
    const fs::path folder = options.path.empty() ? "scenarios" : options.path;
    if (!fs::is_directory(shipped)) {
        throw RunFailure("the scenarios were not found; they belong in ../share/lockstep/scenarios, from " +
                         program_folder().string());
    }
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        throw InputError(folder.string() + ": this exists already", "name a new folder");
    }
    // Listed first, since the new folder may lie inside the old.
    const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(shipped), {});
    for (const fs::directory_entry& entry : entries) {
        if (entry.is_regular_file()) {
            const fs::path copy = folder / entry.path().lexically_relative(shipped);
            made(copy.parent_path());
            fs::copy_file(entry, copy);
            fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add); // the installed one may be read-only
        }
    }
    print_line(fmt::format("Wrote {}. To run one: lockstep run {} --report", shell_word(folder),
                           shell_word(folder / "waves/island_swell.yaml")));
    return done;
}

} // namespace lockstep::cli
