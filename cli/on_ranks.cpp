#include "cli/on_ranks.hpp"

#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/compute/world.hpp"
#include "engine/scenario/text.hpp"

#include <set>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::size_t> hashes_of_all(const Ranks& ranks, const std::string& own) {
    return all_gather(ranks, std::vector{own.empty() ? 0 : std::hash<std::string>()(own)});
}

bool were_told_the_same(const Ranks& ranks, const Invocation& invocation) {
    std::error_code gone;
    const auto told = hashes_of_all(ranks, fs::current_path(gone).string() + '\n' + joined(invocation.words, "\n"));
    return std::ranges::count(told, told[0]) == ranks.count;
}

/// The lock of a folder may not reach from one node to another.
bool want_the_same_folder(const Ranks& ranks, const fs::path& folder) {
    std::error_code unknown;
    auto wanted = hashes_of_all(
        ranks, folder.empty() ? "" : fs::weakly_canonical(fs::absolute(folder, unknown) / ".", unknown).string());
    std::erase(wanted, 0);
    return std::set(wanted.begin(), wanted.end()).size() < wanted.size();
}

int execute_together(const Ranks& ranks, const std::function<int(const Ranks&)>& command) {
    if (!ranks.is_first()) {
        silence();
    }
    try {
        return int(greatest_of(ranks, command(ranks)));
    } catch (const std::exception& error) {
        return report_failure(ranks.transport->fail({failure_message(error), status_of(error)}));
    }
}

} // namespace

int execute_on_ranks(const Invocation& invocation, const std::function<int(const Ranks&)>& command) {
    const World world;
    const Ranks& ranks = world.ranks();
    if (world.may_leave_cores_idle() && world.is_first_launched()) {
        print_warning("mpirun has bound each rank to one core; for more threads, give it --bind-to none");
    }
    if (!world.why_cut_off().empty() && !invocation.may_be_cut_off) {
        if (!world.is_first_launched()) {
            return done; // or the launcher might end the first before it has said why
        }
        throw InputError("several ranks were started, but " + world.why_cut_off(),
                         "if each is meant to work by itself, set LOCKSTEP_MPI=off");
    }
    if (ranks.are_many() && were_told_the_same(ranks, invocation)) {
        return execute_together(ranks, command);
    }
    if (ranks.are_many() && want_the_same_folder(ranks, invocation.folder)) {
        return execute_together(ranks, [](const Ranks&) -> int {
            throw InputError("ranks with different command lines would write to the same folder",
                             "give all the same command line, or each its own folder");
        });
    }
    try {
        return command({});
    } catch (const std::exception& error) {
        return report_failure(error); // now, since the world ends only when all ranks have
    }
}

} // namespace lockstep::cli
