#pragma once

#include "engine/scenario/document.hpp"

#include <set>

/// The limits of a scenario. They are tested before its tree is built, so that a refusal costs little.
namespace lockstep {

inline constexpr std::size_t most_scenario_bytes = 16'000'000;
inline constexpr int most_documents = 8; ///< yaml-cpp finds empty ones without end after a stray comma

/// Counts values as they come, and throws an InputError at the first that is past a limit.
class SizeGuard {
public:
    /// A long text or path counts as several values.
    static std::size_t weight_of_text(std::size_t bytes) { return bytes / 256; }

    void add(std::size_t values, const Place& place);
    static void require_depth(std::size_t depth, const Place& place);

    [[nodiscard]] std::size_t values() const { return values_; }

private:
    std::size_t values_ = 0;
};

/// Judges the size by the punctuation alone, which takes no memory. It never counts too many.
void require_modest_text(const std::shared_ptr<const Source>& source);

/// Parses the text to count what its aliases stand for. Returns the numbers of the anchors that are used.
std::set<std::size_t> require_modest_aliases(const std::shared_ptr<const Source>& source);

} // namespace lockstep
