#pragma once

#include "engine/compute/cuda.cuh"
#include "engine/compute/warp.cuh"
#include "physics/beams/method/machine.hpp"

#include <cuda_pipeline.h>

namespace lockstep::beams {

/// Which arrays of a machine with one bunch a block takes into shared memory, and where. One that does not fit stays
/// where it is.
class Staging {
public:
    Staging() = default;

    Staging(const Machine& machine, std::size_t real_bytes, std::size_t room) : room_(room / sizeof(Word)) {
        const std::size_t row = machine.row;
        const std::size_t poles = machine.pole_count;
        const auto add = [&](const auto& pointer, std::size_t bytes, Use use) {
            const auto member = int(reinterpret_cast<const char*>(&pointer) - reinterpret_cast<const char*>(&machine));
            if (const std::size_t words = bytes / sizeof(Word); words > 0 && words_ + words <= room_) {
                arrays_[count_++] = {static_cast<Word*>(const_cast<void*>(static_cast<const void*>(pointer))), member,
                                     int(words_), int(words), use};
                words_ += words;
            }
        };
        add(machine.clock, sizeof(Clock), changed);
        add(machine.fixed_deposit, deposits * row * sizeof(std::int64_t), changed);
        add(machine.tile_moments, std::size_t(machine.tiles) * moment::count * real_bytes, read);
        from_pass_ = count_;
        add(machine.plans, sizeof(BunchPlan), changed);
        add(machine.latest, sizeof(Bunch), changed);
        add(machine.cavities, machine.cavity_count * sizeof(Cavity), changed);
        add(machine.feedback, machine.feedback_count * sizeof(Feedback), read);
        add(machine.bunch_moments, moment::count * sizeof(double), scratch);
        add(machine.poles, poles * sizeof(Pole), read);
        add(machine.phasors, poles * sizeof(Complex), changed);
        add(machine.sources, poles * sizeof(Complex), scratch);
        add(machine.arriving, poles * sizeof(Complex), scratch);
        add(machine.gap_factors, poles * sizeof(Complex), read);
        add(machine.gap_sums, machine.cavity_count * sizeof(Complex), read);
        add(machine.deposit, machine.is_point() ? 0 : deposits * row * sizeof(double), scratch);
        add(machine.forces, component::count * row * real_bytes, changed);
        add(machine.kernels, 2 * component::count * row * sizeof(double), read);
        add(machine.node_factors, machine.factor_rows * row * sizeof(Complex), read);
    }

    [[nodiscard]] std::size_t bytes() const { return words_ * sizeof(Word); }

    /// Returns the machine that points to the copies. Most are made while the particles' pass still runs.
    __device__ const Machine& copy_in(const Machine& original, std::int64_t* shared) const {
        ask_for(from_pass_, count_, shared);
        for (int word = threadIdx.x; word < machine_words; word += blockDim.x) {
            shared[word] = reinterpret_cast<const Word*>(&original)[word];
        }
        __syncthreads();
        if (threadIdx.x < count_) {
            const Array& array = arrays_[threadIdx.x];
            shared[array.member / sizeof(Word)] = reinterpret_cast<Word>(shared + array.place);
        }
        follow_last_kernel();
        ask_for(0, from_pass_, shared);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        return *reinterpret_cast<const Machine*>(shared);
    }

    __device__ void copy_out(const std::int64_t* shared) const {
        for (int index = threadIdx.x / warp_size; index < count_; index += blockDim.x / warp_size) {
            const Array& array = arrays_[index];
            for (int word = threadIdx.x % warp_size; word < array.words && array.use == changed; word += warp_size) {
                array.global[word] = shared[array.place + word];
            }
        }
    }

private:
    using Word = std::int64_t;
    enum Use : int { read, changed, scratch };

    struct Array {
        Word* global;
        int member; ///< the offset of its pointer in the machine
        int place;
        int words;
        Use use;
    };

    static constexpr int machine_words = sizeof(Machine) / sizeof(Word);

    __device__ void ask_for(int first, int end, std::int64_t* shared) const {
        for (int index = first; index < end; ++index) {
            const Array& array = arrays_[index];
            for (int word = threadIdx.x; word < array.words && array.use != scratch; word += blockDim.x) {
                __pipeline_memcpy_async(shared + array.place + word, array.global + word, sizeof(Word));
            }
        }
    }

    std::array<Array, 18> arrays_{};
    int count_ = 0;
    int from_pass_ = 0; ///< how many of the first arrays the particles' pass writes
    std::size_t words_ = machine_words;
    std::size_t room_ = 0;
};

} // namespace lockstep::beams
