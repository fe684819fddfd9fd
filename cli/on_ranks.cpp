#include "cli/on_ranks.hpp"

#include "cli/terminal.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/compute/world.hpp"
#include "engine/scenario/text.hpp"

namespace lockstep::cli {

int execute_on_ranks(Command command, Options options, const std::vector<std::string>& words) {
    const World world(joined(words, "\n"));
    if (!world.why_cut_off().empty() && !options.shard) {
        if (!is_first_launched()) {
            return done; // or the launcher might end the first before it has said why
        }
        throw InputError("several ranks were started, but " + world.why_cut_off(),
                         "if each is meant to work by itself, set LOCKSTEP_MPI=off");
    }
    const Ranks& ranks = options.ranks = world.ranks();
    if (!ranks.are_many()) {
        return command(options);
    }
    if (!ranks.is_first()) {
        silence();
    }
    try {
        return int(greatest_of(ranks, command(options)));
    } catch (const std::exception& error) {
        return report_failure(ranks.transport->fail({failure_message(error), status_of(error)}));
    }
}

} // namespace lockstep::cli
