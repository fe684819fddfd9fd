#include "engine/run/fingerprint.hpp"
#include "engine/compute/collectives.hpp"
#include "engine/scenario/input_file.hpp"
#include "engine/scenario/text.hpp"

#include <sstream>

namespace lockstep {
namespace {

/// An input counts by its hash, so it may be moved.
void list_lasting_values(const Node& node, std::ostream& list) {
    if (may_change_on_resume(node.path)) {
        return;
    }
    if (node.is_scalar()) {
        list << node.path << '=' << trimmed(node.text) << '\n';
    }
    for (const Node& child : node.children) {
        if (child.key != "file" || node.find("sha256") == nullptr) {
            list_lasting_values(child, list);
        }
    }
}

} // namespace

void require_same_scenario(const std::string& own, const Ranks& ranks) {
    std::string of_first = own;
    broadcast(ranks, of_first);
    if (own != of_first) {
        throw InputError("the scenario or one of its input files differs from that of rank 0",
                         "put them where all nodes see the same files");
    }
}

std::string fingerprint_of(const Node& document) {
    std::stringstream list;
    list_lasting_values(document, list);
    return sha256_of(list);
}

bool may_change_on_resume(const std::string& path) {
    return path == "title" || path == "time.end" || path == "time.steps" || path.starts_with("output.checkpoint");
}

} // namespace lockstep
