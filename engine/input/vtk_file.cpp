#include "engine/input/vtk_file.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>
#include <fstream>
#include <mutex>
#include <vtkDataSetAttributes.h>
#include <vtkDataSetReader.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLGenericDataObjectReader.h>

namespace lockstep::vtk_file {
namespace {

namespace fs = std::filesystem;

/// VTK's readers go on after most faults, and tell of them only by printing. This takes what they print.
class Complaints {
public:
    Complaints() : lock_(one_at_a_time()) {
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
    vtkNew<vtkStringOutputWindow> window_;
};

vtkSmartPointer<vtkDataSet> read_legacy(const fs::path& file) {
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
    reader->Update();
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

vtkSmartPointer<vtkDataSet> read_xml(const fs::path& file) {
    require_closing_tag(file);
    const vtkNew<vtkXMLGenericDataObjectReader> reader;
    reader->SetFileName(file.c_str());
    reader->Update();
    return reader->GetOutputAsDataSet();
}

} // namespace

vtkSmartPointer<vtkDataSet> read_data_set(const fs::path& file) {
    const Complaints complaints;
    auto data = lower_case(file.extension().string()) == ".vtk" ? read_legacy(file) : read_xml(file);
    if (const std::string complaint = complaints.first(); !complaint.empty()) {
        refuse_file(file, "it is damaged, or is no VTK file. VTK says: " + complaint);
    }
    if (data == nullptr || data->GetNumberOfPoints() == 0) {
        refuse_file(file, "it holds no image and no mesh");
    }
    return data;
}

std::vector<Vector3<double>> points_of(const fs::path& file, vtkDataSet& data) {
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
