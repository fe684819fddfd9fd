#include "engine/compute/failure.hpp"
#include "engine/compute/runtime_compiler.hpp"

#include <array>
#include <dlfcn.h>
#include <memory>
#include <nvrtc.h>

/// A function of NVRTC. The library is not linked, so that the program starts without it.
#define NVRTC(function) reinterpret_cast<decltype(&function)>(symbol(#function))

namespace lockstep {
namespace {

constexpr const char* standard_library =
#include "runtime_std.inc"
    ;

void* open_library() {
    const std::string name = "libnvrtc.so." + std::to_string(__CUDACC_VER_MAJOR__);
    if (void* library = dlopen(name.c_str(), RTLD_NOW)) {
        return library;
    }
    // NVRTC asks for this by its name alone, which is found off the loader's path only if it is loaded already.
    const std::string version = std::to_string(__CUDACC_VER_MAJOR__) + "." + std::to_string(__CUDACC_VER_MINOR__);
    dlopen((LOCKSTEP_CUDA_LIBRARIES "/libnvrtc-builtins.so." + version).c_str(), RTLD_NOW);
    return dlopen((LOCKSTEP_CUDA_LIBRARIES "/" + name).c_str(), RTLD_NOW);
}

void* symbol(const char* name) {
    static void* const library = open_library();
    void* found = library != nullptr ? dlsym(library, name) : nullptr;
    if (found == nullptr) {
        throw RunFailure("the CUDA toolkit's libnvrtc.so." + std::to_string(__CUDACC_VER_MAJOR__) + " was not found");
    }
    return found;
}

void check(nvrtcResult status, nvrtcProgram program) {
    if (status != NVRTC_SUCCESS) {
        std::size_t size = 0;
        std::string log(NVRTC(nvrtcGetProgramLogSize)(program, &size) == NVRTC_SUCCESS ? size : 0, '\0');
        if (!log.empty()) {
            NVRTC(nvrtcGetProgramLog)(program, log.data());
        }
        throw RunFailure(std::string(NVRTC(nvrtcGetErrorString)(status)) + ": " + log.substr(0, 2000).c_str());
    }
}

} // namespace

std::vector<char> compile_for_gpu(const std::string& source, std::vector<SourceFile> headers, int capability) {
    headers.push_back({"runtime_std.cuh", standard_library});
    for (const char* name : {"array", "bit", "cmath", "cstdint", "limits", "numbers", "type_traits"}) {
        headers.push_back({name, "#include \"runtime_std.cuh\""});
    }
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const SourceFile& header : headers) {
        names.push_back(header.name);
        texts.push_back(header.text);
    }
    nvrtcProgram program = nullptr;
    check(
        NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu", int(names.size()), texts.data(), names.data()),
        program);
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owned(&program, NVRTC(nvrtcDestroyProgram));
    const std::string architecture = "--gpu-architecture=sm_" + std::to_string(capability);
    const std::array options{architecture.c_str(), "--std=c++20", "--fmad=false",
                             "--device-as-default-execution-space"};
    check(NVRTC(nvrtcCompileProgram)(program, int(options.size()), options.data()), program);
    std::size_t size = 0;
    check(NVRTC(nvrtcGetCUBINSize)(program, &size), program);
    std::vector<char> code(size);
    check(NVRTC(nvrtcGetCUBIN)(program, code.data()), program);
    return code;
}

} // namespace lockstep
