#include "engine/compute/cuda.cuh"
#include "engine/compute/failure.hpp"
#include "engine/compute/runtime_compiler.hpp"
#include "physics/neurons/cuda/epochs.cuh"
#include "physics/neurons/solver/stepper.hpp"

namespace lockstep::neurons {
namespace {

constexpr int most_staged_bytes = 48 << 10;
constexpr int plain_threads = 1024;
constexpr int full_threads = 512; ///< the models that are not plain need more registers

template <class Real, unsigned Features, int Threads>
__global__ __launch_bounds__(Threads, 1) void epochs_kernel(const __grid_constant__ Launch launch) {
    run_epochs<Real, Interpreting<Features>>(launch);
}

template <class Real>
const void* kernel_for(bool is_plain) {
    return reinterpret_cast<const void*>(is_plain ? epochs_kernel<Real, 0, plain_threads>
                                                  : epochs_kernel<Real, feature::all, full_threads>);
}

class CudaStepper final : public OnBackend<Cuda, Stepper> {
public:
    explicit CudaStepper(Precision precision) : OnBackend(Cuda()), precision_(precision) {}

    [[nodiscard]] int block_width() const override { return 1; }

    [[nodiscard]] int lanes_for(double row_length) const override {
        return int(std::bit_ceil(unsigned(std::clamp(row_length / 16, 1.0, 65536.0))));
    }

    void run(const Job& job, std::int64_t count) override {
        std::visit([&](const auto& body) { backend_.for_each_job(count, body); }, job);
    }

    std::string prepare(const Network& network, const Workload& workload) override {
        const bool stages_tables = network.block_bytes <= most_staged_bytes;
        const bool is_plain = network.features == 0 && stages_tables;
        kernel_ = precision_ == Precision::float32 ? kernel_for<float>(is_plain) : kernel_for<double>(is_plain);
        shape_ = {blocks_for(workload), unsigned(is_plain ? plain_threads : full_threads),
                  std::size_t(stages_tables ? network.block_bytes : 0)};
        log_ = backend_.allocate<Spike>(workload.most_spikes);
        bulletin_ = backend_.allocate<Bulletin>(1);
        try {
            if (!workload.repertoire.empty()) {
                kernel_ = backend_.load_kernel(compile_kernel(workload.repertoire, precision_, backend_.capability()),
                                               "epochs");
            }
        } catch (const RunFailure& failure) {
            return std::string("the custom neurons are interpreted, which is slower and gives the same results: ") +
                   failure.what();
        }
        return {};
    }

    BatchResult advance(const Network& network, const Batch& batch) override {
        launch(network, batch, {}, true, true);
        const Bulletin bulletin = backend_.view(bulletin_, 1)[0];
        backend_.sort(&log_->bits, bulletin.spikes, 0, 32 + int(std::bit_width(unsigned(batch.last))));
        return result_of(bulletin);
    }

    BatchResult advance_own(const Network& network, const Batch& epoch) override {
        launch(network, epoch, {}, true, false);
        return result_of(backend_.view(bulletin_, 1)[0]);
    }

    void deliver(const Network& network, const Batch& epoch, std::span<const Spike> spikes) override {
        if (spikes.empty()) {
            return;
        }
        const std::int64_t count = std::ssize(spikes);
        backend_.upload(log_, spikes);
        if ((network.features & feature::dynamic_synapses) != 0) {
            precision_ == Precision::float32
                ? backend_.for_each_job(count, RememberArrivals<float>{network, log_, count})
                : backend_.for_each_job(count, RememberArrivals<double>{network, log_, count});
        }
        launch(network, epoch, {.spikes = count}, false, true);
    }

private:
    void launch(const Network& network, const Batch& batch, const Bulletin& at_start, bool advances, bool delivers) {
        backend_.upload(bulletin_, std::span(&at_start, 1));
        backend_.launch_team(kernel_, shape_,
                             Launch{network, batch, log_, bulletin_, shape_.shared_bytes > 0, advances, delivers});
    }

    BatchResult result_of(const Bulletin& bulletin) {
        spikes_ = backend_.view(log_, bulletin.spikes);
        return {bulletin.last,
                {spikes_.get(), std::size_t(bulletin.spikes)},
                bulletin.inverted_fault != 0 ? std::optional(Spike{~bulletin.inverted_fault}) : std::nullopt,
                bulletin.history_is_full != 0};
    }

    /// One block needs no barrier across the chip, which costs more than a small network's step.
    [[nodiscard]] unsigned blocks_for(const Workload& workload) const {
        const double wanted = std::max(workload.tiles / 4.0, workload.synapses / 20'000);
        return wanted <= 4 ? 1 : unsigned(std::min(wanted, double(backend_.multiprocessors_of_team())));
    }

    Precision precision_;
    const void* kernel_ = nullptr;
    LaunchShape shape_;
    Spike* log_ = nullptr;
    Bulletin* bulletin_ = nullptr;
    HostView<Spike> spikes_;
};

} // namespace

std::vector<char> compile_kernel(const std::string& repertoire, Precision precision, int capability) {
    const std::vector<SourceFile> headers{
#include "kernel_headers.inc"
    };
    const std::string real = precision == Precision::float32 ? "float" : "double";
    return compile_for_gpu("#include \"physics/neurons/cuda/epochs.cuh\"\nnamespace lockstep::neurons {\n" +
                               repertoire + "extern \"C\" __global__ __launch_bounds__(" +
                               std::to_string(full_threads) +
                               ", 1) void epochs(const __grid_constant__ Launch launch) {\nrun_epochs<" + real +
                               ", Compiled>(launch);\n}\n}\n",
                           headers, capability);
}

std::unique_ptr<Stepper> cuda_stepper(Precision precision) {
    return std::make_unique<CudaStepper>(precision);
}

} // namespace lockstep::neurons
