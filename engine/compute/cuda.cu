#include "engine/compute/cuda.cuh"
#include "engine/compute/failure.hpp"
#include "engine/compute/machine.hpp"
#include "engine/compute/spares.hpp"

#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace lockstep {
namespace {

__global__ void empty_kernel() {}

int device_attribute(cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    check_cuda(cudaGetDevice(&device), "asking for the device");
    check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "asking for the device's limits");
    return value;
}

cudaError_t set_own_device() {
    if (machine_share().place == 0) {
        return cudaSuccess;
    }
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    return status == cudaSuccess ? cudaSetDevice(machine_share().place % std::max(devices, 1)) : status;
}

/// They are kept, since the driver takes milliseconds for them, and holds up other runs meanwhile.
cudaError_t get_properties(cudaDeviceProp& properties) {
    static std::mutex mutex;
    static std::map<int, cudaDeviceProp> known;
    int device = 0;
    cudaError_t status = cudaGetDevice(&device);
    const std::scoped_lock lock(mutex);
    if (status == cudaSuccess && !known.contains(device)) {
        status = cudaGetDeviceProperties(&properties, device);
    }
    if (status == cudaSuccess) {
        properties = known.try_emplace(device, properties).first->second;
    }
    return status;
}

/// A new stream might share one of the GPU's queues with that of another run, and then wait for its kernels.
std::shared_ptr<CUstream_st> borrow_stream() {
    static Spares<CUstream_st> streams;
    return streams.borrow([] {
        cudaStream_t stream = nullptr;
        check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
        return stream;
    });
}

GpuSearch no_gpu(const std::string& why, cudaError_t status) {
    cudaGetLastError(); // clears the error, which is now reported
    if (status == cudaErrorMemoryAllocation) {
        return {std::nullopt, "the GPU has no free memory", true};
    }
    return {std::nullopt, why + " (" + cudaGetErrorString(status) + ")"};
}

} // namespace

void check_cuda(cudaError_t status, const char* doing) {
    if (status != cudaSuccess) {
        cudaGetLastError();
        const char* cure = status == cudaErrorMemoryAllocation ? "; free some, or use --backend cpu" : "";
        throw RunFailure(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(status) + cure);
    }
}

void choose_own_device() {
    check_cuda(set_own_device(), "choosing the device");
}

void prepare_for_many_runs() {
    // Streams beyond the GPU's queues, of which it has 8 unless asked, wait for each other.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(most_runs_on_gpu).c_str(), 0);
}

GpuSearch find_gpu() {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return {std::nullopt, "no NVIDIA driver is installed"};
    }
    cudaDeviceProp properties{};
    cudaError_t found = set_own_device();
    found = found == cudaSuccess ? get_properties(properties) : found;
    if (found != cudaSuccess) {
        return no_gpu("no GPU was found", found);
    }
    const std::string name = properties.name;
    if (properties.major < 7) {
        return {std::nullopt, "the " + name + " is too old"};
    }
    std::size_t free = 0;
    std::size_t total = 0;
    if (const cudaError_t status = cudaMemGetInfo(&free, &total); status != cudaSuccess) {
        return no_gpu("the " + name + " cannot be used", status);
    }
    cudaFuncAttributes attributes{};
    if (const cudaError_t status = cudaFuncGetAttributes(&attributes, empty_kernel); status != cudaSuccess) {
        return no_gpu("this build is not for the " + name + "; delete the build folder and build here", status);
    }
    const std::uint64_t identity =
        std::hash<std::string_view>()({properties.uuid.bytes, sizeof(properties.uuid.bytes)});
    return {Gpu{name, 10 * properties.major + properties.minor, double(total), double(free), identity}, ""};
}

Cuda::Cuda() {
    choose_own_device();
    stream_ = borrow_stream();

    // Or the room for a sort would go back to the driver at every wait, and to get it again takes longer than to sort.
    int device = 0;
    cudaMemPool_t pool = nullptr;
    std::uint64_t kept_bytes = 512 << 20;
    check_cuda(cudaGetDevice(&device), "asking for the device");
    has_pool_ = cudaDeviceGetDefaultMemPool(&pool, device) == cudaSuccess;
    if (has_pool_) {
        check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "setting up memory");
    }
    cudaGetLastError(); // a device with no pool fails at its first sort
}

Cuda::~Cuda() {
    wait_quietly();
}

/// For a destructor. A failure shows at the next call.
void Cuda::wait_quietly() const {
    for (const auto* stream : {&stream_, &side_stream_}) {
        if (*stream) {
            cudaStreamSynchronize(stream->get());
        }
    }
}

/// Small arrays come from the pool, since `cudaFree` waits for the whole device, and so for every run beside this one.
void* Cuda::allocate_bytes(std::size_t bytes) {
    const std::size_t largest_from_pool = (machine_share().runs > 1 ? 256 : 16) << 20;
    if (bytes == 0) {
        return nullptr;
    }
    void* block = nullptr;
    if (has_pool_ && bytes <= largest_from_pool) {
        check_cuda(cudaMallocAsync(&block, bytes, stream_.get()), "allocating memory");
        const auto give_back = [stream = stream_.get()](void* held) { cudaFreeAsync(held, stream); };
        blocks_.push_back({{block, give_back}, bytes, true});
    } else {
        check_cuda(cudaMalloc(&block, bytes), "allocating memory");
        blocks_.push_back({{block, cudaFree}, bytes, false});
    }
    allocated_bytes_ += bytes;
    check_cuda(cudaMemsetAsync(block, 0, bytes, stream_.get()), "clearing memory");
    return block;
}

void Cuda::release(const void* array) {
    const auto block = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](auto& b) { return b.memory.get() == array; });
    if (block != blocks_.rend()) {
        if (!block->is_freed_in_stream || side_stream_) {
            wait_quietly();
        }
        allocated_bytes_ -= block->bytes;
        blocks_.erase(std::next(block).base());
    }
}

void Cuda::wait() const {
    check_cuda(cudaStreamSynchronize(stream_.get()), "computing");
}

/// Code for an older GPU does not wait in `follow_last_kernel`, and graphs keep an early start from CUDA 12.3 on.
void Cuda::launch_early(const void* kernel, const LaunchShape& shape, void** arguments) const {
    allow_all_shared_memory(kernel);
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "asking for a kernel's needs");
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const unsigned is_early = attributes.ptxVersion >= 90 && CUDART_VERSION >= 12030 ? 1 : 0;
    const cudaLaunchConfig_t launch{shape.blocks, shape.threads, shape.shared_bytes, stream_.get(), &early, is_early};
    check_cuda(cudaLaunchKernelExC(&launch, kernel, arguments), "launching a kernel");
}

void Cuda::make_side_stream() {
    int least = 0;
    int greatest = 0;
    check_cuda(cudaDeviceGetStreamPriorityRange(&least, &greatest), "making a stream");
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest), "making a stream");
    side_stream_.reset(stream, cudaStreamDestroy);
    for (Owned<cudaEvent_t>* owner : {&forked_, &side_done_}) {
        cudaEvent_t event = nullptr;
        check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
        owner->reset(event);
    }
}

void Cuda::aside(const std::function<void()>& work) {
    if (!side_stream_) {
        make_side_stream();
    }
    check_cuda(cudaEventRecord(forked_.get(), stream_.get()), "forking a stream");
    check_cuda(cudaStreamWaitEvent(side_stream_.get(), forked_.get()), "forking a stream");
    stream_.swap(side_stream_); // if the work throws, either serves for the clearing up
    work();
    stream_.swap(side_stream_);
    check_cuda(cudaEventRecord(side_done_.get(), side_stream_.get()), "forking a stream");
}

void Cuda::join() const {
    if (side_done_) {
        check_cuda(cudaStreamWaitEvent(stream_.get(), side_done_.get()), "joining a stream");
    }
}

void Cuda::record(const std::function<void()>& work) {
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal), "recording a graph");
    try {
        work();
    } catch (...) {
        cudaStreamEndCapture(stream_.get(), &graph); // the first error is the one to report
        const Owned<cudaGraph_t> abandoned(graph, cudaGraphDestroy);
        throw;
    }
    check_cuda(cudaStreamEndCapture(stream_.get(), &graph), "recording a graph");
    const Owned<cudaGraph_t> recorded(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0), "preparing a graph");
    graph_.reset(executable);
}

void Cuda::repeat(std::int64_t times, const bool* /*idle*/, const std::function<void()>& work) {
    if (!graph_) {
        record(work);
    }
    for (std::int64_t pass = 0; pass < times; ++pass) {
        check_cuda(cudaGraphLaunch(graph_.get(), stream_.get()), "launching a graph");
    }
}

const void* Cuda::load_kernel([[maybe_unused]] const std::vector<char>& code, [[maybe_unused]] const char* name) {
#if CUDART_VERSION >= 12080
    cudaLibrary_t library = nullptr;
    check_cuda(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
               "loading a kernel");
    libraries_.emplace_back(library, cudaLibraryUnload);
    cudaKernel_t kernel = nullptr;
    check_cuda(cudaLibraryGetKernel(&kernel, library, name), "loading a kernel");
    return kernel;
#else
    throw RunFailure("a build with CUDA 12.8 or later is needed to load a kernel");
#endif
}

int Cuda::largest_team(const void* kernel, int threads, std::size_t shared_bytes) const {
    allow_all_shared_memory(kernel);
    int blocks = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes),
               "asking for a kernel's needs");
    return blocks * multiprocessors_of_team();
}

int Cuda::capability() const {
    return 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
           device_attribute(cudaDevAttrComputeCapabilityMinor);
}

int Cuda::multiprocessors() const {
    return device_attribute(cudaDevAttrMultiProcessorCount);
}

int Cuda::multiprocessors_of_team() const {
    return std::max(1, multiprocessors() / machine_share().runs);
}

std::size_t Cuda::shared_memory_per_block() const {
    return std::size_t(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
}

/// The limit belongs to the kernel, not to a launch, so simulations that run side by side must all set the same one.
void Cuda::allow_all_shared_memory(const void* kernel) const {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, kernel), "asking for a kernel's needs");
    const int bytes = int(shared_memory_per_block() - attributes.sharedSizeBytes);
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
               "asking for shared memory");
}

} // namespace lockstep
