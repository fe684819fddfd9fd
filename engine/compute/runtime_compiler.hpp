#pragma once

#include <string>
#include <vector>

namespace lockstep {

struct SourceFile {
    const char* name; ///< as it is included
    const char* text;
};

/// Compiles CUDA C++ to machine code for GPUs of one capability, such as 90, with the arithmetic of the build. It loads
/// the toolkit's NVRTC on first use, and throws a RunFailure if that is missing or refuses. Of the standard library
/// there is only what runtime_std.cuh has.
std::vector<char> compile_for_gpu(const std::string& source, std::vector<SourceFile> headers, int capability);

} // namespace lockstep
