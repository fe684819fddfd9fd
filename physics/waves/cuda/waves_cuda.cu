#include "engine/compute/cuda.cuh"
#include "physics/waves/cuda/columns.cuh"
#include "physics/waves/cuda/explicit.cuh"
#include "physics/waves/cuda/finish.cuh"
#include "physics/waves/cuda/rows.cuh"
#include "physics/waves/solver/solver.hpp"

#include <numeric>

namespace lockstep::waves {
namespace cuda {
namespace {

using maths::parts_to_cover;

/// The shapes of the launches.
template <class Real>
class Traversal {
public:
    Traversal(Cuda& gpu, const Grid& grid)
        : gpu_(gpu), grid_(grid), rows_per_finish_(maths::clamp(grid.cells() >> 19, 1, 16)),
          finish_blocks_(parts_to_cover(grid.x.cells, finish_threads) * parts_to_cover(grid.y.cells, rows_per_finish_)),
          block_totals_(gpu.allocate<Totals>(finish_blocks_)) {
        const int in_row = parts_to_cover(grid.x.cells, stretch_length);
        const int in_column = parts_to_cover(grid.y.cells, stretch_length);
        const int plane = maths::max(in_row * grid.y.cells, grid.is_plane() ? in_column * grid.x.cells : 0);
        Real* condensed = gpu.allocate<Real>(std::size_t(ring::Stretches<Real>::words) * plane);
        first_row_ = {condensed, plane, 1, in_row};
        first_column_ = {condensed, plane, grid.x.cells, in_column};

        segment_stretches_ = maths::min(in_row, most_row_threads);
        while (Segment<Real>::shared_bytes(segment_stretches_) > gpu.shared_memory_per_block()) {
            segment_stretches_ /= 2;
        }
    }

    template <bool Dispersive>
    void add_explicit_terms(const ExplicitStage<Real>& stage) const {
        const int blocks_across = parts_to_cover(grid_.x.cells, strip_width * march_threads / warp_size);
        const int rows = rows_per_march(blocks_across);
        gpu_.launch(explicit_kernel<Dispersive, Real>,
                    {unsigned(blocks_across * parts_to_cover(grid_.y.cells, rows)), march_threads}, stage,
                    blocks_across, rows);
    }

    void solve_rows(const Lines<Real>& lines, Real* solution) const {
        const int segments = parts_to_cover(first_row_.count, segment_stretches_);
        const unsigned threads = segment_stretches_ > most_row_threads / 2 ? most_row_threads : most_row_threads / 2;
        const LaunchShape shape{unsigned(segments * grid_.y.cells), threads,
                                Segment<Real>::shared_bytes(segment_stretches_)};
        if (segments == 1) {
            gpu_.launch(rows_kernel<Pass::whole, Real>, shape, lines, solution, segment_stretches_, first_row_);
            return;
        }
        gpu_.launch(rows_kernel<Pass::condense, Real>, shape, lines, solution, segment_stretches_, first_row_);
        gpu_.launch(anchors_kernel<Real>, {unsigned(grid_.y.cells), {1, 256}}, lines.basin.clock, first_row_,
                    grid_.y.cells, first_row_.count);
        gpu_.launch(rows_kernel<Pass::expand, Real>, shape, lines, solution, segment_stretches_, first_row_);
    }

    void solve_columns(const Lines<Real>& lines, const Outcome<Real>& outcome) const {
        constexpr int rings_per_block = 16;
        const LaunchShape shape{unsigned(parts_to_cover(grid_.x.cells, column_threads) * first_column_.count),
                                column_threads};
        const LaunchShape teams{unsigned(parts_to_cover(grid_.x.cells, rings_per_block)),
                                {rings_per_block, unsigned(maths::clamp(first_column_.count / 2, 2, 64))}};
        gpu_.launch(condense_columns_kernel<Real>, shape, lines, first_column_);
        gpu_.launch(anchors_kernel<Real>, teams, lines.basin.clock, first_column_, grid_.x.cells, 1);
        gpu_.launch(expand_columns_kernel<Real>, shape, lines, first_column_, outcome);
    }

    void finish(const Finish<Real>& finish) const {
        gpu_.launch(finish_kernel<Real>, {unsigned(finish_blocks_), finish_threads}, finish, rows_per_finish_,
                    block_totals_);
    }

    [[nodiscard]] Totals totals() const {
        const auto of_blocks = download(gpu_, block_totals_, finish_blocks_);
        return std::accumulate(of_blocks.begin(), of_blocks.end(), Totals{0, 0}, combined);
    }

    void tick(Clock* clock, const ClockRules& rules) const {
        gpu_.launch(tick_kernel, {1, tick_threads}, clock, rules, block_totals_, finish_blocks_);
    }

private:
    /// A march spends two rows on getting started, so it is as long as it can be while the GPU still has blocks enough.
    [[nodiscard]] int rows_per_march(int blocks_across) const {
        const int wanted_blocks = 8 * gpu_.multiprocessors();
        return int(maths::clamp<std::int64_t>(std::int64_t(grid_.y.cells) * blocks_across / wanted_blocks, 2, 48));
    }

    Cuda& gpu_;
    Grid grid_;
    int rows_per_finish_;
    int finish_blocks_;
    Totals* block_totals_;
    ring::Stretches<Real> first_row_{};
    ring::Stretches<Real> first_column_{};
    int segment_stretches_ = 0;
};

} // namespace
} // namespace cuda

template <class Real>
std::unique_ptr<Stepper<Real>> cuda_stepper(const Setup& setup) {
    return std::make_unique<Solver<Cuda, cuda::Traversal<Real>, Real>>(Cuda(), setup);
}

template std::unique_ptr<Stepper<float>> cuda_stepper(const Setup&);
template std::unique_ptr<Stepper<double>> cuda_stepper(const Setup&);

} // namespace lockstep::waves
