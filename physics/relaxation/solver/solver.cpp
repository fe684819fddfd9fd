#include "physics/relaxation/solver/solver.hpp"

#include <cstring>

namespace lockstep::relaxation {
namespace {

template <class T>
std::vector<T> picked(const Cpu& cpu, const std::vector<T>& values, const std::vector<int>& numbers) {
    std::vector<T> chosen(numbers.size());
    cpu.for_each_job(std::ssize(numbers), [&](std::int64_t index) { chosen[index] = values[numbers[index]]; });
    return chosen;
}

std::vector<double> picked(const Cpu& cpu, const GradientColumns& gradients, const std::vector<int>& numbers) {
    std::vector<double> chosen(4 * numbers.size());
    cpu.for_each_job(std::ssize(numbers), [&](std::int64_t index) {
        GradientColumns::set(chosen.data(), numbers.size(), index, gradients[numbers[index]]);
    });
    return chosen;
}

bool is_same(const Loading& a, const Loading& b) {
    return a.pressure == b.pressure && a.prestress.warp == b.prestress.warp && a.prestress.weft == b.prestress.weft &&
           a.prestress.shear == b.prestress.shear;
}

/// Some floats of each node, in the order of the structure.
template <class Item, class Part>
void node_state(Archive& archive, const std::string& name, const AnyBackend& backend, Item* array,
                const Structure& structure, const Tiles& tiles, const Part& part_of) {
    std::vector<Item> items = download(backend, array, tiles.numbers.size());
    constexpr std::size_t bytes = sizeof(part_of(items[0]));
    std::vector<float> values(items.size() * bytes / sizeof(float));
    const auto for_each_node = [&](const auto& copy) {
        for (std::size_t index = 0; index < items.size(); ++index) {
            copy(static_cast<void*>(&part_of(items[tiles.places[structure.used_nodes[index]]])),
                 &values[index * bytes / sizeof(float)]);
        }
    };
    for_each_node([](const void* part, float* stored) { std::memcpy(stored, part, bytes); });
    archive.array(name, values, values.size());
    if (archive.is_restoring()) {
        for_each_node([](void* part, const float* stored) { std::memcpy(part, stored, bytes); });
        backend.upload(array, std::span<const Item>(items));
    }
}

} // namespace

template <class Pointer, class T>
void Solver::put(Pointer& array, const std::vector<T>& values) {
    if (array != nullptr && lengths_[array] != values.size()) {
        stepper_->release(std::exchange(array, nullptr));
    }
    if (array == nullptr && !values.empty()) {
        array = stepper_->allocate<T>(values.size());
        lengths_[array] = values.size();
    }
    stepper_->upload(const_cast<T*>(array), std::span(values));
}

template <class Nodes>
void Solver::put_elements(Tiled<Nodes>& tiled, const std::vector<Nodes>& elements, const TiledElements& lists) {
    std::vector<Nodes> copies = picked(host_, elements, lists.numbers);
    host_.for_each_job(std::ssize(copies),
                       [&](std::int64_t copy) { copies[copy].nodes = tiles_.placed(copies[copy].nodes); });
    put(tiled.nodes, copies);
    put(tiled.starts, lists.starts);
    put(tiled.term_starts, lists.term_starts);
    put(tiled.terms, lists.terms);
}

Solver::Solver(const Structure& structure, const Execution& execution)
    : structure_(structure), host_(Cpu::for_pass(structure.used_nodes.size(), execution.threads)),
      stepper_(stepper_for(execution, cpu_stepper, LOCKSTEP_IF_CUDA(cuda_stepper))) {
    const auto nodes = int(structure.used_nodes.size());
    net_.node_count = nodes;
    net_.tile_nodes = stepper_->tile_nodes(nodes);
    net_.tile_count = maths::parts_to_cover(nodes, net_.tile_nodes);
    tiles_ = tiles_of(structure, net_.tile_nodes, stepper_->gathers());
    put_elements(net_.ends, structure.lines, tiles_.lines);
    put_elements(net_.corners, structure.triangles, tiles_.triangles);
    put_chambers();

    const int sums = room_for_sums(maths::parts_to_cover(nodes, strands));
    net_.positions.second = stepper_->allocate<Vector>(nodes);
    net_.velocities.second = stepper_->allocate<RoughVector>(nodes);
    net_.powers = {stepper_->allocate<double>(sums), stepper_->allocate<double>(sums)};
    net_.totals = {stepper_->allocate<Totals>(sums), stepper_->allocate<Totals>(sums)};
    net_.samples = stepper_->allocate<ResidualSample>(longest_batch);
    net_.tolerance = structure.settings.tolerance;
    net_.rounding = 1e-15 * structure.box.longest_side();
}

/// A chamber has about as many patches as a patch has faces, so that both sums are short.
void Solver::put_chambers() {
    const auto is_ever_sealed = [&](std::size_t chamber) {
        return std::any_of(structure_.stages.begin(), structure_.stages.end(),
                           [&](const Stage& stage) { return !stage.pressures[chamber]; });
    };
    std::vector<Patch> patches;
    std::vector<std::array<int, 3>> faces;
    sealed_.emplace_back();
    for (const Chamber& chamber : structure_.chambers) {
        const int count = is_ever_sealed(sealed_.size() - 1) ? int(chamber.triangles.size()) : 0;
        const int size = strands * std::max(1, int(std::sqrt(count)) / (2 * strands));
        sealed_.push_back({0, int(patches.size()), maths::parts_to_cover(count, size)});
        for (int index = 0; index < count; ++index) {
            if (index % size == 0) {
                patches.push_back({tiles_.places[chamber.origin], int(faces.size()), std::min(size, count - index)});
            }
            faces.push_back(tiles_.placed(structure_.triangles[chamber.triangles[index]].nodes));
        }
    }
    patch_count_ = int(patches.size());
    net_.chambers.count = int(sealed_.size());
    put(net_.chambers.patches, patches);
    put(net_.chambers.faces, faces);
    put(net_.chambers.enclosures, std::vector<Enclosure>(patches.size()));
}

void Solver::put_air(const std::vector<ChamberState>& chambers) {
    std::vector<Air> air(1);
    net_.chambers.patch_count = 0;
    for (const ChamberState& chamber : chambers) {
        sealed_[air.size()].gas = chamber.gas;
        air.push_back({chamber.pressure});
        net_.chambers.patch_count = chamber.gas > 0 ? patch_count_ : net_.chambers.patch_count;
    }
    put(net_.chambers.air, air);
    put(net_.chambers.sealed, sealed_);
}

/// Where each membrane is loaded evenly, an iteration has a quarter less to read.
void Solver::put_loadings(const std::vector<Loading>& loadings) {
    std::vector<int> firsts;
    net_.is_evenly_loaded = true;
    for (const Membrane& membrane : structure_.membranes) {
        firsts.push_back(membrane.first);
        net_.is_evenly_loaded =
            net_.is_evenly_loaded &&
            std::all_of(loadings.begin() + membrane.first, loadings.begin() + membrane.end,
                        [&](const Loading& loading) { return is_same(loading, loadings[membrane.first]); });
    }
    put(net_.loadings, picked(host_, loadings, net_.is_evenly_loaded ? firsts : tiles_.triangles.numbers));
}

void Solver::start(const LoadCase& load_case, const State& state) {
    constexpr double share_of_edge = 0.05; // so that no element turns over in one iteration
    const std::vector<double> edges = shortest_edges(structure_, state.reference.positions);
    std::vector<Inertia> inertia;
    inertia.reserve(tiles_.numbers.size());
    for (const int node : tiles_.numbers) {
        inertia.push_back({{}, float(share_of_edge * edges[node]), structure_.held[node]});
    }
    put(net_.inertia, inertia);
    put(net_.positions.first, picked(host_, state.positions, tiles_.numbers));
    put(net_.velocities.first, std::vector<RoughVector>(tiles_.numbers.size()));
    put(net_.dead_loads,
        load_case.dead_loads.empty() ? load_case.dead_loads : picked(host_, load_case.dead_loads, tiles_.numbers));
    put(net_.lines, picked(host_, load_case.lines, tiles_.lines.numbers));
    put(net_.gradients.values, picked(host_, load_case.gradients(), tiles_.triangles.numbers));
    net_.gradients.count = std::ssize(tiles_.triangles.numbers);
    put(net_.fabrics, load_case.fabrics);
    put_loadings(load_case.loadings);
    put_air(load_case.chambers);
    motion_ = {};
}

std::vector<ResidualSample> Solver::run(std::int64_t iterations) {
    motion_.samples = 0;
    motion_ = stepper_->run(net_, motion_, motion_.iterations + std::min(iterations, longest_batch));
    return download(*stepper_, net_.samples, motion_.samples);
}

void Solver::read_positions(std::vector<Vector>& positions) const {
    const HostView<Vector> tiled = stepper_->view(net_.positions[motion_.copy], tiles_.numbers.size());
    for (std::size_t place = 0; place < tiles_.numbers.size(); ++place) {
        positions[tiles_.numbers[place]] = tiled[std::ptrdiff_t(place)];
    }
}

void Solver::state(Archive& archive) {
    archive.number("motion/iterations", motion_.iterations);
    archive.number("motion/age", motion_.age);
    node_state(archive, "motion/velocities", *stepper_, net_.velocities[motion_.copy], structure_, tiles_,
               [](RoughVector& velocity) -> RoughVector& { return velocity; });
    node_state(archive, "motion/inverse_masses", *stepper_, net_.inertia, structure_, tiles_,
               [](Inertia& inertia) -> Symmetric& { return inertia.inverse_mass; });
}

} // namespace lockstep::relaxation
