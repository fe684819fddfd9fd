#pragma once

#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "physics/waves/method/stage.hpp"

namespace lockstep::waves::cpu {

/// Solves a strip of neighbouring columns side by side: north to eliminate, then south to substitute.
template <class Real>
class ColumnSolver {
public:
    static constexpr int widest_strip = 64;
    static constexpr int words_kept = 3; ///< of each cell, between the two passes

    /// `kept` has room for `words_kept` words a cell of the strip.
    void solve(const Lines<Real>& lines, const Outcome<Real>& outcome, int first_column, int end_column, Real* kept) {
        first_ = first_column;
        width_ = end_column - first_column;
        const int rows = lines.basin.grid.y.cells;
        load(lines, -1);
        const auto start_of = [&](int row) { return lines.basin.grid.index(first_, maths::clamp(row, 0, rows - 1)); };
        for (int row = 0; row <= rows; ++row) {
            prefetch(start_of(row + rows_ahead), width_, lines.eta, lines.basin.bed, lines.weight, lines.load,
                     lines.crossing);
            load(lines, row);
            cross_face(lines, row);
            if (row == 1) {
                start_rings();
            } else if (row > 1) {
                eliminate(kept + std::size_t(row - 1) * words_kept * width_);
            }
        }
        close_rings();
        deliver(lines, outcome, 0);
        for (int row = rows - 1; row > 0; --row) {
            prefetch_for_delivery(lines, outcome, start_of(row - rows_ahead));
            substitute(kept + std::size_t(row) * words_kept * width_);
            deliver(lines, outcome, row);
        }
    }

private:
    static constexpr int rows_ahead = 2;
    static constexpr int length = widest_strip + 16;

    template <class Item>
    using Row = Lanes<Item, Real, length>;

    Row<Column<Real>>& columns(int row) { return columns_[(row + 2) % 2]; }

    void load(const Lines<Real> lines, int row) {
        const Grid grid = lines.basin.grid;
        const int start = grid.index(0, grid.y.image(row).index);
        const auto copy = [=, first = first_, &to = columns(row)](int column, Image west, Image east) {
            to.set(column - first,
                   lines.column(start + column, {start + west.index, west.sign}, {start + east.index, east.sign}));
        };
        const int last = grid.x.cells - 1;
        for_each_lane(maths::max(first_, 1), maths::min(first_ + width_, last), [=](int column) {
            copy(column, {column - 1, 1}, {column + 1, 1});
        });
        for (const int side : {0, last}) {
            if (side >= first_ && side < first_ + width_) {
                copy(side, grid.x.image(side - 1), grid.x.image(side + 1));
            }
        }
    }

    /// Closes the equations of the row before, and opens those of this row.
    void cross_face(const Lines<Real>& lines, int row) {
        const Grid& grid = lines.basin.grid;
        const Real* load = lines.load + grid.index(first_, grid.y.image(row).index);
        const auto cross = [=, this, constants = lines.basin.constants, &here = columns(row),
                            &before = columns(row - 1)](int lane, bool wall) {
            const Link<Real> link = link_between(before[lane], here[lane], wall, constants);
            nodes_.set(lane, closed_equation(open_[lane], link));
            open_.set(lane, open_equation(here[lane], load[lane], link, constants));
        };
        if (grid.y.has_wall_below(row)) {
            for_each_lane(0, width_, [=](int lane) { cross(lane, true); });
        } else {
            for_each_lane(0, width_, [=](int lane) { cross(lane, false); });
        }
    }

    void start_rings() {
        anchors_ = nodes_;
        handovers_ = {};
    }

    void eliminate(Real* kept) {
        for_each_lane(0, width_, [=, this, width = width_](int lane) {
            ring::Stretch<Real> stretch{anchors_[lane], handovers_[lane]};
            const ring::Eliminated<Real> node = stretch.absorb(nodes_[lane]);
            anchors_.set(lane, stretch.anchor);
            handovers_.set(lane, stretch.to_next);
            kept[lane] = node.alone;
            kept[width + lane] = node.of_left;
            kept[2 * width + lane] = node.of_right;
        });
    }

    void close_rings() {
        for_each_lane(0, width_, [this](int lane) {
            latest_[lane] = at_anchor_[lane] = ring::Stretch<Real>{anchors_[lane], handovers_[lane]}.closed_value();
        });
    }

    void substitute(const Real* kept) {
        for_each_lane(0, width_, [=, this, width = width_](int lane) {
            const ring::Eliminated<Real> node{kept[lane], kept[width + lane], kept[2 * width + lane]};
            latest_[lane] = node.value(at_anchor_[lane], latest_[lane]);
        });
    }

    void prefetch_for_delivery(const Lines<Real>& lines, const Outcome<Real>& outcome, int start) const {
        if (outcome.qx != nullptr) {
            prefetch(start, width_, lines.eta, lines.basin.bed, lines.weight, lines.crossing, outcome.qx, outcome.qy);
        }
        if (outcome.guess != nullptr) {
            prefetch(start, width_, outcome.guess, outcome.first, outcome.kept);
        }
    }

    void deliver(const Lines<Real> lines, const Outcome<Real> outcome, int row) const {
        const int start = lines.basin.grid.index(first_, row);
        if (outcome.guess != nullptr) {
            for_each_lane(0, width_, [=, this](int lane) {
                outcome.guess[start + lane] = outcome.next_guess(latest_[lane], outcome.first[start + lane]);
            });
        }
        if (outcome.kept != nullptr) {
            std::copy_n(latest_.begin(), width_, outcome.kept + start);
        }
        if (outcome.qx != nullptr) {
            for_each_lane(0, width_, [=, this, step = Real(lines.basin.clock->step)](int lane) {
                const int cell = start + lane;
                const Real mass = lines.mass(cell);
                outcome.qx[cell] = outcome.pushed(outcome.qx[cell], mass, lines.crossing[cell], step);
                outcome.qy[cell] = outcome.pushed(outcome.qy[cell], mass, latest_[lane], step);
            });
        }
    }

    alignas(64) std::array<Row<Column<Real>>, 2> columns_;
    Row<ring::Handover<Real>> open_;
    Row<ring::Node<Real>> nodes_;
    Row<ring::Node<Real>> anchors_;
    Row<ring::Handover<Real>> handovers_;
    std::array<Real, length> at_anchor_;
    std::array<Real, length> latest_;
    int first_;
    int width_;
};

} // namespace lockstep::waves::cpu
