#include "engine/scenario/text.hpp"
#include "physics/heart/setup/selection.hpp"
#include "physics/heart/setup/workshop.hpp"

#include <fmt/core.h>

namespace lockstep::heart {
namespace {

using Kind = FibreSettings::Type;

FibreSource fibre_source(Workshop& workshop, const int* voxel_cells) {
    const FibreSettings& given = workshop.settings.fibres;
    FibreSource source{workshop.rule, nullptr, {}};
    workshop.reading.attempt("model.fibres", [&] {
        if (given.type == Kind::rule && !workshop.settings.wall) {
            throw InputError("a rule needs the key wall");
        }
        if (given.type == Kind::array) {
            const auto fibres = read_fibres(workshop, download(workshop.backend, voxel_cells, workshop.anatomy.voxels));
            source.given = workshop.temporary(array_of<Vector3<float>>(workshop.backend, fibres));
        }
        for (int axis = 0; axis < 3 && given.type == Kind::formula; ++axis) {
            workshop.require_wall_for(given.direction[axis]);
            source.formulas[axis] = workshop.program_of(given.direction[axis]);
        }
    });
    return source;
}

const bytecode::Program* scale_formulas(Workshop& workshop) {
    std::vector<bytecode::Program> programs(1);
    for (const auto& tissue : workshop.settings.tissues) {
        workshop.reading.attempt("model.tissues." + tissue.name + ".apd_scale",
                                 [&] { workshop.require_wall_for(tissue.value.apd_scale); });
        programs.push_back(workshop.program_of(tissue.value.apd_scale));
    }
    return workshop.temporary(array_of<bytecode::Program>(workshop.backend, programs));
}

void take_findings(Workshop& workshop, const std::vector<TissueFindings>& findings) {
    int zero_fibres = 0;
    for (std::size_t tissue = 1; tissue < findings.size(); ++tissue) {
        const TissueFindings& found = findings[tissue];
        Extremes& apd = workshop.ranges[tissue].apd;
        if (found.greatest_scale != 0) {
            apd = {apd.least / std::bit_cast<double>(found.greatest_inverse_scale),
                   apd.greatest * std::bit_cast<double>(found.greatest_scale)};
        }
        const std::string path = "model.tissues." + workshop.settings.tissues[tissue - 1].name + ".apd_scale";
        if (found.bad_scale.cell != 0) {
            workshop.reading.error(
                path, "it must be above 0, but is not at " + workshop.place_text(int(found.bad_scale.cell)),
                "x, y, z and endo_distance are in metres");
        } else if (apd.greatest > 10) {
            workshop.reading.error(path, "it makes an APD of " + readable(apd.greatest, units::time) +
                                             ", and 10 s is the most");
        }
        if (found.bad_fibre.cell != 0 && workshop.reading.is_sound("model.fibres")) {
            workshop.reading.error("model.fibres",
                                   "the fibre is not a number at " + workshop.place_text(int(found.bad_fibre.cell)));
        }
        zero_fibres += found.zero_fibres;
    }
    const std::string text =
        fmt::format("{} of {} voxels have a zero fibre, so cross_speed holds there in every direction", zero_fibres,
                    workshop.anatomy.voxels);
    // A rule has a few at the apex.
    if (zero_fibres > (workshop.settings.fibres.type == Kind::rule ? workshop.anatomy.voxels / 100 : 0)) {
        workshop.reading.warn("model.fibres", text);
    } else if (zero_fibres > 0) {
        workshop.setup.facts.push_back({"fibres", text});
    }
}

} // namespace

void add_index(Workshop& workshop) {
    Selection selection(workshop.backend, Conducts{workshop.body}, workshop.body.grid.cells());
    workshop.anatomy.index = selection.stored_words;
    workshop.anatomy.voxels = selection.count;
    workshop.setup.index = std::move(selection.words);
    if (selection.count == 0) {
        return workshop.reading.error("model.geometry", "no voxel conducts",
                                      "give it a tissue that has a speed; of a file, check the unit");
    }
    const std::vector<int> counts = count_tissues(workshop);
    Names parts;
    for (const auto& tissue : workshop.settings.tissues) {
        parts.push_back(fmt::format("{} {}", tissue.name, counts[parts.size() + 1]));
    }
    workshop.setup.facts.push_back({"tissues", joined(parts, ", ")});
    require_memory(workshop, bytes_needed(workshop.settings, 0, selection.count));
}

void add_voxels(Workshop& workshop, const std::vector<std::uint16_t>& covers) {
    Stepper& backend = workshop.backend;
    Anatomy& anatomy = workshop.anatomy;
    const int voxels = anatomy.voxels;
    const int* voxel_cells =
        workshop.temporary(list_of_selected(backend, anatomy.index, workshop.setup.index.size(), voxels));
    const FibreSource fibres = fibre_source(workshop, voxel_cells);
    const bytecode::Program* scales = scale_formulas(workshop);
    if (!workshop.reading.is_sound("model.fibres") || !workshop.reading.is_sound("model.tissues")) {
        return;
    }
    for (Tissue& tissue : workshop.tissues) {
        tissue.crossing_time *= anatomy.grid.spacing;
    }
    anatomy.tissues = array_of<Tissue>(backend, workshop.tissues);
    const bool has_frames = workshop.setup.run.frame_every.has_value();
    const Temporary<TissueFindings> findings(backend, workshop.tissues.size());
    const Temporary<float> transmural(backend, has_frames ? voxels : 0);
    const Temporary<std::uint16_t> stored_covers(backend, covers);
    const DressVoxels dress{.body = workshop.body,
                            .fibres = fibres,
                            .voxel_cells = voxel_cells,
                            .scale_formulas = scales,
                            .tissues = anatomy.tissues,
                            .covers = covers.empty() ? nullptr : stored_covers.get(),
                            .cells = backend.allocate<Cells>(voxels),
                            .links = backend.allocate<Links>(voxels),
                            .apd_scales = backend.allocate<float>(voxels),
                            .transmural = has_frames ? transmural.get() : nullptr,
                            .findings = findings.get()};
    backend.run(dress, voxels);
    anatomy.cells = dress.cells;
    anatomy.links = workshop.links = dress.links;
    anatomy.apd_scales = dress.apd_scales;
    take_findings(workshop, findings.values());
    std::tie(anatomy.pacemakers, anatomy.pacemaker_count) =
        voxels_that(Paces{anatomy.cells, anatomy.tissues}, backend, voxels);
    if (has_frames) {
        workshop.setup.transmural = transmural.values();
        workshop.setup.cell_tissues = download(backend, workshop.body.tissues, anatomy.grid.cells());
    }
}

} // namespace lockstep::heart
