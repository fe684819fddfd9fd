#include "output/vtk_frames.hpp"

#include "output/files.hpp"
#include "output/xml.hpp"

#include <array>
#include <fmt/core.h>
#include <vtkCallbackCommand.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkErrorCode.h>
#include <vtkExecutive.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLRectilinearGridWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

namespace lockstep {
namespace {

constexpr int borrowed = 1; ///< of an array that the writer only reads

const std::string& label_of(const FieldOutput& field) {
    return field.label.empty() ? field.name : field.label;
}

/// ParaView takes only three components for a vector, so a plane one gets a third of zero.
template <class T>
void add_array(vtkDataSetAttributes& data, const FieldOutput& declared, const std::vector<T>& values) {
    using RealArray = std::conditional_t<std::is_same_v<T, float>, vtkFloatArray, vtkDoubleArray>;
    const vtkNew<std::conditional_t<std::is_integral_v<T>, vtkIntArray, RealArray>> array;
    array->SetName(label_of(declared).c_str());
    if (declared.components == 2) {
        array->SetNumberOfComponents(3);
        array->SetNumberOfTuples(vtkIdType(values.size() / 2));
        T* padded = array->GetPointer(0);
        if (padded == nullptr) {
            throw std::bad_alloc();
        }
        for (std::size_t index = 0; index < values.size(); index += 2) {
            *padded++ = values[index];
            *padded++ = values[index + 1];
            *padded++ = 0;
        }
    } else {
        array->SetNumberOfComponents(declared.components);
        array->SetArray(const_cast<T*>(values.data()), vtkIdType(values.size()), borrowed);
    }
    data.AddArray(array);
    if (data.GetScalars() == nullptr && declared.components == 1) {
        data.SetActiveScalars(label_of(declared).c_str());
    }
}

void add_array(vtkDataSetAttributes& /*data*/, const FieldOutput& declared, const std::vector<std::string>& /*texts*/) {
    throw std::logic_error("the field " + declared.name + " holds texts");
}

void set_geometry(vtkImageData& image, const std::vector<ImageAxis>& axes, bool on_cells) {
    std::array<int, 3> counts{1, 1, 1};
    std::array<double, 3> origin{};
    std::array<double, 3> spacing{axes[0].spacing, axes[0].spacing, axes[0].spacing};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        counts.at(axis) = axes[axis].count + (on_cells ? 1 : 0);
        origin.at(axis) = axes[axis].first - (on_cells ? axes[axis].spacing / 2 : 0);
        spacing.at(axis) = axes[axis].spacing;
    }
    image.SetDimensions(counts.data());
    image.SetOrigin(origin.data());
    image.SetSpacing(spacing.data());
}

vtkStringArray& add_texts(vtkDataSet& data, const char* name) {
    const vtkNew<vtkStringArray> texts;
    texts->SetName(name);
    data.GetFieldData()->AddArray(texts);
    return *texts;
}

/// VTK has no place for units, so they stand in the field data as "name [unit]".
void add_notes(vtkDataSet& data, const char* kind, const std::vector<Variable>& variables) {
    vtkStringArray& notes = add_texts(data, kind);
    for (const Variable& variable : variables) {
        notes.InsertNextValue(variable.name + " [" + variable.unit + "]");
    }
}

void add_fields(vtkDataSet& data, const std::vector<Field>& fields, const Outputs& outputs, int part = 0) {
    std::vector<Variable> variables;
    for (const Field& field : fields) {
        const FieldOutput& declared = declaration_of(field.name, outputs.fields);
        if (declared.part != part || (!outputs.parts.empty() && (field.name == outputs.parts[part].shape ||
                                                                 field.name == outputs.parts[part].nodes_of_cells))) {
            continue;
        }
        const bool on_cells = outputs.fields_on_cells || declared.is_on_cells;
        vtkDataSetAttributes& arrays = *data.GetAttributes(on_cells ? vtkDataSet::CELL : vtkDataSet::POINT);
        std::visit([&](const auto& values) { add_array(arrays, declared, values); }, field.values);
        variables.push_back({label_of(declared), declared.unit});
    }
    add_notes(data, "units", variables);
}

void write_with(vtkXMLWriter& writer, vtkDataSet& data, const std::filesystem::path& file) {
    const vtkNew<vtkCallbackCommand> silence; // an error that has an observer is not printed
    writer.AddObserver(vtkCommand::ErrorEvent, silence);
    writer.GetExecutive()->AddObserver(vtkCommand::ErrorEvent, silence);
    writer.SetInputData(&data);
    writer.SetHeaderTypeToUInt64();
    writer.EncodeAppendedDataOff();
    writer.SetCompressorTypeToLZ4(); // zlib packs computed numbers little better, and is slower than a GPU makes them
    writer.SetBlockSize(1 << 20);
    write_then_rename(file, [&](const std::filesystem::path& partial) {
        writer.SetFileName(partial.c_str());
        if (writer.Write() != 1 || writer.GetErrorCode() != vtkErrorCode::NoError) {
            fail_to_write(file, vtkErrorCode::GetStringFromErrorCode(writer.GetErrorCode()));
        }
    });
}

using Order = std::vector<std::size_t>;

vtkSmartPointer<vtkDoubleArray> coordinates_in(const Order& order, const Chart::Axis& axis) {
    auto array = vtkSmartPointer<vtkDoubleArray>::New();
    array->SetName(xml_text(axis.variable.name).c_str()); // VTK writes a name as it is
    for (const std::size_t index : order) {
        array->InsertNextValue(axis.coordinates[index]);
    }
    return array;
}

template <class T>
Values rearranged(const std::vector<T>& values, const Order& columns, const Order& rows) {
    std::vector<T> ordered;
    for (const std::size_t row : rows) {
        for (const std::size_t column : columns) {
            ordered.push_back(values[row * columns.size() + column]);
        }
    }
    return ordered;
}

void add_time(vtkDataSet& data, double value) {
    const vtkNew<vtkDoubleArray> time;
    time->SetName("TimeValue");
    time->InsertNextValue(value);
    data.GetFieldData()->AddArray(time);
}

void add_fields_in_space(vtkDataSet& data, const Frame& frame, const Outputs& outputs, int part) {
    add_fields(data, frame.fields, outputs, part);
    add_notes(data, "axes", {{"x", "m"}, {"y", "m"}, {"z", "m"}});
    add_time(data, frame.time);
}

void write_image(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs) {
    const vtkNew<vtkImageData> image;
    set_geometry(*image, frame.axes, outputs.fields_on_cells);
    add_fields(*image, frame.fields, outputs);
    std::vector<Variable> axes(frame.axes.size());
    std::transform(frame.axes.begin(), frame.axes.end(), axes.begin(), [](const ImageAxis& axis) {
        return Variable{axis.name, axis.unit};
    });
    add_notes(*image, "axes", axes);
    add_time(*image, frame.time);
    write_with(*vtkNew<vtkXMLImageDataWriter>(), *image, file);
}

template <class Array, class Real>
vtkSmartPointer<vtkPoints> points_at(const std::vector<Real>& positions) {
    const vtkNew<Array> coordinates;
    coordinates->SetNumberOfComponents(3);
    coordinates->SetArray(const_cast<Real*>(positions.data()), vtkIdType(positions.size()), borrowed);
    auto points = vtkSmartPointer<vtkPoints>::New();
    points->SetData(coordinates);
    return points;
}

/// Cells that share no corners. Points that belong to no cell are not drawn, so they form one cell of vertices.
void write_loose_cells(const std::filesystem::path& file, vtkPoints* points, int corners, const Frame& frame, int part,
                       const Outputs& outputs) {
    const vtkIdType count = points->GetNumberOfPoints();
    const vtkIdType in_cell = corners == 1 ? count : corners;
    const vtkNew<vtkCellArray> cells;
    cells->Use32BitStorage();
    for (vtkIdType point = 0; point < count; ++point) {
        if (point % in_cell == 0) {
            cells->InsertNextCell(int(in_cell));
        }
        cells->InsertCellPoint(point);
    }
    const vtkNew<vtkPolyData> data;
    data->SetPoints(points);
    corners == 1 ? data->SetVerts(cells) : corners == 2 ? data->SetLines(cells) : data->SetPolys(cells);
    add_fields_in_space(*data, frame, outputs, part);
    write_with(*vtkNew<vtkXMLPolyDataWriter>(), *data, file);
}

void write_hexahedra(const std::filesystem::path& file, vtkPoints* points, const Frame& frame, int part,
                     const Outputs& outputs) {
    const auto field = std::find_if(frame.fields.begin(), frame.fields.end(),
                                    [&](const Field& one) { return one.name == outputs.parts[part].nodes_of_cells; });
    const auto& nodes = std::get<std::vector<std::int32_t>>(field->values);
    const vtkNew<vtkCellArray> cells;
    cells->Use32BitStorage();
    cells->AllocateExact(std::ssize(nodes) / 8, std::ssize(nodes));
    for (auto node = nodes.begin(); node != nodes.end(); node += 8) {
        cells->InsertNextCell({node[0], node[1], node[2], node[3], node[4], node[5], node[6], node[7]});
    }
    const vtkNew<vtkUnstructuredGrid> grid;
    grid->SetPoints(points);
    grid->SetCells(VTK_HEXAHEDRON, cells);
    add_fields_in_space(*grid, frame, outputs, part);
    write_with(*vtkNew<vtkXMLUnstructuredGridWriter>(), *grid, file);
}

void write_points(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs) {
    write_loose_cells(file, points_at<vtkFloatArray>(*frame.points), 1, frame, 0, outputs);
}

void set_cells(vtkUnstructuredGrid& grid, const MeshCells& cells) {
    const vtkNew<vtkCellArray> corners;
    const vtkNew<vtkUnsignedCharArray> types;
    corners->Use32BitStorage();
    corners->AllocateExact(vtkIdType(cells.count()), std::ssize(cells.lines) + std::ssize(cells.triangles));
    for (auto end = cells.lines.begin(); end != cells.lines.end(); end += 2) {
        corners->InsertNextCell({end[0], end[1]});
        types->InsertNextValue(VTK_LINE);
    }
    for (auto corner = cells.triangles.begin(); corner != cells.triangles.end(); corner += 3) {
        corners->InsertNextCell({corner[0], corner[1], corner[2]});
        types->InsertNextValue(VTK_TRIANGLE);
    }
    grid.SetCells(types, corners);
}

void write_mesh(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs) {
    const vtkNew<vtkUnstructuredGrid> grid;
    grid->SetPoints(points_at<vtkDoubleArray>(frame.mesh->positions));
    set_cells(*grid, *frame.mesh->cells);
    add_fields_in_space(*grid, frame, outputs, 0);
    add_texts(*grid, "label").InsertNextValue(frame.mesh->label);
    vtkStringArray& groups = add_texts(*grid, "groups");
    for (const MeshCells::Group& group : frame.mesh->cells->groups) {
        groups.InsertNextValue(group.name);
    }
    write_with(*vtkNew<vtkXMLUnstructuredGridWriter>(), *grid, file);
}

} // namespace

void write_frame(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs) {
    (frame.points ? write_points : frame.mesh ? write_mesh : write_image)(file, frame, outputs);
}

void write_part(const std::filesystem::path& file, const Frame& frame, int part, const Outputs& outputs) {
    for (const Field& field : frame.fields) {
        if (field.name == outputs.parts[part].shape) {
            const auto* rough = std::get_if<std::vector<float>>(&field.values);
            const auto points = rough != nullptr
                                    ? points_at<vtkFloatArray>(*rough)
                                    : points_at<vtkDoubleArray>(std::get<std::vector<double>>(field.values));
            outputs.parts[part].is_mesh()
                ? write_hexahedra(file, points, frame, part, outputs)
                : write_loose_cells(file, points, outputs.parts[part].corners, frame, part, outputs);
        }
    }
}

void write_chart(const std::filesystem::path& file, const Chart& chart, const Outputs& outputs) {
    const Order columns = rising_order(chart.axes[0].coordinates);
    const Order rows = rising_order(chart.axes[1].coordinates);
    std::vector<Field> fields = chart.fields;
    for (Field& field : fields) {
        field.values = std::visit([&](const auto& values) { return rearranged(values, columns, rows); }, field.values);
    }
    const vtkNew<vtkRectilinearGrid> grid;
    grid->SetDimensions(int(columns.size()), int(rows.size()), 1);
    grid->SetXCoordinates(coordinates_in(columns, chart.axes[0]));
    grid->SetYCoordinates(coordinates_in(rows, chart.axes[1]));
    grid->SetZCoordinates(coordinates_in({0}, {{"z", ""}, {0.0}}));
    add_fields(*grid, fields, outputs);
    add_notes(*grid, "axes", {chart.axes[0].variable, chart.axes[1].variable});
    write_with(*vtkNew<vtkXMLRectilinearGridWriter>(), *grid, file);
}

void write_collection(const std::filesystem::path& file, const std::vector<double>& times,
                      const std::vector<ListedPart>& parts) {
    std::string xml = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        for (std::size_t part = 0; part < parts.size(); ++part) {
            const std::string name = parts[part].name.empty() ? "" : " name=\"" + parts[part].name + '"';
            xml += fmt::format("    <DataSet timestep=\"{}\" part=\"{}\"{} file=\"{}\"/>\n", times[frame], part, name,
                               parts[part].file_of(frame));
        }
    }
    write_text(file, xml + "  </Collection>\n</VTKFile>\n");
}

} // namespace lockstep
