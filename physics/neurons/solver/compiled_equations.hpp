#pragma once

#include "physics/neurons/setup/setup.hpp"

/// On a GPU an interpreted `custom` neuron costs ten times a built-in one, so a long run compiles its equations into
/// the kernel. The operations and their order are the same, and so are the bits.
namespace lockstep::neurons {

/// Whether the interpreter would lose more time on a GPU than the compiler takes.
bool is_worth_compiling(const Setup& setup);

/// The source of a repertoire called `Compiled`. It holds numbers only, and no text of the user's.
std::string repertoire_source(const Setup& setup, unsigned features);

} // namespace lockstep::neurons
