#include "physics/josephson/solver/observer.hpp"

#include "engine/compute/collectives.hpp"

namespace lockstep::josephson {
namespace {

constexpr int sample_room = 1 << 18; ///< of all traces together
constexpr int frame_room = 8;

Cadence cadence_of(const Span& every, const Point& point, int room) {
    const double stride = std::clamp(every.in_steps(point.time_at(1)), 1.0, double(never));
    return {stride, 0, std::max(room, int(longest_block / stride) + 3)};
}

std::int64_t blocks_that_fit(const Cadence& cadence) {
    return std::int64_t(std::min((cadence.slots - 2) * cadence.stride / longest_block, 1e9));
}

template <class T>
void clear(Stepper& stepper, T* array, std::size_t count) {
    stepper.upload(array, std::span<const T>(std::vector<T>(count)));
}

} // namespace

Observer::Observer(const Setup& setup, Stepper& stepper)
    : point_(setup.points.front()), stepper_(stepper), ranks_(setup.run.ranks) {
    watch_.active = true;
    watch_.first_record = setup.ensembles_of(point_).front().first_record;
    watch_.traces = int(point_.settings.traces);
    if (watch_.traces > 0) {
        watch_.samples = cadence_of(setup.run.series_every, point_, sample_room / watch_.traces);
        watch_.sampled = stepper.allocate<Sample>(std::size_t(watch_.traces) * watch_.samples.slots);
        watch_.sample_counts = stepper.allocate<int>(watch_.traces);
        watch_.last_samples = stepper.allocate<Sample>(watch_.traces);
    }
    if (setup.run.has_fields()) {
        watch_.frames = cadence_of(*setup.run.frame_every, point_, frame_room);
        watch_.top_speed = setup.density_speed;
        watch_.cells = density_cells * (point_.inertia ? density_cells : 1);
        watch_.density = stepper.allocate<int>(std::size_t(watch_.frames.slots) * watch_.cells);
        watch_.alive = stepper.allocate<int>(watch_.frames.slots);
    }
}

double Observer::bytes_needed(const Point& first, const RunSettings& run) {
    return (first.settings.traces > 0 ? sample_room * sizeof(Sample) : 0) +
           (run.has_fields() ? double(longest_block + 3) * density_cells * density_cells * sizeof(int) : 0);
}

std::int64_t Observer::most_blocks() const {
    return std::min(watch_.traces > 0 ? blocks_that_fit(watch_.samples) : never,
                    watch_.frames.slots > 0 ? blocks_that_fit(watch_.frames) : never);
}

void Observer::add_row(std::vector<double>& rows, const Sample& sample) const {
    rows.insert(rows.end(), {point_.time_at(sample.step), sample.phase, sample.voltage * point_.scales.voltage,
                             sample.current * point_.scales.current});
}

std::vector<int> Observer::sum_over_ranks(const int* counts, std::size_t length) const {
    const HostView<int> own = stepper_.view(counts, length);
    const std::vector<std::int64_t> sums = combine(ranks_, {own.get(), own.get() + length});
    return {sums.begin(), sums.end()};
}

std::vector<Sample> Observer::last_samples() const {
    std::vector<Sample> last = download(stepper_, watch_.last_samples, watch_.traces);
    for (int trace = 0; trace < watch_.traces; ++trace) {
        last[trace] = rank_of(trace) == ranks_.own ? last[trace] : Sample{.step = 0};
    }
    merge(ranks_, last);
    return last;
}

void Observer::publish_samples(Sink& sink) {
    const std::vector<int> counts = sum_over_ranks(watch_.sample_counts, watch_.traces);
    std::vector<Sample> own;
    for (int trace = 0; trace < watch_.traces; ++trace) {
        const int count = rank_of(trace) == ranks_.own ? counts[trace] : 0;
        const HostView<Sample> taken = stepper_.view(watch_.sampled + std::size_t(trace) * watch_.samples.slots, count);
        own.insert(own.end(), taken.get(), taken.get() + count);
    }
    std::vector<std::vector<double>> rows(watch_.traces);
    gather_each<Sample>(ranks_, own, [&](int rank, std::span<const Sample> samples) {
        auto next = samples.begin();
        for (int trace = 0; trace < watch_.traces; ++trace) {
            for (int left = rank_of(trace) == rank ? counts[trace] : 0; left > 0; --left) {
                add_row(rows[trace], *next++);
            }
        }
    });
    for (int trace = 0; trace < watch_.traces; ++trace) {
        sink.samples(trace, rows[trace]);
    }
    watch_.samples.next += *std::max_element(counts.begin(), counts.end());
    clear(stepper_, watch_.sample_counts, watch_.traces);
}

std::vector<ImageAxis> Observer::density_axes() const {
    const auto centred = [](const char* name, double reach, const char* unit) {
        const double spacing = 2 * reach / density_cells;
        return ImageAxis{name, spacing / 2 - reach, spacing, density_cells, unit};
    };
    std::vector<ImageAxis> axes{centred("phase", maths::pi, units::angle)};
    if (point_.inertia) {
        axes.push_back(centred("voltage", watch_.top_speed * point_.scales.voltage, point_.settings.units().voltage));
    }
    return axes;
}

void Observer::publish_frames(Sink& sink) {
    const std::vector<int> alive = sum_over_ranks(watch_.alive, watch_.frames.slots);
    for (std::size_t slot = 0; slot < alive.size() && alive[slot] > 0; ++slot) {
        int* counts = watch_.density + slot * watch_.cells;
        sink.frame({point_.time_at(double(watch_.frames.step_of(watch_.frames.next++))),
                    density_axes(),
                    {{"density", sum_over_ranks(counts, watch_.cells)}}});
        clear(stepper_, counts, watch_.cells);
    }
    clear(stepper_, watch_.alive, alive.size());
}

void Observer::publish(Sink& sink) {
    if (watch_.traces > 0) {
        publish_samples(sink);
    }
    if (watch_.frames.slots > 0) {
        publish_frames(sink);
    }
}

void Observer::finish(Sink& sink) const {
    const std::vector<Sample> last = last_samples();
    const Cadence every{watch_.samples.stride};
    for (int trace = 0; trace < watch_.traces; ++trace) {
        const auto step = std::int64_t(last[trace].step);
        const bool was_sampled = step <= 0 || every.step_of(every.first_after(step) - 1) == step;
        std::vector<double> rows;
        add_row(rows, last[trace]);
        sink.samples(trace, was_sampled ? std::vector<double>() : rows);
    }
}

void Observer::state(Archive& archive) {
    archive.number("watch/samples", watch_.samples.next);
    archive.number("watch/frames", watch_.frames.next);
    std::vector<Sample> last = last_samples();
    archive.column("watch/last/step", last, &Sample::step);
    archive.column("watch/last/phase", last, &Sample::phase);
    archive.column("watch/last/voltage", last, &Sample::voltage);
    archive.column("watch/last/current", last, &Sample::current);
    stepper_.upload(watch_.last_samples, std::span<const Sample>(last));
}

} // namespace lockstep::josephson
