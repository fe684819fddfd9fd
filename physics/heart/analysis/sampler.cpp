#include "physics/heart/analysis/sampler.hpp"

#include "engine/compute/reals.hpp"

namespace lockstep::heart {
namespace {

constexpr int samples_at_once = 32;

EcgSums sums_for(const Heart& heart, Stepper& stepper) {
    EcgSums sums;
    sums.patches = maths::parts_to_cover(heart.surface_count, patch_voxels);
    sums.folds = maths::parts_to_cover(sums.patches, patches_folded);
    sums.groups = maths::parts_to_cover(heart.electrodes, electrode_group);
    sums.of_patches = stepper.allocate<double>(sums.patches * sums.row_length(samples_at_once));
    sums.folded = stepper.allocate<double>(sums.folds * sums.row_length(samples_at_once));
    return sums;
}

} // namespace

Sampler::Sampler(const Setup& setup, const Heart& heart, Stepper& stepper)
    : heart_(heart), stepper_(stepper), precision_(setup.run.precision), leads_(leads_of(setup.settings.electrodes)),
      sums_(sums_for(heart, stepper)),
      rows_(stepper.allocate<double>(most_windows * setup.samples_per_window() * sample_length(heart))) {}

void Sampler::sample_until(double time) {
    const auto end = std::int64_t(std::floor(time * (1 + Span::rounding) / heart_.sample_interval)) + 1;
    while (next_ < end) {
        const SampleRange samples{next_, int(std::min<std::int64_t>(end - next_, samples_at_once))};
        if (heart_.electrodes > 0) {
            with_real(precision_, [&]<class Real>(Real) {
                stepper_.run(SumPatches<Real>{heart_, sums_, samples},
                             std::int64_t(sums_.patches) * sums_.groups * samples.count);
            });
            stepper_.run(FoldPatches{sums_, samples}, sums_.folds * sums_.row_length(samples.count));
        }
        stepper_.run(TakeSamples{heart_, sums_, samples, rows_ + (next_ - collected_) * sample_length(heart_)},
                     samples.count * sample_length(heart_));
        next_ += samples.count;
    }
}

std::vector<double> Sampler::collect() {
    const int length = sample_length(heart_);
    const HostView<double> taken = stepper_.view(rows_, (next_ - collected_) * length);
    std::vector<double> rows;
    for (const double* sample = taken.get(); collected_ < next_; ++collected_, sample += length) {
        rows.push_back(double(collected_) * heart_.sample_interval);
        for (const Lead& lead : leads_) {
            double& potential = rows.emplace_back();
            for (const auto& [electrode, weight] : lead.weights) {
                potential += weight * sample[electrode];
            }
        }
        depolarised_ += std::int64_t(sample[length - 1]);
        rows.push_back(double(depolarised_) / heart_.voxels);
        rows.insert(rows.end(), sample + heart_.electrodes, sample + length - 1);
    }
    return rows;
}

void Sampler::state(Archive& archive) {
    archive.number("samples/next", next_);
    archive.number("samples/depolarised", depolarised_);
    collected_ = next_;
}

} // namespace lockstep::heart
