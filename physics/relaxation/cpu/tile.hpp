#pragma once

#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "physics/relaxation/method/pass.hpp"

#include <numeric>

/// How a CPU adds up the terms of the nodes of one tile.
namespace lockstep::relaxation {

inline constexpr int nodes_of_tile = 512;

/// Each node of a tile has a slot, and those of other tiles share one more.
inline unsigned slot_of(int node, int first_node) {
    return std::min<unsigned>(node - first_node, nodes_of_tile);
}

template <class Term>
class TileSums {
public:
    void start(int first_node, int count) {
        first_node_ = first_node;
        std::fill_n(sums_.begin(), count, Term());
        sums_.back() = {};
    }

    void add(unsigned slot, const Term& term) { sums_[slot] = sums_[slot] + term; }

    template <class Terms>
    void add_lines(const Tiled<Ends>& lines, int tile, const Terms& terms_of) {
        for (int index = lines.starts[tile]; index < lines.starts[tile + 1]; ++index) {
            const std::array<int, 2>& nodes = lines.nodes[index].nodes;
            const std::array<Term, 2> terms = terms_of(index);
            add(slot_of(nodes[0], first_node_), terms[0]);
            add(slot_of(nodes[1], first_node_), terms[1]);
        }
    }

    const Term& operator[](int node) const { return sums_[node - first_node_]; }

private:
    std::array<Term, nodes_of_tile + 1> sums_;
    int first_node_ = 0;
};

/// A run of triangles of one fabric and one chamber. What is scattered in memory is first collected, so that the loops
/// vectorise.
class Batch {
public:
    static constexpr int most = 64;

    /// Takes those from `first` on, and returns the next.
    int take(const Pass& pass, int first, int end, int first_node) {
        const Net& net = pass.net;
        const Corners* const corners = net.corners.nodes + first;
        const Vector* const positions = pass.positions();
        const int most_here = std::min(most, end - first);
        int count = 0;
        for (; count < most_here && corners[count].fabric == corners->fabric &&
               corners[count].chamber == corners->chamber;
             ++count) {
            const std::array<int, 3>& nodes = corners[count].nodes;
            const Sides sides = sides_of(positions, nodes);
            second_.set(count, sides.second);
            third_.set(count, sides.third);
            slots_.set(count,
                       {slot_of(nodes[0], first_node), slot_of(nodes[1], first_node), slot_of(nodes[2], first_node)});
        }
        count_ = count;
        fabric_ = net.fabrics[corners->fabric];
        air_ = net.chambers.air[corners->chamber];
        gradients_ = {net.gradients.values + first, net.gradients.count};
        const Loading* const loadings = &net.loading_of(first, corners->fabric);
        net.is_evenly_loaded ? find_stresses([loadings](int) -> const Loading& { return *loadings; })
                             : find_stresses([loadings](int lane) -> const Loading& { return loadings[lane]; });
        return first + count;
    }

    void add_forces(TileSums<Vector>& sums) {
        for_each_lane(0, count_, [this](int lane) {
            const auto forces =
                triangle_forces(gradients_[lane], sides(lane), stretch(lane), stresses_[lane], pressures_[lane]);
            forces_[0].set(lane, forces[0]);
            forces_[1].set(lane, forces[1]);
            forces_[2].set(lane, forces[2]);
        });
        scatter(forces_, sums);
    }

    void add_weights(TileSums<Weight>& sums) {
        for_each_lane(0, count_, [this](int lane) {
            const auto weights = triangle_weights(fabric_, gradients_[lane], sides(lane), stretch(lane),
                                                  stresses_[lane], {pressures_[lane], air_.stiffness});
            weights_[0].set(lane, weights[0]);
            weights_[1].set(lane, weights[1]);
            weights_[2].set(lane, weights[2]);
        });
        scatter(weights_, sums);
    }

private:
    template <class Item>
    using Row = Lanes<Item, double, most>;

    struct Weights {
        Lanes<RoughVector, float, most> diagonal;
        Lanes<RoughVector, float, most> opposite;
        Lanes<RoughVector, float, most> scales;

        void set(int lane, const Weight& weight) {
            diagonal.set(lane, weight.bound.diagonal);
            opposite.set(lane, weight.bound.opposite);
            scales.set(lane, {weight.elastic, weight.pressure_force, 0});
        }

        Weight operator[](int lane) const {
            return {{diagonal[lane], opposite[lane]}, scales[lane].x, scales[lane].y, 0};
        }
    };

    template <class Terms, class Sums>
    void scatter(const std::array<Terms, 3>& terms, Sums& sums) const {
        for (int lane = 0, count = count_; lane < count; ++lane) {
            const Vector3<unsigned> slots = slots_[lane];
            sums.add(slots.x, terms[0][lane]);
            sums.add(slots.y, terms[1][lane]);
            sums.add(slots.z, terms[2][lane]);
        }
    }

    [[nodiscard]] Sides sides(int lane) const { return {second_[lane], third_[lane]}; }
    [[nodiscard]] Stretch stretch(int lane) const { return Stretch::of(gradients_[lane], sides(lane)); }

    template <class LoadingOf>
    void find_stresses(const LoadingOf loading_of) {
        for_each_lane(0, count_, [this, loading_of](int lane) {
            const Stress stress = taut_stress(fabric_, loading_of(lane).prestress, stretch(lane).strain());
            pressures_[lane] = air_.pressure + loading_of(lane).pressure;
            stresses_.set(lane, stress);
            is_compressed_[lane] = has_compression(stress) ? 1 : 0;
        });
        const int compressed = std::accumulate(is_compressed_.begin(), is_compressed_.begin() + count_, 0);
        if (compressed > 0 && fabric_.wrinkling != Wrinkling::none) {
            fabric_.wrinkling == Wrinkling::isotropic ? relieve<Wrinkling::isotropic>()
                                                      : relieve<Wrinkling::orthotropic>();
        }
    }

    /// Those with compression are packed together, since this is the dearest part.
    template <Wrinkling Kind>
    void relieve() {
        std::array<int, most> lanes{};
        int count = 0;
        for (int lane = 0; lane < count_; ++lane) {
            lanes[count] = lane;
            compressed_.set(count, stresses_[lane]);
            count += is_compressed_[lane];
        }
        const int whole_vectors = maths::parts_to_cover(count, 8) * 8;
        for_each_lane(0, whole_vectors,
                      [this](int lane) { relieved_.set(lane, relieved<Kind>(fabric_, compressed_[lane])); });
        for (int index = 0; index < count; ++index) {
            stresses_.set(lanes[index], relieved_[index]);
        }
    }

    alignas(64) Row<Vector> second_;
    Row<Vector> third_;
    Row<Stress> stresses_;
    Row<Stress> compressed_{};
    Row<Stress> relieved_;
    std::array<double, most> pressures_;
    std::array<Row<Vector>, 3> forces_;
    std::array<Weights, 3> weights_;
    Lanes<Vector3<unsigned>, unsigned, most> slots_;
    std::array<int, most> is_compressed_;
    Fabric fabric_;
    Air air_;
    GradientColumns gradients_;
    int count_ = 0;
};

} // namespace lockstep::relaxation
