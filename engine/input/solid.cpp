#include "engine/input/solid.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr double rounding = 1e-4; ///< of a spacing or a direction, which files hold in few digits

[[noreturn]] void refuse_to_resample(const fs::path& file, const std::string& cause) {
    throw InputError(fmt::format("{}: {}", file.string(), cause),
                     "resample it to cubic voxels along x, y and z with nearest-neighbour interpolation, as with "
                     "Resample Scalar Volume in 3D Slicer or Resample To Image in ParaView");
}

/// The spacing along the axes that have more than one voxel.
double common_spacing(const fs::path& file, const StoredImage& image) {
    const auto longest = std::max_element(image.counts.begin(), image.counts.end()) - image.counts.begin();
    const double spacing = norm(image.steps.at(longest));
    if (!std::isnormal(spacing) || !std::isfinite(norm(image.first_centre))) {
        refuse_file(file, "its spacing is zero, or that or its origin is not a number");
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (image.counts[axis] > 1 && !(std::abs(norm(image.steps[axis]) - spacing) <= rounding * spacing)) {
            refuse_to_resample(file, fmt::format("its voxels are not cubes, but {:.6g} by {:.6g} by {:.6g}",
                                                 norm(image.steps[0]), norm(image.steps[1]), norm(image.steps[2])));
        }
    }
    return spacing;
}

} // namespace

std::size_t StoredImage::size(const fs::path& file) const {
    const double voxels = double(counts[0]) * double(counts[1]) * double(counts[2]);
    if (*std::min_element(counts.begin(), counts.end()) < 1 || voxels > most_voxels) {
        refuse_file(file, fmt::format("it claims {} by {} by {} voxels, and there must be 1 to {:.0f}", counts[0],
                                      counts[1], counts[2], most_voxels));
    }
    return std::size_t(voxels);
}

Volume StoredImage::aligned(const fs::path& file) const {
    const auto voxels = std::int64_t(size(file));
    const std::int64_t components = std::ssize(values) / voxels;
    Volume volume{{1, 1, 1}, first_centre, common_spacing(file, *this), unit, frame, std::vector<float>(values.size())};
    std::array<std::int64_t, 3> strides{}; // in the file, along x, y and z
    std::int64_t first = 0;
    std::int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= counts[axis++]) {
        const Vector3<double> step = steps[axis];
        const std::array lengths{std::abs(step.x), std::abs(step.y), std::abs(step.z)};
        const int along = int(std::max_element(lengths.begin(), lengths.end()) - lengths.begin());
        if (counts[axis] == 1) {
            continue;
        }
        if (lengths[0] + lengths[1] + lengths[2] > (1 + rounding) * lengths[along] || strides[along] != 0) {
            refuse_to_resample(file, fmt::format("its axes are oblique: axis {} runs along ({:.4g}, {:.4g}, {:.4g})",
                                                 axis + 1, step.x, step.y, step.z));
        }
        volume.counts[along] = int(counts[axis]);
        strides[along] = step[along] > 0 ? stride : -stride;
        if (step[along] < 0) {
            first += (counts[axis] - 1) * stride;
            volume.first_centre[along] += double(counts[axis] - 1) * step[along];
        }
    }
    float* next = volume.values.data();
    for (int z = 0; z < volume.counts[2]; ++z) {
        for (int y = 0; y < volume.counts[1]; ++y) {
            for (int x = 0; x < volume.counts[0]; ++x) {
                const std::int64_t voxel = first + x * strides[0] + y * strides[1] + z * strides[2];
                for (std::int64_t part = 0; part < components; ++part) {
                    *next++ = values[components_lie_together ? voxel * components + part : part * voxels + voxel];
                }
            }
        }
    }
    return volume;
}

void require_components(const fs::path& file, std::int64_t found, int wanted) {
    if (found != std::max(wanted, 1)) {
        refuse_file(file, fmt::format("it has {} values for each voxel, where {} is wanted", found,
                                      wanted > 1 ? "a vector of 3" : "one"));
    }
}

Solid read_solid(const fs::path& file, const ArrayChoice& choice) {
    const std::string name = lower_case(file.filename().string());
    if (name.ends_with(".nii") || name.ends_with(".nii.gz")) {
        return read_nifti(file, choice.components).aligned(file);
    }
    if (name.ends_with(".nrrd")) {
        return read_nrrd(file, choice.components).aligned(file);
    }
    if (!name.ends_with(".vti") && !name.ends_with(".vtu") && !name.ends_with(".vtk")) {
        refuse_file(file, "its name must end in .vti, .vtu, .vtk, .nii, .nii.gz or .nrrd");
    }
    return read_vtk_solid(file, choice);
}

} // namespace lockstep
