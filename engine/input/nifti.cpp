#include "engine/input/binary_file.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/solid.hpp"

#include <fmt/core.h>
#include <map>

/// NIfTI-1, as nifti1.h defines it.
namespace lockstep {
namespace {

using Kind = SampleType::Kind;

constexpr int header_bytes = 348;

/// The places of the header's fields.
namespace at {
enum : int {
    dim = 40,
    datatype = 70,
    pixdim = 76,
    vox_offset = 108,
    scl_slope = 112,
    xyzt_units = 123,
    qform_code = 252,
    sform_code = 254,
    quatern = 256,
    qoffset = 268,
    srow = 280,
    magic = 344
};
} // namespace at

struct Header {
    std::string bytes;
    bool is_big_endian = false;

    [[nodiscard]] int integer(int place, int index = 0) const {
        return int(SampleType{Kind::signed_integer, 2, is_big_endian}.decode(&bytes[place + 2 * index]));
    }

    /// The shortest decimal with these bits, which is what was meant: 0.3, not 0.30000001.
    [[nodiscard]] double real(int place, int index = 0) const {
        const auto value = float(SampleType{Kind::real, 4, is_big_endian}.decode(&bytes[place + 4 * index]));
        return parse_data_number(fmt::format("{}", value)).value_or(value);
    }

    [[nodiscard]] Vector3<double> vector(int place, int first = 0, int stride = 1) const {
        return {real(place, first), real(place, first + stride), real(place, first + 2 * stride)};
    }
};

Header read_header(const std::filesystem::path& file, BinaryFile& data) {
    Header header{data.bytes(header_bytes)};
    header.is_big_endian = header.bytes[0] == 0;
    const double size = SampleType{Kind::signed_integer, 4, header.is_big_endian}.decode(header.bytes.data());
    if (size != header_bytes || header.bytes.compare(at::magic, 3, "n+1") != 0 || header.integer(at::dim) < 1 ||
        header.integer(at::dim) > 7) {
        refuse_file(file, size == 540 ? "it is NIfTI-2; save it as NIfTI-1" : "it is not NIfTI-1 in a single file");
    }
    return header;
}

SampleType sample_type(const std::filesystem::path& file, const Header& header) {
    const std::map<int, SampleType> types{{2, {Kind::unsigned_integer, 1}},
                                          {4, {Kind::signed_integer, 2}},
                                          {8, {Kind::signed_integer, 4}},
                                          {16, {Kind::real, 4}},
                                          {64, {Kind::real, 8}},
                                          {256, {Kind::signed_integer, 1}},
                                          {512, {Kind::unsigned_integer, 2}},
                                          {768, {Kind::unsigned_integer, 4}},
                                          {1024, {Kind::signed_integer, 8}},
                                          {1280, {Kind::unsigned_integer, 8}}};
    const auto type = types.find(header.integer(at::datatype));
    if (type == types.end()) {
        refuse_file(file, fmt::format("its datatype, {}, is no integer or real number", header.integer(at::datatype)));
    }
    return {type->second.kind, type->second.bytes, header.is_big_endian};
}

/// By the sform, else by the qform, and else by the spacings alone.
void place_voxels(const Header& header, StoredImage& image) {
    if (header.integer(at::sform_code) > 0) {
        image.steps = {header.vector(at::srow, 0, 4), header.vector(at::srow, 1, 4), header.vector(at::srow, 2, 4)};
        image.first_centre = header.vector(at::srow, 3, 4);
        return;
    }
    for (int axis = 0; axis < 3; ++axis) {
        image.steps[axis][axis] = header.real(at::pixdim, 1 + axis);
    }
    if (header.integer(at::qform_code) > 0) {
        image.steps[2].z *= header.real(at::pixdim) < 0 ? -1 : 1;
        Vector3<double> turn = header.vector(at::quatern);
        const bool is_half_turn = 1 - dot(turn, turn) < 1e-6;
        const double scalar = is_half_turn ? 0 : std::sqrt(1 - dot(turn, turn));
        turn = is_half_turn ? direction_of(turn) : turn;
        for (Vector3<double>& step : image.steps) {
            step = step + 2.0 * cross(turn, cross(turn, step) + scalar * step);
        }
        image.first_centre = header.vector(at::qoffset);
    }
}

} // namespace

StoredImage read_nifti(const std::filesystem::path& file, int components) {
    BinaryFile data(file, 0, true); // zlib passes on what is not packed
    const Header header = read_header(file, data);
    StoredImage image;
    std::int64_t values_per_voxel = 1;
    for (int axis = 0; axis < header.integer(at::dim); ++axis) {
        (axis < 3 ? image.counts[axis] : values_per_voxel) *= header.integer(at::dim, 1 + axis);
    }
    require_components(file, values_per_voxel, components);
    image.components_lie_together = false;
    place_voxels(header, image);
    image.frame = header.integer(at::sform_code) > 0 || header.integer(at::qform_code) > 0 ? "RAS" : "";
    const int unit = header.bytes[at::xyzt_units] & 7;
    image.unit = unit == 1 ? "m" : unit == 2 ? "mm" : unit == 3 ? "um" : "";

    const double offset = std::max(header.real(at::vox_offset), header_bytes + 4.0);
    if (!(offset < 1e8)) {
        refuse_file(file, fmt::format("its vox_offset is {}", offset));
    }
    data.bytes(std::size_t(offset) - header_bytes);
    image.values = data.samples(image.size(file) * values_per_voxel, sample_type(file, header));
    data.read_to_end();
    if (const double slope = header.real(at::scl_slope); std::isnormal(slope)) {
        const double intercept = std::isfinite(header.real(at::scl_slope, 1)) ? header.real(at::scl_slope, 1) : 0;
        for (float& value : image.values) {
            value = float(slope * value + intercept);
        }
    }
    return image;
}

} // namespace lockstep
