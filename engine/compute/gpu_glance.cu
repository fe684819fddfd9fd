// What can be learnt of a GPU without starting CUDA, from the driver's management library, NVML. Not every toolkit has
// its header, so the types are those of its reference manual.
#include "engine/compute/machine.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <dlfcn.h>

namespace lockstep {
namespace {

struct NvmlMemory {
    unsigned long long total = 0;
    unsigned long long free = 0;
    unsigned long long used = 0;
};

struct Nvml {
    void* library;

    /// Whether the function is there, and succeeds.
    template <class... Arguments>
    bool operator()(const char* name, Arguments... arguments) const {
        auto* const function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
        return function != nullptr && function(arguments...) == 0;
    }
};

bool is_divided(const Nvml& nvml, void* device) {
    unsigned present = 0;
    unsigned pending = 0;
    return nvml("nvmlDeviceGetMigMode", device, &present, &pending) && present != 0;
}

/// With several, CUDA numbers them in its own way.
std::optional<Gpu> only_gpu(const Nvml& nvml) {
    constexpr double for_context = 600e6;
    constexpr std::array built_for{__CUDA_ARCH_LIST__};
    unsigned count = 0;
    void* device = nullptr;
    std::array<char, 96> name{};
    NvmlMemory memory;
    int major = 0;
    int minor = 0;
    int driver = 0;
    const bool is_known = nvml("nvmlDeviceGetCount_v2", &count) && count == 1 &&
                          nvml("nvmlDeviceGetHandleByIndex_v2", 0U, &device) &&
                          nvml("nvmlDeviceGetName", device, name.data(), unsigned(name.size())) &&
                          nvml("nvmlDeviceGetMemoryInfo", device, &memory) &&
                          nvml("nvmlDeviceGetCudaComputeCapability", device, &major, &minor) &&
                          nvml("nvmlSystemGetCudaDriverVersion", &driver);
    if (!is_known || is_divided(nvml, device) || driver < CUDART_VERSION || double(memory.free) < 2 * for_context ||
        std::ranges::count(built_for, 100 * major + 10 * minor) == 0) {
        return std::nullopt;
    }
    return Gpu{name.data(), 10 * major + minor, double(memory.total), double(memory.free) - for_context};
}

std::optional<Gpu> glance() {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible != nullptr && std::string(visible) != "0") {
        return std::nullopt;
    }
    const Nvml nvml{dlopen("libnvidia-ml.so.1", RTLD_LAZY)};
    if (nvml.library == nullptr || !nvml("nvmlInit_v2")) {
        return std::nullopt;
    }
    std::optional<Gpu> gpu = only_gpu(nvml);
    nvml("nvmlShutdown");
    return gpu;
}

} // namespace

bool has_gpu_driver() {
    static const bool is_there = dlopen("libcuda.so.1", RTLD_LAZY) != nullptr;
    return is_there;
}

std::optional<Gpu> glance_at_gpu() {
    static const std::optional<Gpu> seen = has_gpu_driver() ? glance() : std::nullopt;
    return seen;
}

} // namespace lockstep
