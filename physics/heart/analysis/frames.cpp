#include "engine/compute/cpu.hpp"
#include "physics/heart/analysis/history.hpp"

namespace lockstep::heart {
namespace {

/// `value(cell)` gives the components of a cell, as an array.
template <class Value>
auto image_of_cells(const Setup& setup, const Value& value) {
    using Components = decltype(value(0));
    const Grid& grid = setup.anatomy.grid;
    std::vector<typename Components::value_type> image(std::size_t(grid.inner_cells()) * std::tuple_size_v<Components>);
    Cpu(setup.run.threads).for_each_job(grid.counts.y * grid.counts.z, [&](std::int64_t row) {
        const int first = grid.cell_at(place_in(grid.counts, int(row) * grid.counts.x));
        auto next = image.begin() + row * grid.counts.x * std::tuple_size_v<Components>;
        for (int cell = first; cell < first + grid.counts.x; ++cell) {
            for (const auto component : value(cell)) {
                *next++ = component;
            }
        }
    });
    return image;
}

/// The same for `value(voxel)`, with NaN elsewhere.
template <class Value>
auto image_of_voxels(const Setup& setup, const Value& value) {
    decltype(value(0)) missing;
    missing.fill(NAN);
    return image_of_cells(
        setup, [&](int cell) { return setup.index[cell / 32].has(cell) ? value(setup.voxel_of(cell)) : missing; });
}

void add_maps(const Setup& setup, const Heart& heart, const Stepper& stepper, std::vector<Field>& fields) {
    const HostView<Timing> timings = stepper.view(heart.timings, heart.voxels);
    const HostView<Past> pasts = stepper.view(heart.pasts, heart.voxels);
    const HostView<Cells> cells = stepper.view(heart.cells, heart.voxels);
    const auto add_time = [&](const char* name, unsigned firings_needed, const auto& time) {
        fields.push_back({name, image_of_voxels(setup, [&](int voxel) {
                              const Past& past = pasts[voxel];
                              return std::array{past.count >= firings_needed ? time(timings[voxel].fired, past)
                                                                             : maths::not_a_number};
                          })});
    };
    add_time("activation_time", 1, [](double, const Past& past) { return past.first_fired; });
    add_time("last_activation_time", 1, [](double fired, const Past&) { return fired; });
    add_time("repolarisation_time", 1, [](double fired, const Past& past) { return fired + past.apd; });
    add_time("apd", 1, [](double, const Past& past) { return past.apd; });
    add_time("di", 1, [](double fired, const Past& past) {
        return std::min(fired - past.fired_before - past.apd_before, longest_di);
    });
    add_time("cycle_length", 2, [](double fired, const Past& past) { return fired - past.fired_before; });
    fields.push_back(
        {"count", image_of_voxels(setup, [&](int voxel) { return std::array{float(pasts[voxel].count)}; })});
    fields.push_back({"fibre", image_of_voxels(setup, [&](int voxel) {
                          return std::array{cells[voxel].fibre.x, cells[voxel].fibre.y, cells[voxel].fibre.z};
                      })});
    fields.push_back(
        {"transmural", image_of_voxels(setup, [&](int voxel) { return std::array{setup.transmural[voxel]}; })});
}

} // namespace

Frame frame_of(const Setup& setup, const Heart& heart, Stepper& stepper, double now, bool is_end) {
    const Grid& grid = heart.grid;
    Frame frame{now, {}, {}};
    for (int axis = 0; axis < 3; ++axis) {
        frame.axes.push_back({std::string(1, "xyz"[axis]), grid.centre_of({})[axis], grid.spacing, grid.counts[axis]});
    }
    for (const std::string& name : setup.run.fields) {
        const Temporary<float> shown(stepper, heart.voxels);
        stepper.run(ShowVoxels{heart, now, name == "state", shown.get()}, heart.voxels);
        const HostView<float> values = stepper.view(shown.get(), heart.voxels);
        frame.fields.push_back({name, image_of_voxels(setup, [&](int voxel) { return std::array{values[voxel]}; })});
    }
    frame.fields.push_back({"tissue", image_of_cells(setup, [&](int cell) {
                                return std::array{setup.cell_tissues[cell] == 0 ? NAN
                                                                                : float(setup.cell_tissues[cell])};
                            })});
    if (is_end) {
        add_maps(setup, heart, stepper, frame.fields);
    }
    return frame;
}

} // namespace lockstep::heart
