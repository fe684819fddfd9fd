#include "output/run_folder.hpp"

#include "output/checkpoint.hpp"
#include "output/exports.hpp"
#include "output/slices.hpp"
#include "output/summary_file.hpp"
#include "output/vtk_frames.hpp"

#include <fmt/core.h>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_waiting = 1 << 22; ///< values of one series group, or spikes of one list

constexpr const char* how_to_go_on = "replace it with --force, choose another with -o, or go on with lockstep resume";

void append(std::vector<Slice>& slices, std::vector<Slice> more) {
    std::move(more.begin(), more.end(), std::back_inserter(slices));
}

} // namespace

void RunFolder::require_usable(const Layout& layout, Mode mode) {
    if (fs::exists(layout.folder) && !fs::is_directory(layout.folder)) {
        throw InputError(layout.folder.string() + ": this is a file, not a folder");
    }
    if (mode != Mode::resume && SweepLayout{layout.folder}.exists()) {
        throw InputError(layout.folder.string() + ": the folder already holds a sweep", how_to_go_on);
    }
    auto files = layout.own_files();
    std::erase_if(files, [&](const fs::path& file) {
        return file.extension() == partial_suffix || file == layout.next_scenario();
    });
    if (files.empty() || mode == Mode::resume) {
        return;
    }
    try {
        read_summary(layout.summary());
    } catch (const InputError&) {
        throw InputError(fmt::format("{}: a run would overwrite this file, and the folder is not that of a run",
                                     files.back().string()),
                         "choose another folder with -o, or move the file");
    }
    if (mode == Mode::create) {
        throw InputError(layout.folder.string() + ": the folder already holds a run", how_to_go_on);
    }
}

RunFolder::RunFolder(const Layout& layout, Mode mode, Description description)
    : layout_(layout), mode_(mode), description_(std::move(description)), declared_curves_(description_.outputs.curves),
      declared_tables_(description_.outputs.tables),
      frame_file_(description_.outputs.fields_on_points || !description_.outputs.parts.empty() ? Layout::point_frame
                  : description_.outputs.fields_on_mesh                                        ? Layout::mesh_frame
                                                                                               : Layout::image_frame),
      lock_(made(layout.folder)), sample_counts_(description_.outputs.series.size()),
      spike_counts_(description_.outputs.spike_lists.size()), waiting_rows_(description_.outputs.series.size()),
      waiting_spikes_(spike_counts_.size()) {
    require_usable(layout, mode);
    const std::vector<fs::path> listed = layout.exports();
    for (const std::string& name : exports_of(description_.outputs)) {
        const fs::path file = layout.folder / name;
        if (fs::exists(file) && std::find(listed.begin(), listed.end(), file) == listed.end()) {
            throw InputError(file.string() + ": the run would overwrite this file, which no run wrote",
                             "choose another folder with -o, or move the file");
        }
    }
}

void RunFolder::list_exports() const {
    std::string list;
    for (const std::string& name : exports_of(description_.outputs)) {
        list += name + '\n';
    }
    if (!list.empty()) {
        write_text(layout_.export_list(), list);
    }
}

StateFunction RunFolder::with_own_state(const StateFunction& state) {
    return [this, &state](Archive& archive) {
        state(archive);
        archive.number("output/pieces", pieces_.count());
        archive.array("output/frame_times", frame_times_);
        archive.array("output/sample_counts", sample_counts_, waiting_rows_.size());
        if (!waiting_spikes_.empty()) {
            archive.array("output/spike_counts", spike_counts_, waiting_spikes_.size());
        }
    };
}

/// The run so far is in these files, so a loss must show now and not at the end.
void RunFolder::require_recorded(const std::vector<fs::path>& pieces) const {
    const auto refuse = [](const fs::path& file) {
        throw InputError(file.string() + ": part of what the run recorded is missing, so it cannot go on");
    };
    const std::size_t frames = rows_recorded(layout_.results(), pieces)[frame_times_slice(0, {}, "").name];
    if (frames < frame_times_.size() || (pieces.empty() && !fs::exists(layout_.results()))) {
        refuse(layout_.results());
    }
    auto spikes =
        rows_recorded(layout_.spikes(), spike_counts_.empty() ? std::vector<fs::path>() : pieces, Part::spikes);
    for (std::size_t list = 0; list < spike_counts_.size(); ++list) {
        if (std::int64_t(spikes[spike_slices(description_.outputs.spike_lists[list], 0, {})[0].name]) <
            spike_counts_[list]) {
            refuse(layout_.spikes());
        }
    }
}

void RunFolder::restore(const StateFunction& state) {
    if (mode_ != Mode::resume || !fs::exists(layout_.checkpoint())) {
        return;
    }
    restore_checkpoint(layout_.checkpoint(), with_own_state(state));
    auto kept = layout_.pieces();
    std::erase_if(kept, [&](const fs::path& piece) { return piece >= layout_.piece(pieces_.count()); });
    require_recorded(kept);
    restored_ = true;
}

void RunFolder::begin(const Summary& summary) {
    if (!restored_) {
        write_text(layout_.next_scenario(), description_.scenario);
        fs::remove(layout_.checkpoint()); // so that a kill from here on leaves a folder that starts again
    }
    fs::remove(layout_.report()); // it is out of date
    summarise(summary);
    if (restored_) {
        write_text(layout_.scenario(), description_.scenario);
        fs::remove(layout_.next_scenario());
    } else {
        layout_.adopt_next_scenario();
        layout_.clear({layout_.summary(), layout_.scenario()});
    }
    list_exports();
    const bool had_chart = fs::remove(layout_.folder / Layout::chart()); // it belongs to an earlier end
    if (fs::exists(layout_.collection()) && (!had_chart || !frame_times_.empty())) {
        list_frames(frame_times_);
        // An axis with no rows cuts off what an earlier results.h5 holds beyond the checkpoint.
        waiting_slices_.push_back(frame_times_slice(std::int64_t(frame_times_.size()), {}, description_.time_unit));
    }
    layout_.trim(frame_times_.size(), pieces_.count());
    hand_over(true);
    flushed_at_ = std::chrono::steady_clock::now();
    if (restored_) {
        flush();
    }
}

void RunFolder::prepare_for_fields() const {
    made(layout_.frames_folder());
    if (!description_.view_script.empty() && !fs::exists(layout_.view())) {
        write_text(layout_.view(), description_.view_script);
    }
}

void RunFolder::write_frame_files(const Frame& frame, std::size_t index) const {
    const Outputs& outputs = description_.outputs;
    if (outputs.parts.empty()) {
        write_frame(layout_.folder / frame_file_(index), frame, outputs);
    }
    for (int part = 0; part < std::ssize(outputs.parts); ++part) {
        const std::string file = part == 0 ? frame_file_(index) : Layout::part_frame(outputs.parts[part], index);
        write_part(layout_.folder / file, frame, part, outputs);
    }
}

void RunFolder::list_frames(const std::vector<double>& times) const {
    const std::vector<FramePart>& parts = description_.outputs.parts;
    std::vector<ListedPart> listed{{parts.empty() ? "" : parts[0].name, frame_file_}};
    for (std::size_t part = 1; part < parts.size(); ++part) {
        const auto file_of = [&own = parts[part]](std::size_t frame) { return Layout::part_frame(own, frame); };
        if (fs::exists(layout_.folder / file_of(0))) {
            listed.push_back({parts[part].name, file_of});
        }
    }
    write_collection(layout_.collection(), times, listed);
}

void RunFolder::frame(Frame frame) {
    flush_if_due();
    const std::size_t index = frame_times_.size();
    frame_times_.push_back(frame.time);
    std::size_t bytes = frame.mesh ? frame.mesh->positions.size() * sizeof(double) : 0;
    for (const Field& field : frame.fields) {
        bytes += bytes_in(field.values);
    }
    writer_.submit(bytes, [this, index, held = std::move(frame)]() mutable {
        prepare_for_fields();
        write_frame_files(held, index);
        if (held.georeference) {
            export_maps(layout_.folder, held, description_.outputs);
        }
        pieces_.add(frame_slices(std::move(held), std::int64_t(index), index == 0, description_.outputs,
                                 description_.time_unit));
    });
}

void RunFolder::samples(std::size_t group, const std::vector<double>& rows) {
    waiting_rows_.at(group).insert(waiting_rows_[group].end(), rows.begin(), rows.end());
    flush_if_due();
}

void RunFolder::spikes(std::size_t list, SpikeList spikes) {
    SpikeList& waiting = waiting_spikes_.at(list);
    waiting.milliseconds.insert(waiting.milliseconds.end(), spikes.milliseconds.begin(), spikes.milliseconds.end());
    waiting.ids.insert(waiting.ids.end(), spikes.ids.begin(), spikes.ids.end());
    waiting.ids.size() > most_waiting ? flush() : flush_if_due();
}

void RunFolder::curve(const std::string& name, Curve curve) {
    append(waiting_slices_, curve_slices(declared_curves_.of(name), std::move(curve)));
}

void RunFolder::table(const std::string& name, std::vector<Values> columns) {
    const TableOutput& declared = declared_tables_.of(name);
    if (declared.is_exported) {
        export_table(layout_.folder, declared, columns);
    }
    append(waiting_slices_, table_slices(declared, std::move(columns)));
    flush_if_due();
}

void RunFolder::shape(const std::string& name, Mesh mesh) {
    const std::vector<std::string>& declared = description_.outputs.shapes;
    if (std::find(declared.begin(), declared.end(), name) == declared.end()) {
        fail_undeclared(name);
    }
    const std::size_t bytes = mesh.positions.size() * sizeof(double);
    exporter_.submit(bytes, [this, name, held = std::move(mesh)] { export_shape(layout_.folder, name, held); });
}

void RunFolder::chart(Chart chart) {
    writer_.wait(); // VTK and HDF5 are used by one thread at a time
    prepare_for_fields();
    write_chart(layout_.folder / Layout::chart(), chart, description_.outputs);
    if (frame_times_.empty()) {
        write_collection(layout_.collection(), {0}, {{"", [](std::size_t) { return Layout::chart(); }}});
    }
    append(waiting_slices_, chart_slices(std::move(chart), description_.outputs));
}

void RunFolder::flush_if_due() {
    // Soon at first, for someone who is watching, and then seldom, so that a run of days leaves few pieces.
    const double patience = std::min(description_.first_patience + flushes_ / 2.0, 300.0);
    const bool full = std::any_of(waiting_rows_.begin(), waiting_rows_.end(),
                                  [](const auto& rows) { return rows.size() > most_waiting; });
    if (full || std::chrono::steady_clock::now() - flushed_at_ > std::chrono::duration<double>(patience)) {
        flush();
    }
}

void RunFolder::hand_over(bool even_if_empty) {
    std::vector<Slice> slices = std::exchange(waiting_slices_, {});
    for (std::size_t group = 0; group < waiting_rows_.size(); ++group) {
        if (waiting_rows_[group].empty() && !even_if_empty) {
            continue;
        }
        const SeriesGroup& declared = description_.outputs.series[group];
        append(slices, series_slices(declared, sample_counts_[group], waiting_rows_[group]));
        sample_counts_[group] += std::int64_t(waiting_rows_[group].size() / (declared.series.size() + 1));
        waiting_rows_[group].clear();
    }
    for (std::size_t list = 0; list < waiting_spikes_.size(); ++list) {
        if (const auto count = std::int64_t(waiting_spikes_[list].ids.size()); count > 0 || even_if_empty) {
            append(slices, spike_slices(description_.outputs.spike_lists[list], spike_counts_[list],
                                        std::exchange(waiting_spikes_[list], {})));
            spike_counts_[list] += count;
        }
    }
    const std::size_t bytes = bytes_in(slices);
    writer_.submit(bytes, [this, held = std::move(slices), times = frame_times_]() mutable {
        pieces_.add(std::move(held));
        if (!times.empty()) {
            list_frames(times);
        }
    });
}

void RunFolder::flush() {
    hand_over();
    writer_.submit(0, [this] { pieces_.write_held(); });
    flushed_at_ = std::chrono::steady_clock::now();
    ++flushes_;
}

void RunFolder::secure() {
    flush();
    writer_.wait();
    pieces_.secure();
}

void RunFolder::write_state(const fs::path& file, const StateFunction& state) {
    description_.scribe.write_checkpoint(file, with_own_state(state));
}

void RunFolder::checkpoint(const StateFunction& state, const Summary& summary) {
    flush();
    writer_.wait();
    exporter_.wait();
    const auto write = [&](const fs::path& draft) { write_state(draft, state); };
    write_then_rename(layout_.checkpoint(), write, Durable::yes);
    summarise(summary);
}

/// A short run has little to lose. So its checkpoint waits for results.h5 in the place of pieces, and the run does not
/// wait for the disk to take it.
void RunFolder::last_checkpoint(const StateFunction& state, const Summary& summary) {
    constexpr double little_to_lose = 30; // seconds
    const Timing& spent = summary.timing;
    if (fs::exists(layout_.checkpoint()) || spent.setup + spent.stepping + spent.output > little_to_lose) {
        return checkpoint(state, summary);
    }
    hand_over();
    writer_.wait();
    write_draft(layout_.checkpoint(), [&](const fs::path& draft) { write_state(draft, state); });
    has_drafted_checkpoint_ = true;
}

void RunFolder::close() {
    hand_over();
    writer_.wait();
    pieces_.join(!spike_counts_.empty());
    exporter_.wait();
    layout_.trim(frame_times_.size(), 0);
    remove_if_empty(layout_.pieces_folder());
    if (std::exchange(has_drafted_checkpoint_, false)) {
        adopt_draft(layout_.checkpoint());
    }
}

void RunFolder::summarise(const Summary& summary) {
    write_summary(layout_.summary(), summary);
}

} // namespace lockstep
