// The CPU's traversal. A thread takes a tile at a time, and each element adds its terms to those of its nodes that lie
// in the tile.
#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "physics/relaxation/stepper.hpp"

namespace lockstep::relaxation {
namespace {

constexpr int nodes_of_tile = 512;
constexpr int fewest_tiles_for_thread = 2;

/// A sum for each node of a tile. What belongs to other tiles goes to one more.
template <class Term>
class TileSums {
public:
    void start(int first_node, int count) {
        first_node_ = first_node;
        std::fill_n(sums_.begin(), count, Term());
        sums_.back() = {};
    }

    template <std::size_t Count>
    void add(const std::array<int, Count>& nodes, const std::array<Term, Count>& terms) {
        LOCKSTEP_UNROLL
        for (std::size_t corner = 0; corner < Count; ++corner) {
            Term& sum = sums_[std::min<unsigned>(nodes[corner] - first_node_, nodes_of_tile)];
            sum = sum + terms[corner];
        }
    }

    template <class Nodes, class Terms>
    void add_all(const Tiled<Nodes>& elements, int tile, const Terms& terms_of) {
        for (int index = elements.starts[tile]; index < elements.starts[tile + 1]; ++index) {
            add(elements.nodes[index].nodes, terms_of(index));
        }
    }

    const Term& operator[](int node) const { return sums_[node - first_node_]; }

private:
    std::array<Term, nodes_of_tile + 1> sums_;
    int first_node_ = 0;
};

class Member {
public:
    Member(int number, int members) : number_(number), members_(members) {}

    [[nodiscard]] bool is_leader() const { return number_ == 0; }
    static void meet() { Cpu::meet(); }

    template <class Body>
    void each_node(int count, const Body& body) const {
        const auto start_of = [&](int member) { return int(std::int64_t(count) * member / members_); };
        for (int index = start_of(number_), end = start_of(number_ + 1); index < end; ++index) {
            body(index);
        }
    }

    template <class Body>
    void each_sum(int count, const Body& body) const {
        each_node(count, body);
    }

    void run(const Pass& pass) {
        each_node(pass.net.tile_count, [&](int tile) { run_tile(pass, tile); });
    }

private:
    [[gnu::flatten]] void run_tile(const Pass& shared_pass, int tile) {
        const Net net = shared_pass.net; // no store can change this copy
        const Pass pass{net, shared_pass.copy, shared_pass.turn, shared_pass.is_first, shared_pass.is_check};
        const int first = tile * nodes_of_tile;
        const int end = std::min(first + nodes_of_tile, net.node_count);
        if (pass.is_check) {
            weights_.start(first, end - first);
            weights_.add_all(net.ends, tile, [&](int index) { return pass.weights_of_line(index); });
            weights_.add_all(net.corners, tile, [&](int index) { return pass.weights_of_triangle(index); });
            for (int node = first; node < end; ++node) {
                pass.rebuild_mass(node, weights_[node]);
            }
        }
        forces_.start(first, end - first);
        forces_.add_all(net.ends, tile, [&](int index) { return pass.forces_of_line(index); });
        forces_.add_all(net.corners, tile, [&](int index) { return pass.forces_of_triangle(index); });
        for (int start = first; start < end; start += strands) {
            const int count = std::min(strands, end - start);
            if (pass.is_check) {
                net.totals[pass.turn][start / strands] = same_sum(count, [&](int index) {
                    return pass.move_and_measure(start + index, forces_[start + index], weights_[start + index]);
                });
            } else {
                net.powers[pass.turn][start / strands] =
                    same_sum(count, [&](int index) { return pass.move(start + index, forces_[start + index]); });
            }
        }
    }

    int number_;
    int members_;
    TileSums<Vector> forces_;
    TileSums<Weight> weights_;
};

class CpuStepper final : public OnBackend<Cpu, Stepper> {
public:
    explicit CpuStepper(int threads) : OnBackend(Cpu(threads)) {}

    [[nodiscard]] int tile_nodes(int /*node_count*/) const override { return nodes_of_tile; }
    [[nodiscard]] bool gathers() const override { return false; }

    Motion run(const Net& net, const Motion& motion, std::int64_t most_iterations) override {
        Motion reached;
        Cpu::as_team(std::clamp(net.tile_count / fewest_tiles_for_thread, 1, backend_.threads()),
                     [&](int number, int members) {
                         Member member(number, members);
                         const Motion own = relax(member, net, motion, most_iterations);
                         if (member.is_leader()) {
                             reached = own;
                         }
                     });
        return reached;
    }
};

} // namespace

std::unique_ptr<Stepper> cpu_stepper(Precision /*precision*/, int threads) {
    return std::make_unique<CpuStepper>(threads);
}

} // namespace lockstep::relaxation
