#include "physics/waves/cpu/columns.hpp"
#include "physics/waves/cpu/explicit.hpp"
#include "physics/waves/cpu/rows.hpp"
#include "physics/waves/solver/solver.hpp"

#include <numeric>

namespace lockstep::waves {
namespace cpu {
namespace {

/// A range cut into nearly equal parts.
struct Partition {
    int total;
    int size;

    /// Into at least `parts`, none over `largest`, and all but the last a multiple of `multiple`.
    static Partition of(int total, int parts, int largest, int multiple = 1) {
        const int rounds = maths::parts_to_cover(maths::parts_to_cover(total, largest), parts);
        const int size = maths::parts_to_cover(total, rounds * parts);
        return {total, maths::parts_to_cover(size, multiple) * multiple};
    }

    [[nodiscard]] int count() const { return maths::parts_to_cover(total, size); }
    [[nodiscard]] int first(int part) const { return part * size; }
    [[nodiscard]] int end(int part) const { return maths::min(total, (part + 1) * size); }
};

/// Every operation in a step is exactly rounded, and each row has its own total. So how the grid is cut among the
/// threads changes no bit, and the cuts are free to follow the thread count.
template <class Real>
class Traversal {
public:
    Traversal(Cpu& cpu, const Grid& grid)
        : cpu_(cpu), grid_(grid), tile_columns_(Partition::of(grid.x.cells, 1, ExplicitMarch<Real>::widest_tile)),
          tile_rows_(Partition::of(grid.y.cells, cpu.threads(), 128)),
          strips_(Partition::of(grid.x.cells, cpu.threads(), ColumnSolver<Real>::widest_strip, side)),
          workers_(cpu.allocate<Worker>(cpu.threads())), row_totals_(grid.y.cells) {
        const std::size_t for_rows = std::size_t(grid.x.cells) * (grid.is_plane() ? side : 1);
        const std::size_t for_columns = std::size_t(strips_.size) * grid.y.cells;
        const int row_tasks = maths::parts_to_cover(grid.y.cells, side);
        for (int worker = 0; worker < cpu.threads(); ++worker) {
            const std::size_t cells =
                std::max(worker < row_tasks ? for_rows : 0, worker < strips_.count() ? for_columns : 0);
            workers_[worker].kept = cpu.allocate<Real>(ColumnSolver<Real>::words_kept * cells);
        }
    }

    template <bool Dispersive>
    void add_explicit_terms(const ExplicitStage<Real>& stage) {
        cpu_.for_each_task(tile_rows_.count() * tile_columns_.count(), [&](int task, int worker) {
            const auto [band, strip] = std::div(task, tile_columns_.count());
            const Tile tile{tile_columns_.first(strip), tile_columns_.end(strip), tile_rows_.first(band),
                            tile_rows_.end(band)};
            workers_[worker].march.template run<Dispersive>(stage, tile);
        });
    }

    void solve_rows(const Lines<Real>& lines, Real* solution) {
        cpu_.for_each_task(maths::parts_to_cover(grid_.y.cells, side), [&](int task, int worker) {
            const auto solve = [&]<class RowSolver>(RowSolver& solver) {
                solver.solve(lines, task * side, reinterpret_cast<typename RowSolver::Kept*>(workers_[worker].kept),
                             solution);
            };
            grid_.is_plane() ? solve(workers_[worker].rows) : solve(workers_[worker].single_row);
        });
    }

    void solve_columns(const Lines<Real>& lines, const Outcome<Real>& outcome) {
        cpu_.for_each_task(strips_.count(), [&](int strip, int worker) {
            workers_[worker].columns.solve(lines, outcome, strips_.first(strip), strips_.end(strip),
                                           workers_[worker].kept);
        });
    }

    void finish(const Finish<Real>& finish) {
        const bool averaging = finish.basin.clock->is_averaging(finish.rules);
        const Partition bands = Partition::of(grid_.y.cells, cpu_.threads(), 32);
        cpu_.for_each_task(bands.count(), [&](int band, int /*worker*/) {
            for (int row = bands.first(band); row < bands.end(band); ++row) {
                row_totals_[row] = averaging ? finish_row<true>(finish, row) : finish_row<false>(finish, row);
            }
        });
    }

    [[nodiscard]] Totals totals() const {
        return std::accumulate(row_totals_.begin(), row_totals_.end(), Totals{0, 0}, combined);
    }

    void tick(Clock* clock, const ClockRules& rules) const { clock->tick(totals(), rules); }

private:
    static constexpr int side = 64 / sizeof(Real); ///< lanes in a cache line

    struct Worker {
        ExplicitMarch<Real> march;
        RowSolver<Real, side> rows;
        RowSolver<Real, 1> single_row;
        ColumnSolver<Real> columns;
        Real* kept;
    };

    template <bool Averaging>
    static Totals finish_row(const Finish<Real> finish, int row) {
        constexpr int piece = 128;
        const int last = finish.basin.grid.x.cells - 1;
        const auto moment = finish.moment();
        const auto west = finish.site(0, row);
        std::array<double, piece> depths{};
        std::array<Real, piece> speeds{};
        const auto add = [&](int lane, const Tally<Real>& tally) {
            depths[lane] += tally.depth;
            speeds[lane] = maths::max(speeds[lane], tally.signal_speed);
        };
        for (int first = 1; first < last; first += piece) {
            for_each_lane(0, maths::min(piece, last - first), [&](int lane) {
                const int column = first + lane;
                const int cell = west.cell + column;
                add(lane,
                    finish.template finish_cell<Averaging>(
                        {column, row, cell, cell - 1, cell + 1, west.south + column, west.north + column}, moment));
            });
        }
        for (const int column : {0, last}) {
            add(0, finish.template finish_cell<Averaging>(finish.site(column, row), moment));
        }
        for (int half = piece / 2; half > 0; half /= 2) {
            for_each_lane(0, half, [&](int lane) {
                depths[lane] += depths[lane + half];
                speeds[lane] = maths::max(speeds[lane], speeds[lane + half]);
            });
        }
        return {depths[0], speeds[0]};
    }

    Cpu& cpu_;
    Grid grid_;
    Partition tile_columns_;
    Partition tile_rows_;
    Partition strips_;
    Worker* workers_;
    std::vector<Totals> row_totals_;
};

} // namespace
} // namespace cpu

template <class Real>
std::unique_ptr<Stepper<Real>> cpu_stepper(const Setup& setup, int threads) {
    constexpr int least_cells_per_thread = 3000; // with fewer, waking the threads costs more than they save
    const int useful = setup.grid.is_plane() ? setup.grid.cells() / least_cells_per_thread : 1;
    return std::make_unique<Solver<Cpu, cpu::Traversal<Real>, Real>>(Cpu(maths::clamp(useful, 1, threads)), setup);
}

template std::unique_ptr<Stepper<float>> cpu_stepper(const Setup&, int);
template std::unique_ptr<Stepper<double>> cpu_stepper(const Setup&, int);

} // namespace lockstep::waves
