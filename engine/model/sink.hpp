#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace lockstep {

/// Evenly spaced points along one axis of an image, in metres.
struct ImageAxis {
    std::string name;
    double first = 0;
    double spacing = 1;
    int count = 1;
};

using Values = std::variant<std::vector<float>, std::vector<double>>;

/// An array over a frame's points. The components of a point lie together, and the first axis runs fastest.
struct Field {
    std::string name;
    Values values;
};

/// Fields at one time, on an image of one to three axes.
struct Frame {
    double time = 0;
    std::vector<ImageAxis> axes;
    std::vector<Field> fields;
};

/// Values over a rising abscissa. NaN is a gap.
struct Curve {
    std::vector<double> abscissae;
    std::vector<double> values;
};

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

    virtual void curve(const std::string& name, Curve curve) = 0;
};

/// Takes all that a simulation gives back. A module names no file format.
class Sink : public Recorder {
public:
    /// A result that is NaN is not defined, and is left out.
    virtual void result(const std::string& name, double value) = 0;

    virtual void warning(const std::string& text) = 0;
};

} // namespace lockstep
