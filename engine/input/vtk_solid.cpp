#include "engine/input/numbers.hpp"
#include "engine/input/solid.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>
#include <fstream>
#include <mutex>
#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkDataArray.h>
#include <vtkDataSetReader.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkLogger.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringOutputWindow.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLGenericDataObjectReader.h>

namespace lockstep {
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

struct FoundArray {
    vtkDataArray* array = nullptr;
    bool is_on_points = false;

    [[nodiscard]] std::string name() const { return array->GetName() != nullptr ? array->GetName() : ""; }

    void append(vtkIdType tuple, std::vector<float>& values) const {
        for (int part = 0; part < array->GetNumberOfComponents(); ++part) {
            values.push_back(float(array->GetComponent(tuple, part)));
        }
    }

    [[nodiscard]] std::vector<float> values() const {
        std::vector<float> all;
        all.reserve(array->GetNumberOfValues());
        for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple) {
            append(tuple, all);
        }
        return all;
    }
};

/// Of two arrays with one name, that on the cells is taken.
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

/// These give the lattice of the points.
StoredImage lattice_of(vtkImageData& data) {
    StoredImage image;
    const double* first = data.GetPoint(0);
    image.first_centre = {first[0], first[1], first[2]};
    for (int axis = 0; axis < 3; ++axis) {
        image.counts[axis] = data.GetDimensions()[axis];
        for (int along = 0; along < 3; ++along) {
            image.steps[axis][along] = data.GetDirectionMatrix()->GetElement(along, axis) * data.GetSpacing()[axis];
        }
    }
    return image;
}

StoredImage lattice_of(const fs::path& file, vtkRectilinearGrid& data) {
    StoredImage image;
    const std::array axes{data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()};
    for (int axis = 0; axis < 3; ++axis) {
        const auto place = [&](std::int64_t index) { return axes[axis]->GetComponent(index, 0); };
        const std::int64_t count = image.counts[axis] = data.GetDimensions()[axis];
        if (axes[axis] == nullptr || axes[axis]->GetNumberOfTuples() != count) {
            refuse_file(file, "its coordinates do not match its dimensions");
        }
        const double step = count > 1 ? (place(count - 1) - place(0)) / double(count - 1) : 0;
        for (std::int64_t index = 0; index < count; ++index) {
            if (!(std::abs(place(index) - place(0) - double(index) * step) <= 0.01 * std::abs(step))) {
                throw InputError(
                    fmt::format("{}: its points are not evenly spaced along {}", file.string(), "xyz"[axis]),
                    "resample it to cubic voxels, as with Resample To Image in ParaView");
            }
        }
        image.first_centre[axis] = place(0);
        image.steps[axis][axis] = step;
    }
    return image;
}

Volume volume_of(const fs::path& file, StoredImage image, const FoundArray& found) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!found.is_on_points && image.counts[axis] > 1) {
            --image.counts[axis];
            image.first_centre = image.first_centre + 0.5 * image.steps[axis];
        }
    }
    image.values = found.values();
    return image.aligned(file);
}

/// The places among a cell's points of its corners. A cell of lower dimension has none.
std::vector<int> corners_of(const fs::path& file, int type) {
    switch (type) {
    case VTK_TETRA:
    case VTK_QUADRATIC_TETRA:
        return {0, 1, 2, 3};
    case VTK_PYRAMID:
        return {0, 1, 2, 3, 4};
    case VTK_WEDGE:
        return {0, 1, 2, 3, 4, 5};
    case VTK_HEXAHEDRON:
        return {0, 1, 2, 3, 4, 5, 6, 7};
    case VTK_VOXEL:
        return {0, 1, 3, 2, 4, 5, 7, 6};
    case VTK_QUADRATIC_EDGE:
    case VTK_QUADRATIC_TRIANGLE:
    case VTK_QUADRATIC_QUAD:
        return {};
    default:
        if (type > VTK_QUAD) {
            refuse_file(file, fmt::format("it has cells of VTK's type {}; make them tetrahedra, as with Tetrahedralize "
                                          "in ParaView",
                                          type));
        }
        return {};
    }
}

VolumeMesh mesh_of(const fs::path& file, vtkUnstructuredGrid& data, const FoundArray& found) {
    VolumeMesh mesh;
    for (vtkIdType point = 0; point < data.GetNumberOfPoints(); ++point) {
        const double* place = data.GetPoint(point);
        if (!std::isfinite(norm(mesh.points.emplace_back(Vector3<double>{place[0], place[1], place[2]})))) {
            refuse_file(file, fmt::format("point {} is not at a finite place", point));
        }
    }
    const vtkNew<vtkIdList> points;
    for (vtkIdType cell = 0; cell < data.GetNumberOfCells(); ++cell) {
        data.GetCellPoints(cell, points);
        for (const int corner : corners_of(file, data.GetCellType(cell))) {
            const vtkIdType point = corner < points->GetNumberOfIds() ? points->GetId(corner) : -1;
            if (point < 0 || point >= data.GetNumberOfPoints()) {
                refuse_file(file, fmt::format("cell {} lacks a corner, or names a point that is not there", cell));
            }
            mesh.corners.push_back(point);
        }
        if (mesh.corners.size() > mesh.starts.back()) {
            mesh.starts.push_back(mesh.corners.size());
            if (found.array != nullptr && !found.is_on_points) {
                found.append(cell, mesh.values);
            }
        }
    }
    if (mesh.corners.empty()) {
        refuse_file(file, "it has no tetrahedra or hexahedra; a surface must be filled with them first");
    }
    if (found.is_on_points) {
        mesh.values_are_on_points = true;
        mesh.values = found.values();
    }
    return mesh;
}

} // namespace

Solid read_vtk_solid(const fs::path& file, const ArrayChoice& choice) {
    const vtkSmartPointer<vtkDataSet> data = read_data_set(file);
    if (auto* image = vtkImageData::SafeDownCast(data)) {
        return volume_of(file, lattice_of(*image), find_array(file, *data, choice));
    }
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) {
        return volume_of(file, lattice_of(file, *grid), find_array(file, *data, choice));
    }
    auto* mesh = vtkUnstructuredGrid::SafeDownCast(data);
    if (mesh == nullptr) {
        refuse_file(file, fmt::format("it holds a {}, not an image or an unstructured grid of solid cells",
                                      data->GetClassName()));
    }
    return mesh_of(file, *mesh, choice.components > 0 ? find_array(file, *data, choice) : FoundArray());
}

} // namespace lockstep
