#pragma once

#include "engine/compute/warp.cuh"
#include "physics/granular/method/step.hpp"

namespace lockstep::granular {

/// The contacts of a warp's grains with other grains, in shared memory. Some grains have twice the usual number, so the
/// lanes share them out evenly, and each grain then adds up its own, in their order.
template <class Real>
class WarpContacts {
public:
    /// It writes the new histories. All lanes call it, with indices that follow each other, also past the last grain.
    __device__ __forceinline__ ContactSum<Real> sum_for(const Scene& scene, int step, int index) {
        const GrainArrays& grains = scene.copies[step % 2];
        const bool is_grain = index < scene.near.count;
        const Row row = is_grain ? scene.near.rows[index] : Row();
        const int old_length = is_grain ? grains.history_lengths[index] : 0;
        ContactSum<Real> sum;
        for (int done = 0; __any_sync(all_lanes, done < row.neighbours); done += neighbours_at_once) {
            const int count = min(neighbours_at_once, row.neighbours - done);
            const int* neighbours = scene.near.neighbours + row.first + done;
            const std::uint32_t touching = count > 0 ? touching_of(scene, grains, index, neighbours, count) : 0;
            const int end = sum_up_to_lane(__popc(touching));
            const int begin = end - __popc(touching);
            const int total = __shfl_sync(all_lanes, end, warp_size - 1);
            const int earlier = int(sum.entries);
            enqueue(touching, begin);
            for (int first = 0; first < total; first += warp_size) {
                const Entry entry = first + lane() < total ? queue_[first + lane()] : Entry();
                const auto of_owner = [&](int value) { return __shfl_sync(all_lanes, value, entry.owner); };
                const Task task{index - lane() + entry.owner, of_owner(row.first), of_owner(old_length),
                                done + entry.neighbour, of_owner(earlier - begin) + first + lane()};
                if (first + lane() < total) {
                    results()[lane()] = work_out(scene, step, task);
                }
                __syncwarp();
#pragma unroll 1
                for (int next = max(begin, first); next < min(end, first + warp_size); ++next) {
                    sum.add(results()[next - first]);
                }
                __syncwarp();
            }
        }
        return sum;
    }

private:
    static constexpr int neighbours_at_once = 24;

    struct alignas(2) Entry {
        std::uint8_t owner;
        std::uint8_t neighbour;
    };

    struct Task {
        int grain;
        int first; ///< of its row
        int old_length;
        int neighbour; ///< in its row
        int place;     ///< in its new history
    };

    static __device__ __forceinline__ int lane() {
        return int(threadIdx.x % warp_size);
    }

    static __device__ __forceinline__ std::uint32_t touching_of(const Scene& scene, const GrainArrays& grains,
                                                                int index, const int* neighbours, int count) {
        const auto is_fixed = [&](int grain) { return scene.kinds[grains.motions<Real>()[grain].group].is_fixed; };
        const Place own = grains.places[index];
        std::uint32_t touching = touching_among(scene.near.space, grains.places, own, neighbours, count);
        for (std::uint32_t left = is_fixed(index) ? touching : 0; left != 0; left &= left - 1) {
            touching &= ~(std::uint32_t(is_fixed(neighbours[maths::lowest_bit(left)])) << maths::lowest_bit(left));
        }
        return touching;
    }

    __device__ __forceinline__ void enqueue(std::uint32_t touching, int place) {
#pragma unroll 1
        for (; touching != 0; touching &= touching - 1) {
            queue_[place++] = {std::uint8_t(lane()), std::uint8_t(maths::lowest_bit(touching))};
        }
        __syncwarp();
    }

    static __device__ __forceinline__ ContactSum<Real> work_out(const Scene& scene, int step, const Task& task) {
        const GrainArrays& grains = scene.copies[step % 2];
        const Grain<Real> own = grain_at<Real>(scene, grains, task.grain);
        const Grain<Real> other = grain_at<Real>(scene, grains, scene.near.neighbours[task.first + task.neighbour]);
        const History<Real>* histories = grains.histories<Real>() + task.first;
        History<Real> history = task.place < task.old_length ? histories[task.place] : History<Real>();
        if (history.partner != other.id) {
            const int found = place_in_history(histories, task.old_length, task.place, other.id);
            history = found < 0 ? History<Real>() : histories[found];
        }
        const Meeting<Real> meeting = meet(scene, own, other, history.springs);
        scene.copies[1 - step % 2].histories<Real>()[task.first + task.place] = {meeting.springs, other.id};
        note_if_deep(scene, own.id, meeting.touch.overlap, maths::min(own.body.radius, other.body.radius));
        return ContactSum<Real>::of(meeting);
    }

    __device__ __forceinline__ ContactSum<Real>* results() {
        return reinterpret_cast<ContactSum<Real>*>(results_);
    }

    // Shared memory cannot have constructors.
    alignas(16) std::byte results_[warp_size * sizeof(ContactSum<Real>)];
    Entry queue_[warp_size * neighbours_at_once];
};

} // namespace lockstep::granular
