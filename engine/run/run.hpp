#pragma once

#include "engine/run/plan.hpp"

namespace lockstep {

/// Who is told how a run is going. Any may be empty.
struct Watcher {
    std::function<void(const Progress&, const Summary&)> on_progress;
    std::function<void(const std::string&)> on_warning;
    std::function<void(const std::string&)> on_note{};
};

/// Runs a plan from the store's checkpoint, or from the start if it has none, until it ends or a signal stops it.
/// A run that fails closes the store, so that what it wrote is kept, and throws.
/// On several ranks all call this, and only the store and the summary of the first count.
Summary run(const Plan& plan, Store& store, const Watcher& watcher = {});

} // namespace lockstep
