#pragma once

#include "engine/compute/lattice.hpp"
#include "engine/model/outputs.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lockstep {

/// Evenly spaced points along one axis of an image.
struct ImageAxis {
    std::string name;
    double first = 0;
    double spacing = 1;
    int count = 1;
    std::string unit = "m";
};

/// Only a table has texts.
using Values =
    std::variant<std::vector<float>, std::vector<double>, std::vector<std::int32_t>, std::vector<std::string>>;

/// An array over a frame's points. The components of a point lie together, and the first axis runs fastest.
struct Field {
    std::string name;
    Values values;
};

/// Where the points of an image lie on the Earth: at the centres of these cells, with the southern row first.
struct Georeference {
    Lattice cells;
    std::string system; ///< as WKT; empty for a local one
};

/// The cells of a mesh: first its lines, and then its triangles.
struct MeshCells {
    /// The cells from `first` to before `end`, which are all of one kind.
    struct Group {
        std::string name;
        std::size_t first = 0;
        std::size_t end = 0;
    };

    std::vector<std::int32_t> lines;     ///< two nodes for each
    std::vector<std::int32_t> triangles; ///< three for each
    std::vector<Group> groups;

    [[nodiscard]] std::size_t line_count() const { return lines.size() / 2; }
    [[nodiscard]] std::size_t count() const { return line_count() + triangles.size() / 3; }
};

struct Mesh {
    std::vector<double> positions; ///< x, y and z of each node, in m
    std::shared_ptr<const MeshCells> cells;
    std::string label; ///< what it shows
};

/// Fields at one time, on an image of one to three axes, on points or on a mesh.
struct Frame {
    double time = 0;
    std::vector<ImageAxis> axes;
    std::vector<Field> fields;
    std::shared_ptr<const std::vector<float>> points{}; ///< x, y and z of each, in m
    bool points_move = false;                           ///< if so, a field has their places
    std::optional<Georeference> georeference{};         ///< if the fields are maps
    std::optional<Mesh> mesh{};
};

/// Spikes of one population, by time and then by id.
struct SpikeList {
    std::vector<double> milliseconds;
    std::vector<std::int32_t> ids;
};

/// Fields over two quantities that are no places, such as two keys of a scan. A run has at most one, at its end.
struct Chart {
    struct Axis {
        Variable variable;
        std::vector<double> coordinates; ///< in any order
    };

    std::array<Axis, 2> axes;
    std::vector<Field> fields;
};

/// Values over an abscissa, which need not rise. NaN is a gap.
struct Curve {
    std::vector<double> abscissae;
    std::vector<double> values;
};

/// The indices of the values, from that of the least to that of the greatest.
inline std::vector<std::size_t> rising_order(const std::vector<double>& values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return values[a] < values[b]; });
    return order;
}

/// Adds one of a group's `series_count` series to `curve`, from rows as `Recorder::samples` takes them.
inline void append_samples(Curve& curve, const std::vector<double>& rows, std::size_t series_count,
                           std::size_t series) {
    for (std::size_t row = 0; row < rows.size(); row += series_count + 1) {
        curve.abscissae.push_back(rows[row]);
        curve.values.push_back(rows[row + 1 + series]);
    }
}

/// Takes the arrays of a run, under the names that its problem declared.
class Recorder {
public:
    virtual ~Recorder() = default;

    virtual void frame(Frame frame) = 0;

    /// New samples of the declared series group number `group`. A row is the abscissa, then each of its series.
    virtual void samples(std::size_t group, const std::vector<double>& rows) = 0;

    /// New spikes of the declared list number `list`.
    virtual void spikes(std::size_t list, SpikeList spikes) = 0;

    virtual void shape(const std::string& name, Mesh mesh) = 0;
    virtual void table(const std::string& name, std::vector<Values> columns) = 0;

    // These belong to the end of a run.
    virtual void curve(const std::string& name, Curve curve) = 0;
    virtual void chart(Chart chart) = 0;
};

/// Takes all that a simulation gives back. A module names no file format.
class Sink : public Recorder {
public:
    /// A result that is NaN is not defined, and is left out.
    virtual void result(const std::string& name, double value) = 0;

    virtual void warning(const std::string& text) = 0;

    /// A line for someone who watches the run. It is not stored.
    virtual void note(const std::string& text) = 0;
};

} // namespace lockstep
