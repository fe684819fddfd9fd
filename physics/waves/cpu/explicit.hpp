#pragma once

#include "engine/compute/cpu.hpp"
#include "engine/compute/lanes.hpp"
#include "physics/waves/method/stage.hpp"

namespace lockstep::waves::cpu {

/// A block of cells, without its ends.
struct Tile {
    int first_column;
    int end_column;
    int first_row;
    int end_row;
};

/// The explicit terms of a tile, a row at a time from south to north. Only the few rows that are needed next are kept,
/// so they stay in the cache, and each loop runs along x in vector lanes.
///
/// Lane 0 is the column just west of the tile. Loops over the buffers run to a whole number of vectors; what they make
/// beyond the tile is never used.
template <class Real>
class ExplicitMarch {
public:
    static constexpr int most_lanes = 512; ///< the buffers must fit the second cache; half as many are slower
    static constexpr int widest_tile = most_lanes - 2;

    template <bool Dispersive>
    void run(const ExplicitStage<Real>& stage, const Tile& tile) {
        tile_ = tile;
        lanes_ = maths::parts_to_cover(width() + 2, vector) * vector;
        const bool plane = stage.basin.grid.is_plane();
        find_wavemaker_columns(stage.sources);
        if (!plane) {
            look_ahead(stage, 0);
            run_single_row<Dispersive>(stage);
            return;
        }
        for (int row = tile.first_row - 3; row <= tile.first_row; ++row) {
            load(stage, row);
        }
        for (int row = tile.first_row - 1; row <= tile.end_row; ++row) {
            load(stage, row + 2);
            look_ahead(stage, row);
            const Window window{cells(row - 2), cells(row - 1), cells(row), cells(row + 1), cells(row + 2)};
            find_columns<Dispersive>(window, row, stage.basin.constants);
            cross_face_in_y<Dispersive>(window, row, stage.basin.constants);
            if (row > tile.first_row) {
                store<Dispersive>(stage, row - 1);
            }
            if (row >= tile.first_row && row < tile.end_row) {
                sweep_along_x<Dispersive>(window, row, stage.basin.constants);
            }
        }
    }

private:
    static constexpr int vector = 64 / sizeof(Real);
    static constexpr int margin = vector; ///< of the cell buffers, which reach two further west than lane 0
    static constexpr int length = most_lanes + 3 * vector;

    template <class Item>
    using Row = Lanes<Item, Real, length>;

    using Ahead = std::array<const Real*, 3>;

    /// The groups of `ahead_`.
    enum Group : std::uint8_t { latest_flow, bed_and_marks, start_flow, next_flow, for_lines, groups };

    struct Window {
        const Row<Cell<Real>>& far_south;
        const Row<Cell<Real>>& south;
        const Row<Cell<Real>>& centre;
        const Row<Cell<Real>>& north;
        const Row<Cell<Real>>& far_north;

        [[nodiscard]] LOCKSTEP_HOST_DEVICE Stencil<Real> along_x(int lane) const {
            const int at = lane + margin;
            return {centre[at - 2], centre[at - 1], centre[at], centre[at + 1], centre[at + 2]};
        }

        [[nodiscard]] LOCKSTEP_HOST_DEVICE Stencil<Real> along_y(int lane) const {
            const int at = lane + margin;
            return {far_south[at], south[at], centre[at], north[at], far_north[at]};
        }

        [[nodiscard]] LOCKSTEP_HOST_DEVICE Corners<Real> corners(int lane, const Constants<Real>& constants) const {
            const int at = lane + margin;
            const auto least = [at](const Row<Cell<Real>>& row) {
                return maths::min(row[at - 1].depth(), row[at].depth(), row[at + 1].depth());
            };
            return {maths::min(least(south), least(centre), least(north)),
                    bed_slope(south[at - 1].bed, south[at + 1].bed, constants),
                    bed_slope(north[at - 1].bed, north[at + 1].bed, constants)};
        }
    };

    [[nodiscard]] int width() const { return tile_.end_column - tile_.first_column; }
    Row<Cell<Real>>& cells(int row) { return cells_[(row + 5) % 5]; }
    std::array<Real, length>& marks(int row) { return marks_[(row + 5) % 5]; }
    Row<Edge<Real>>& north_edges(int row) { return north_edges_[(row + 2) % 2]; }
    Row<Column<Real>>& columns(int row) { return columns_[(row + 2) % 2]; }

    template <bool Dispersive>
    void run_single_row(const ExplicitStage<Real>& stage) {
        load(stage, 0);
        const Window window{cells(0), cells(0), cells(0), cells(0), cells(0)};
        find_columns<Dispersive>(window, 0, stage.basin.constants);
        sweep_along_x<Dispersive>(window, 0, stage.basin.constants);
        store<Dispersive>(stage, 0); // the rates in y are never written, and stay zero
    }

    /// Notes the rows of the arrays that the next load and store will use.
    void look_ahead(const ExplicitStage<Real>& stage, int row) {
        const Grid& grid = stage.basin.grid;
        const int loaded = grid.index(tile_.first_column, grid.y.image(row + 3).index);
        const int stored = grid.index(tile_.first_column, grid.y.image(row).index);
        const auto rows_of = [](const Flow<Real>& flow, int cell) {
            return Ahead{flow.eta + cell, flow.qx + cell, flow.qy + cell};
        };
        const Real* marks_now = stage.marks.after(stage.basin.clock->now.steps);
        ahead_ = {rows_of(stage.latest, loaded),
                  Ahead{stage.basin.bed + loaded, marks_now + loaded, marks_now + loaded}, rows_of(stage.start, stored),
                  rows_of(stage.next, stored),
                  Ahead{stage.weight + stored, stage.load_x + stored, stage.load_y + stored}};
    }

    /// A loop over all lanes. Each of the five long loops of a row also asks for one group of `ahead_`, a little at a
    /// time, so that the wait for memory hides behind the arithmetic.
    template <class Body>
    void for_all_lanes(Group group, const Body& body) const {
        constexpr int stint = 4 * vector;
        const auto [first_row, second_row, third_row] = ahead_[group];
        for (int first = 0; first < lanes_; first += stint) {
            prefetch(first, maths::min(stint, width() - first), first_row, second_row, third_row);
            for_each_lane(first, maths::min(first + stint, lanes_), body);
        }
    }

    void find_wavemaker_columns(const Sources<Real>& sources) {
        source_.fill(0);
        source_columns_ = 0;
        for (int column = tile_.first_column; column < tile_.end_column; ++column) {
            if (sources.reach[column] > 0) {
                source_column_[source_columns_++] = column;
            }
        }
    }

    void load(const ExplicitStage<Real>& stage, int row) {
        const Basin<Real> basin = stage.basin;
        const Grid grid = basin.grid;
        const Flow<Real> flow = stage.latest;
        const Real* from_marks = stage.marks.after(basin.clock->now.steps);
        const Image y = grid.y.image(row);
        const int shift = margin + 1 - tile_.first_column;
        const auto copy = [=, &to = cells(row), &to_marks = marks(row)](int column, Image x) {
            const int cell = grid.index(x.index, y.index);
            const Cell<Real> water = cell_of(flow.at(cell), basin.bed[cell], basin.constants.dry_depth);
            to.set(column + shift, reflected(water, x.sign, y.sign));
            to_marks[column + shift] = from_marks[cell];
        };
        const int first = tile_.first_column - 3;
        const int end = tile_.end_column + 3;
        for (int column = first; column < 0; ++column) {
            copy(column, grid.x.image(column));
        }
        for_each_lane(maths::max(first, 0), maths::min(end, grid.x.cells), [=](int column) {
            copy(column, {column, 1});
        });
        for (int column = grid.x.cells; column < end; ++column) {
            copy(column, grid.x.image(column));
        }
        for (int at = end + shift; at < lanes_ + margin + 2; ++at) { // or the spare lanes would count as rough
            cells(row).set(at, cells(row)[at - 1]);
        }
    }

    template <bool Dispersive>
    void find_columns(const Window window, int row, const Constants<Real> constants) {
        if constexpr (Dispersive) {
            for_all_lanes(for_lines, [=, &mark = marks(row), &to = columns(row)](int lane) {
                to.set(lane, column_of(window.along_x(lane), window.along_y(lane), window.corners(lane, constants),
                                       mark[lane + margin], constants));
            });
        }
    }

    /// Vector lanes cannot branch, and most water is smooth. So all lanes get the edges of fifth order, and only the
    /// vectors that hold a rough cell are done again with both schemes.
    template <bool Dispersive, class StencilAt>
    void find_edges(const StencilAt stencil_at, int row, Group group, Row<Edge<Real>>& high_edges,
                    Row<OwnTerms<Real>>& own, const Constants<Real> constants) {
        const Row<Column<Real>>& here = columns(row);
        const auto keep = [=, this, &here, &high_edges, &own](int lane, const Stencil<Real>& stencil,
                                                              const BothEdges<Edge<Real>>& edges) {
            own.set(lane, own_terms<Dispersive>(stencil, edges, here[lane], constants));
            low_edges_.set(lane, edges.low);
            high_edges.set(lane, edges.high);
        };
        for_all_lanes(group, [=, this, &here](int lane) {
            const Stencil<Real> stencil = stencil_at(lane);
            smoothness_[lane] = Dispersive ? smoothness(stencil, here[lane].weight) : 0;
            keep(lane, stencil, edges_by<std::conditional_t<Dispersive, FifthOrder, Limited>>(stencil));
        });
        for (int first = 0; Dispersive && first < lanes_; first += vector) {
            if (has_rough_lane(first)) {
                for_each_lane(first, first + vector, [=, &here](int lane) {
                    const Stencil<Real> stencil = stencil_at(lane);
                    keep(lane, stencil, reconstruct(stencil, here[lane].weight));
                });
            }
        }
    }

    [[nodiscard]] bool has_rough_lane(int first) const {
        int rough = 0;
#pragma omp simd reduction(+ : rough)
        for (int lane = first; lane < first + vector; ++lane) {
            rough += smoothness_[lane] > 0 ? 0 : 1;
        }
        return rough > 0;
    }

    /// Completes the rates in y of the row before, and opens those of this row.
    template <bool Dispersive>
    void cross_face_in_y(const Window window, int row, const Constants<Real> constants) {
        find_edges<Dispersive>([window](int lane) { return window.along_y(lane).swapped(); }, row, latest_flow,
                               north_edges(row), own_y_, constants);
        for_all_lanes(bed_and_marks, [=, this, &here = columns(row), &before = columns(row - 1),
                                      &edges = north_edges(row - 1)](int lane) {
            const auto face = exchange<Dispersive>(edges[lane], before[lane], low_edges_[lane], here[lane], constants);
            rates_y_.set(lane, with_high_face(open_rates_y_[lane], face));
            open_rates_y_.set(lane, with_low_face(own_y_[lane], face));
        });
    }

    template <bool Dispersive>
    void sweep_along_x(const Window window, int row, const Constants<Real> constants) {
        find_edges<Dispersive>([window](int lane) { return window.along_x(lane); }, row, start_flow, east_edges_,
                               own_x_, constants);
        for_all_lanes(next_flow, [=, this, &here = columns(row)](int lane) {
            east_faces_.set(lane, exchange<Dispersive>(east_edges_[lane], here[lane], low_edges_[lane + 1],
                                                       here[lane + 1], constants));
        });
    }

    template <bool Dispersive>
    void store(const ExplicitStage<Real>& stage, int row) {
        const int shift = 1 - tile_.first_column;
        for (const int column : std::span(source_column_).first(source_columns_)) {
            source_[column + shift] = stage.sources.at(column, row, stage.number);
        }
        const int first_cell = stage.basin.grid.index(tile_.first_column, row) - 1;
        const auto step = Real(stage.basin.clock->step);
        for_each_lane(1, width() + 1, [=, this, &here = columns(row)](int lane) {
            const int cell = first_cell + lane;
            const Rates<Real> x = with_high_face(with_low_face(own_x_[lane], east_faces_[lane - 1]), east_faces_[lane]);
            const Rates<Real> y = rates_y_[lane];
            stage.advance(cell, stage.origin(cell), rate_of_change(x, y, stage.basin.constants), source_[lane], step);
            if constexpr (Dispersive) {
                stage.keep_for_lines(cell, here[lane].weight, x, y);
            }
        });
    }

    alignas(64) std::array<Row<Cell<Real>>, 5> cells_;
    std::array<std::array<Real, length>, 5> marks_;
    std::array<Row<Column<Real>>, 2> columns_;
    std::array<Row<Edge<Real>>, 2> north_edges_;
    Row<OwnTerms<Real>> own_y_;
    Row<Rates<Real>> open_rates_y_;
    Row<Rates<Real>> rates_y_;
    Row<Edge<Real>> low_edges_;
    std::array<Real, length> smoothness_;
    Row<Edge<Real>> east_edges_;
    Row<OwnTerms<Real>> own_x_;
    Row<Exchange<Real>> east_faces_;
    std::array<Real, length> source_;
    std::array<int, length> source_column_;
    std::array<Ahead, groups> ahead_;
    int source_columns_;
    Tile tile_;
    int lanes_;
};

} // namespace lockstep::waves::cpu
