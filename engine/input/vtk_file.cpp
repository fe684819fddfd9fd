#include "engine/input/vtk_file.hpp"

#include "engine/input/binary_file.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/surface_mesh.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <mutex>
#include <utility>
#include <vtkDataSetAttributes.h>
#include <vtkDataSetReader.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLGenericDataObjectReader.h>
#include <vtkXMLImageDataReader.h>

namespace lockstep::vtk_file {
namespace {

namespace fs = std::filesystem;

struct Interruption : std::exception {};

/// The legacy reader may crash if it goes on after a fault, so it can be stopped at the first.
class ComplaintWindow : public vtkStringOutputWindow {
public:
    bool interrupts = false;

    static ComplaintWindow* New() { // NOLINT(readability-identifier-naming): vtkNew calls it
        auto* window = new ComplaintWindow;
        window->InitializeObjectBase();
        return window;
    }

    void DisplayText(const char* text) override {
        vtkStringOutputWindow::DisplayText(text);
        if (std::exchange(interrupts, false)) {
            throw Interruption();
        }
    }
};

/// VTK's readers go on after most faults, and tell of them only by printing. This takes what they print.
class Complaints {
public:
    explicit Complaints(bool interrupts) : lock_(one_at_a_time()) {
        window_->interrupts = interrupts;
        vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
        vtkOutputWindow::SetInstance(window_);
    }

    ~Complaints() { vtkOutputWindow::SetInstance(nullptr); }
    Complaints(const Complaints&) = delete;
    Complaints& operator=(const Complaints&) = delete;

    /// Without the place in VTK's source and the address of the reader, which stand before it.
    [[nodiscard]] std::string first() const {
        const std::string all = window_->GetOutput();
        const auto lines = split(all, '\n');
        const std::string_view line = lines.size() > 1 ? lines[1] : std::string_view(all);
        const std::size_t address = line.find("): ");
        return std::string(address == std::string::npos ? line : line.substr(address + 3)).substr(0, 200);
    }

private:
    static std::mutex& one_at_a_time() {
        static std::mutex mutex;
        return mutex;
    }

    std::lock_guard<std::mutex> lock_;
    vtkNew<ComplaintWindow> window_;
};

/// VTK fills as much memory as a count says, before it finds the file to be short.
void require_true_counts(const fs::path& file) {
    constexpr std::array keywords{"points",          "polygons", "lines",      "vertices",
                                  "triangle_strips", "cells",    "point_data", "cell_data"};
    const double most = 8 * double(fs::file_size(file));
    std::ifstream stream(file, std::ios::binary);
    for (std::string line; std::getline(stream, line);) {
        const auto words = line.size() < 80 && line[0] >= 'A' ? split_words(line) : std::vector<std::string_view>();
        for (std::size_t word = 1; word < words.size() && std::ranges::count(keywords, lower_case(words[0])) > 0;
             ++word) {
            if (const double count = parse_data_number(words[word]).value_or(0); count > most) {
                refuse_file(file, fmt::format("it claims {:.0f} {}, more than it can hold", count, words[0]));
            }
        }
    }
}

vtkSmartPointer<vtkDataSet> read_legacy(const fs::path& file) {
    require_true_counts(file);
    const vtkNew<vtkDataSetReader> reader;
    reader->SetFileName(file.c_str());
    if (std::ifstream(file).peek() >= 0xef) { // a byte-order mark, so it is text
        reader->SetFileName(nullptr);
        reader->ReadFromInputStringOn();
        reader->SetInputString(read_text(file));
    }
    reader->ReadAllScalarsOn();
    reader->ReadAllVectorsOn();
    reader->ReadAllNormalsOn();
    reader->ReadAllColorScalarsOn();
    reader->ReadAllFieldsOn();
    try {
        reader->Update();
    } catch (const Interruption&) {
        return nullptr;
    }
    return reader->GetOutput();
}

/// VTK takes what is missing of appended data from whatever its memory held, and says nothing.
void require_closing_tag(const fs::path& file) {
    std::string tail(std::min<std::uintmax_t>(fs::file_size(file), 4096), 0);
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
    std::erase(tail, 0); // of UTF-16
    if (tail.find("</VTKFile") == std::string::npos) {
        refuse_file(file, "it does not end with </VTKFile>, so it is cut short or is not VTK's XML");
    }
}

/// VTK takes its default for an attribute that it cannot read, and says nothing.
void require_plain_placement(const fs::path& file, const std::string& head) {
    for (const std::string name : {"Origin", "Spacing", "Direction"}) {
        const std::string start = " " + name + "=\"";
        const std::size_t at = head.find(start);
        const std::size_t end =
            at == std::string::npos ? at : head.find_first_not_of("0123456789eE+-. \t\r\n", at + start.size());
        if (end != std::string::npos && head[end] != '"') {
            refuse_file(file, name + " must be plain numbers, with decimal points");
        }
    }
}

/// VTK 9.1 crashes as it complains of a short array on the cells, if the image has no element for those on points.
vtkSmartPointer<vtkDataSet> read_image_of_cells(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(stream), {});
    if (const std::size_t cells = bytes.find("<CellData");
        cells != std::string::npos && bytes.find("<PointData") == std::string::npos) {
        bytes.insert(cells, "<PointData/>");
    }
    const vtkNew<vtkXMLImageDataReader> reader;
    reader->ReadFromInputStringOn();
    reader->SetInputString(bytes);
    reader->Update();
    return reader->GetOutputAsDataSet();
}

vtkSmartPointer<vtkDataSet> read_xml(const fs::path& file) {
    require_closing_tag(file);
    const std::string head = first_bytes(file, 4096);
    require_plain_placement(file, head);
    if (head.find("<ImageData") != std::string::npos && head.find("<PointData") == std::string::npos) {
        return read_image_of_cells(file);
    }
    const vtkNew<vtkXMLGenericDataObjectReader> reader;
    reader->SetFileName(file.c_str());
    reader->Update();
    return reader->GetOutputAsDataSet();
}

} // namespace

vtkSmartPointer<vtkDataSet> read_data_set(const fs::path& file) {
    const bool is_legacy = lower_case(file.extension().string()) == ".vtk";
    const Complaints complaints(is_legacy);
    vtkSmartPointer<vtkDataSet> data;
    try {
        data = is_legacy ? read_legacy(file) : read_xml(file);
    } catch (const std::bad_alloc&) {
        refuse_file(file, "it claims more values than fit in memory");
    }
    if (const std::string complaint = complaints.first(); !complaint.empty()) {
        refuse_file(file, "it is damaged, or is no VTK file. VTK says: " + complaint);
    }
    if (data == nullptr || data->GetNumberOfPoints() == 0) {
        refuse_file(file, "it holds no image and no mesh");
    }
    return data;
}

std::vector<Vector3<double>> points_of(const fs::path& file, vtkDataSet& data) {
    if (double(data.GetNumberOfPoints()) > most_mesh_points) {
        refuse_file(file, fmt::format("it claims {} points, and the limit is {:.0f}", data.GetNumberOfPoints(),
                                      most_mesh_points));
    }
    std::vector<Vector3<double>> points;
    for (vtkIdType point = 0; point < data.GetNumberOfPoints(); ++point) {
        const double* place = data.GetPoint(point);
        if (!std::isfinite(norm(points.emplace_back(Vector3<double>{place[0], place[1], place[2]})))) {
            refuse_file(file, fmt::format("point {} is not at a finite place", point));
        }
    }
    return points;
}

FoundArray find_array(const fs::path& file, vtkDataSet& data, const ArrayChoice& choice) {
    std::vector<FoundArray> fitting;
    std::vector<std::string> listed;
    for (const bool on_points : {false, true}) {
        vtkDataSetAttributes& arrays = *data.GetAttributes(on_points ? vtkDataSet::POINT : vtkDataSet::CELL);
        for (int index = 0; index < arrays.GetNumberOfArrays(); ++index) {
            if (const FoundArray found{arrays.GetArray(index), on_points}; found.array != nullptr) {
                const int components = found.array->GetNumberOfComponents();
                listed.push_back(fmt::format("{} ({} for each {})", in_quotes(found.name()), components,
                                             on_points ? "point" : "cell"));
                if (components == std::max(choice.components, 1) &&
                    choice.name.value_or(found.name()) == found.name()) {
                    fitting.push_back(found);
                }
            }
        }
    }
    if (fitting.empty() || (fitting.size() > 1 && !choice.name)) {
        throw InputError(fmt::format("{}: it has {} array of {}{}", file.string(),
                                     fitting.empty() ? "no" : "more than one",
                                     choice.components > 1 ? "vectors" : "single values",
                                     choice.name ? " called " + in_quotes(*choice.name) : ""),
                         listed.empty() ? "" : "name one of " + joined(listed, ", "));
    }
    const FoundArray& found = fitting.front();
    if (found.array->GetNumberOfTuples() != (found.is_on_points ? data.GetNumberOfPoints() : data.GetNumberOfCells())) {
        refuse_file(file, fmt::format("the array {} has the wrong length", in_quotes(found.name())));
    }
    return found;
}

} // namespace lockstep::vtk_file
