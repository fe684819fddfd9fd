#pragma once

#include "engine/model/outputs.hpp"
#include "engine/model/store.hpp"
#include "output/background.hpp"
#include "output/files.hpp"
#include "output/layout.hpp"
#include "output/piece_writer.hpp"

#include <chrono>

namespace lockstep {

/// A folder that one run writes to.
class RunFolder final : public Store {
public:
    enum class Mode : std::uint8_t {
        create,  ///< it must hold no file that a run would write
        replace, ///< an earlier run's files are removed when the new run begins
        resume,
    };

    /// What is kept in the folder, beside what the run gives back.
    struct Description {
        std::string scenario;
        Outputs outputs;
        std::string time_unit;
        std::string view_script{}; ///< written if there are fields
        double first_patience = 1; ///< the seconds before the first pieces are written
        Scribe scribe{};
    };

    /// Throws an InputError if a new run may not go there. The constructor asks this too.
    static void require_usable(const Layout& layout, Mode mode);

    RunFolder(const Layout& layout, Mode mode, Description description);

    void frame(Frame frame) override;
    void samples(std::size_t group, const std::vector<double>& rows) override;
    void spikes(std::size_t list, SpikeList spikes) override;
    void curve(const std::string& name, Curve curve) override;
    void table(const std::string& name, std::vector<Values> columns) override;
    void shape(const std::string& name, Mesh mesh) override;
    void chart(Chart chart) override;

    void restore(const StateFunction& state) override;
    void begin(const Summary& summary) override;
    void secure() override;
    void checkpoint(const StateFunction& state, const Summary& summary) override;
    void last_checkpoint(const StateFunction& state, const Summary& summary) override;
    void close() override;
    void summarise(const Summary& summary) override;

private:
    StateFunction with_own_state(const StateFunction& state);
    void write_state(const std::filesystem::path& file, const StateFunction& state);
    void require_recorded(const std::vector<std::filesystem::path>& pieces) const;

    /// So that a later run knows them from the user's own files.
    void list_exports() const;

    /// Makes the folder of the fields, and view.py. One that is there is kept, since the user may have changed it.
    void prepare_for_fields() const;

    void write_frame_files(const Frame& frame, std::size_t index) const;

    /// With the parts that the first frame has.
    void list_frames(const std::vector<double>& times) const;

    /// Makes a piece of the samples, spikes and curves that wait, and writes the list of frames.
    void hand_over(bool even_if_empty = false);

    /// The same, and writes all pieces that were held back.
    void flush();
    void flush_if_due();

    Layout layout_;
    Mode mode_;
    Description description_;
    Declarations<CurveOutput> declared_curves_;
    Declarations<TableOutput> declared_tables_;
    std::string (*frame_file_)(std::size_t frame);
    FolderLock lock_;

    // What has been handed to the writing thread. The checkpoint holds these.
    PieceWriter pieces_{layout_, description_.scribe}; ///< that thread's while it has work
    std::vector<double> frame_times_;
    std::vector<std::int64_t> sample_counts_;
    std::vector<std::int64_t> spike_counts_;

    std::vector<std::vector<double>> waiting_rows_;
    std::vector<SpikeList> waiting_spikes_;
    std::vector<Slice> waiting_slices_;
    bool restored_ = false;
    bool has_drafted_checkpoint_ = false;
    int flushes_ = 0;
    std::chrono::steady_clock::time_point flushed_at_;

    // Last, so that their threads end before what they use.
    Background writer_;
    Background exporter_; ///< of shapes, whose text takes as long as all the rest
};

} // namespace lockstep
