#pragma once

#include "physics/granular/cpu/contact_batch.hpp"

#include <cstring>

namespace lockstep::granular {

/// One step of a run of grains, on one thread. Each pass over the pairs is flat, since a loop over the few of one grain
/// ends where the processor cannot foresee it.
template <class Real>
class Tile {
public:
    static constexpr int size = 64;

    void forget_laws() { batch_.forget_laws(); }

    [[gnu::flatten]] void step(const Scene& scene, int step, int first, int worker) {
        const GrainArrays& grains = scene.copies[step % 2];
        const int count = std::min(size, scene.near.count - first);
        const Row* rows = scene.near.rows + first;
        for (int own = 0; own < count; ++own) {
            owns_[own] = grain_at<Real>(scene, grains, first + own);
            sums_[own] = {};
            pasts_[own] = {grains.histories<Real>() + rows[own].first, grains.history_lengths[first + own]};
        }
        const int touching = sift(scene.near, grains.places, rows, count);
        for (int done = 0; done < touching; done += batch_room) {
            work_out(scene, step, first, done, std::min(done + batch_room, touching));
        }
        for (int own = 0; own < count; ++own) {
            GrainStep<Real> rest(scene, step, first + own, owns_[own], sums_[own]);
            if (may_touch_walls(scene.near, rows[own], owns_[own].place)) {
                rest.add_walls(rows[own], worker);
            }
            rest.move();
        }
    }

private:
    static constexpr int batch_room = ContactBatch<Real>::room;

    struct Pair {
        int own = 0;     ///< in the tile
        int partner = 0; ///< an id
        int place = 0;   ///< in the new history
    };

    struct Past {
        const History<Real>* histories = nullptr;
        int length = 0;
        int met = 0; ///< the contacts of this step so far
    };

    /// Lists the pairs that touch, and returns their count.
    [[gnu::noinline]] int sift(const Neighbourhood& near, const Place* places, const Row* rows, int count) {
        std::size_t most = rows_overrun;
        for (int own = 0; own < count; ++own) {
            most += rows[own].neighbours;
        }
        owners_.resize(std::max(owners_.size(), most));
        others_.resize(owners_.size());
        int* const owners = owners_.data();
        int* const others = others_.data();
        int listed = 0;
        for (int own = 0; own < count; ++own) {
            for (int done = 0; done == 0 || done < rows[own].neighbours; done += rows_overrun) {
                std::fill_n(owners + listed + done, rows_overrun, own);
                std::memcpy(others + listed + done, near.neighbours + rows[own].first + done,
                            rows_overrun * sizeof(int));
            }
            listed += rows[own].neighbours;
        }
        Space space = near.space;
        touches_.resize(owners_.size());
        int* const touches = touches_.data();
        for (int pair = 0; pair < listed; ++pair) {
            touches[pair] = int(Gap::between(space, owns_[owners[pair]].place, places[others[pair]]).excess > 0);
        }
        int touching = 0;
        for (int pair = 0; pair < listed; ++pair) {
            owners[touching] = owners[pair];
            others[touching] = others[pair];
            touching += touches[pair];
        }
        return touching;
    }

    /// Returns how many lanes they take.
    [[gnu::noinline]] int fill_batch(const Scene& scene, const GrainArrays& grains, int first_pair, int end_pair) {
        static constexpr Springs<Real> none;
        const Place* places = grains.places;
        const Motion<Real>* motions = grains.motions<Real>();
        const Kind* kinds = scene.kinds;
        Space space = scene.near.space;
        int count = 0;
        for (int pair = first_pair; pair < end_pair; ++pair) {
            const Grain<Real>& own = owns_[owners_[pair]];
            Past& past = pasts_[owners_[pair]];
            const Place& place = places[others_[pair]];
            const Motion<Real>& motion = motions[others_[pair]];
            const Kind& kind = kinds[motion.group];
            if (!kind.is_fixed || own.body.inverse_mass > 0) {
                const int found = place_in_history(past.histories, past.length, past.met, int(motion.id));
                batch_.set(count, Gap::between(space, own.place, place), own.body, motion, Real(place.radius),
                           kind.is_fixed ? 0 : Real(kind.lightness), found < 0 ? none : past.histories[found].springs);
                batch_.set_law(count, scene.law<Real>(own.material, kind.material));
                partners_[count++] = {owners_[pair], int(motion.id), past.met++};
            }
        }
        return count;
    }

    void work_out(const Scene& scene, int step, int first, int first_pair, int end_pair) {
        const int count = fill_batch(scene, scene.copies[step % 2], first_pair, end_pair);
        scene.resists_rolling ? batch_.template work_out<true>(count, Real(scene.step_batch.step))
                              : batch_.template work_out<false>(count, Real(scene.step_batch.step));
        const Row* rows = scene.near.rows + first;
        History<Real>* histories = scene.copies[1 - step % 2].histories<Real>();
        for (int lane = 0; lane < count; ++lane) {
            const auto [own, partner, place] = partners_[lane];
            ContactSum<Real> one = batch_.sum_of(lane);
            histories[rows[own].first + place] = {batch_.springs_of(lane), partner};
            sums_[own].add(one);
            note_if_deep(scene, owns_[own].id, one.overlap, batch_.smaller_radius(lane));
        }
    }

    ContactBatch<Real> batch_;
    std::array<Pair, batch_room> partners_;
    std::array<Grain<Real>, size> owns_;
    std::array<ContactSum<Real>, size> sums_;
    std::array<Past, size> pasts_;
    std::vector<int> owners_; ///< of each pair: a grain of the tile
    std::vector<int> others_;
    std::vector<int> touches_;
};

} // namespace lockstep::granular
