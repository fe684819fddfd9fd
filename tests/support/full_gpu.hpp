#pragma once

#include <memory>

namespace lockstep::test {

/// Takes all free memory of the GPU, until the result is let go. Only a build with CUDA has it.
std::shared_ptr<void> fill_gpu();

} // namespace lockstep::test
