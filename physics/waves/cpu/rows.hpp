#pragma once

#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "physics/waves/method/stage.hpp"

namespace lockstep::waves::cpu {

/// Solves `Side` rows at once, each in its own vector lane. The equations are made along x, where the arrays are
/// contiguous, and turned over piece by piece.
template <class Real, int Side>
class RowSolver {
public:
    /// What is kept of one column between elimination and substitution.
    using Kept = Lanes<ring::Eliminated<Real>, Real, Side>;

    /// `kept` has room for a row.
    void solve(const Lines<Real>& lines, int first_row, Kept* kept, Real* solution) {
        const Grid& grid = lines.basin.grid;
        const int rows = maths::min(Side, grid.y.cells - first_row);
        for (int first = 0; first < grid.x.cells; first += piece) {
            const int count = maths::min(piece, grid.x.cells - first);
            for (int lane = 0; lane < Side; ++lane) { // a lane with no row of its own repeats the last
                make_equations(lines, first_row + maths::min(lane, rows - 1), first, count, lane);
            }
            eliminate(first, count, kept);
        }
        substitute(grid.x.cells, rows, kept, solution + grid.index(0, first_row));
    }

private:
    static constexpr int piece = 128;
    static constexpr int length = piece + 16;

    void make_equations(const Lines<Real> lines, int row, int first, int count, int lane) {
        const Grid grid = lines.basin.grid;
        const Constants<Real> constants = lines.basin.constants;
        const int start = grid.index(0, row);
        const auto column_at = [=, south = grid.y.image(row - 1), north = grid.y.image(row + 1)](int column) {
            return lines.column(start + column, {grid.index(column, south.index), south.sign},
                                {grid.index(column, north.index), north.sign});
        };
        const int ahead = grid.index(first, maths::min(row + 2, grid.y.cells - 1));
        prefetch(ahead, count, lines.basin.bed, lines.crossing);
        columns_.set(0, column_at(grid.x.image(first - 1).index));
        for_each_lane(0, count, [=, this](int offset) { columns_.set(offset + 1, column_at(first + offset)); });
        columns_.set(count + 1, column_at(grid.x.image(first + count).index));

        prefetch(ahead, count, lines.eta, lines.weight);
        const auto link = [=, this](int face, bool wall) {
            links_.set(face, link_between(columns_[face], columns_[face + 1], wall, constants));
        };
        for_each_lane(0, count, [=](int face) { link(face, false); });
        link(0, grid.x.has_wall_below(first));
        link(count, grid.x.has_wall_below(first + count));

        for_each_lane(0, count, [=, this](int offset) {
            const auto open =
                open_equation(columns_[offset + 1], lines.load[start + first + offset], links_[offset], constants);
            row_nodes_.set(offset, closed_equation(open, links_[offset + 1]));
        });
        prefetch(ahead, count, lines.load);
        for (int offset = 0; offset < count; ++offset) {
            nodes_[offset].set(lane, row_nodes_[offset]);
        }
    }

    void eliminate(int first, int count, Kept* kept) {
        if (first == 0) {
            anchors_ = nodes_[0];
            handovers_ = {};
        }
        for (int offset = first == 0 ? 1 : 0; offset < count; ++offset) {
            for_each_lane(0, Side, [=, this, &to = kept[first + offset]](int lane) {
                ring::Stretch<Real> stretch{anchors_[lane], handovers_[lane]};
                to.set(lane, stretch.absorb(nodes_[offset][lane]));
                anchors_.set(lane, stretch.anchor);
                handovers_.set(lane, stretch.to_next);
            });
        }
    }

    void substitute(int cells, int rows, const Kept* kept, Real* solution) const {
        std::array<Real, Side> at_anchor{};
        for (int lane = 0; lane < Side; ++lane) {
            at_anchor[lane] = ring::Stretch<Real>{anchors_[lane], handovers_[lane]}.closed_value();
        }
        std::array<Real, Side> latest = at_anchor;
        std::array<std::array<Real, Side>, Side> block{};
        for (int first = (cells - 1) / Side * Side; first >= 0; first -= Side) {
            const int count = maths::min(Side, cells - first);
            for (int offset = count - 1; offset >= 0; --offset) {
                for_each_lane(0, Side, [&](int lane) {
                    latest[lane] = kept[first + offset][lane].value(at_anchor[lane], latest[lane]);
                });
                block[offset] = first + offset == 0 ? at_anchor : latest;
            }
            for (int lane = 0; lane < rows; ++lane) {
                for (int offset = 0; offset < count; ++offset) {
                    solution[lane * cells + first + offset] = block[offset][lane];
                }
            }
        }
    }

    alignas(64) std::array<Lanes<ring::Node<Real>, Real, Side>, piece> nodes_;
    Lanes<ring::Node<Real>, Real, length> row_nodes_;
    Lanes<Column<Real>, Real, length> columns_;
    Lanes<Link<Real>, Real, length> links_;
    Lanes<ring::Node<Real>, Real, Side> anchors_;
    Lanes<ring::Handover<Real>, Real, Side> handovers_;
};

} // namespace lockstep::waves::cpu
