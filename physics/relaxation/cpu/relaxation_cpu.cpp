// The CPU's traversal. A thread takes a tile at a time, and each element adds its terms to those of its nodes that lie
// in the tile.
#include "physics/relaxation/cpu/tile.hpp"
#include "physics/relaxation/solver/stepper.hpp"

namespace lockstep::relaxation {
namespace {

constexpr int fewest_tiles_for_thread = 2;

class Member {
public:
    Member(int number, int members) : number_(number), members_(members) {}

    [[nodiscard]] bool is_leader() const { return number_ == 0; }
    static void meet() { Cpu::meet(); }
    static void arrive() {}
    static void wait_for_others() { meet(); }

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

    template <class Body>
    void each_sum_for_all(int count, const Body& body) const {
        each_sum(count, body);
        meet();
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
        prefetch(end, std::min(nodes_of_tile, net.node_count - end), pass.positions());
        forces_.start(first, end - first);
        forces_.add_lines(net.ends, tile, [&](int index) { return pass.forces_of_line(index); });
        if (pass.is_check) {
            weights_.start(first, end - first);
            weights_.add_lines(net.ends, tile, [&](int index) { return pass.weights_of_line(index); });
        }
        for (int next = net.corners.starts[tile]; next < net.corners.starts[tile + 1];) {
            next = batch_.take(pass, next, net.corners.starts[tile + 1], first);
            batch_.add_forces(forces_);
            if (pass.is_check) {
                batch_.add_weights(weights_);
            }
        }
        for (int start = first; start < end; start += strands) {
            const int count = std::min(strands, end - start);
            if (pass.is_check) {
                net.totals[pass.turn][start / strands] = same_sum(count, [&](int index) {
                    return pass.move_and_measure(start + index, forces_[start + index], weights_[start + index]);
                });
            } else {
                net.powers[pass.turn][start / strands] = same_sum(count, [&](int index) {
                    return pass.move(start + index, pass.state_of(start + index), forces_[start + index]);
                });
            }
        }
    }

    Batch batch_;
    TileSums<Vector> forces_;
    int number_;
    int members_;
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
