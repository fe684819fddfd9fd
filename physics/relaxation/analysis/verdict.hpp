#pragma once

#include "physics/relaxation/analysis/form_finding.hpp"
#include "physics/relaxation/analysis/results.hpp"
#include "physics/relaxation/method/damping.hpp"

/// Whether a solve has given a result, and what the user is told of it.
namespace lockstep::relaxation {

/// Such as "stage snow, increment 2 of 4".
std::string label_of(const Structure& structure, const Solve& solve);

/// Throws an InputError unless the solve has come to a balance that can be trusted. Returns a doubt, or nothing.
std::string require_balance(const Snapshot& snapshot, const Motion& motion, double residual);

std::vector<std::string> doubts_about_stage(const Snapshot& snapshot, const std::optional<FoundForm>& found);

std::string pass_text(const FoundForm& found);
std::string stage_text(const Results& results);

} // namespace lockstep::relaxation
