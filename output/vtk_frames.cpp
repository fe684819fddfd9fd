#include "output/vtk_frames.hpp"

#include "output/files.hpp"

#include <array>
#include <fmt/core.h>
#include <vtkCallbackCommand.h>
#include <vtkDoubleArray.h>
#include <vtkErrorCode.h>
#include <vtkExecutive.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataWriter.h>

namespace lockstep {
namespace {

/// ParaView takes only three components for a vector, so a plane one gets a third of zero.
template <class T>
void add_array(vtkPointData& data, const FieldOutput& declared, const std::vector<T>& values) {
    const vtkNew<std::conditional_t<std::is_same_v<T, float>, vtkFloatArray, vtkDoubleArray>> array;
    array->SetName(declared.name.c_str());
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
        constexpr int borrowed = 1; // the writer only reads it
        array->SetNumberOfComponents(declared.components);
        array->SetArray(const_cast<T*>(values.data()), vtkIdType(values.size()), borrowed);
    }
    data.AddArray(array);
    if (data.GetScalars() == nullptr && declared.components == 1) {
        data.SetActiveScalars(declared.name.c_str());
    }
}

void set_geometry(vtkImageData& image, const std::vector<ImageAxis>& axes) {
    std::array<int, 3> counts{1, 1, 1};
    std::array<double, 3> origin{};
    std::array<double, 3> spacing{axes[0].spacing, axes[0].spacing, axes[0].spacing};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        counts.at(axis) = axes[axis].count;
        origin.at(axis) = axes[axis].first;
        spacing.at(axis) = axes[axis].spacing;
    }
    image.SetDimensions(counts.data());
    image.SetOrigin(origin.data());
    image.SetSpacing(spacing.data());
}

} // namespace

void write_image(const std::filesystem::path& file, const Frame& frame, const Outputs& outputs) {
    const vtkNew<vtkImageData> image;
    set_geometry(*image, frame.axes);
    for (const Field& field : frame.fields) {
        const FieldOutput& declared = declaration_of(field.name, outputs.fields);
        std::visit([&](const auto& values) { add_array(*image->GetPointData(), declared, values); }, field.values);
    }
    const vtkNew<vtkDoubleArray> time;
    time->SetName("TimeValue");
    time->InsertNextValue(frame.time);
    image->GetFieldData()->AddArray(time);

    const vtkNew<vtkXMLImageDataWriter> writer;
    const vtkNew<vtkCallbackCommand> silence; // an error that has an observer is not printed
    writer->AddObserver(vtkCommand::ErrorEvent, silence);
    writer->GetExecutive()->AddObserver(vtkCommand::ErrorEvent, silence);
    writer->SetInputData(image);
    writer->SetHeaderTypeToUInt64();
    writer->EncodeAppendedDataOff();
    writer->SetCompressorTypeToLZ4(); // zlib packs computed numbers little better, and is slower than a GPU makes them
    writer->SetBlockSize(1 << 20);
    write_then_rename(file, [&](const std::filesystem::path& partial) {
        writer->SetFileName(partial.c_str());
        if (writer->Write() != 1 || writer->GetErrorCode() != vtkErrorCode::NoError) {
            fail_to_write(file, vtkErrorCode::GetStringFromErrorCode(writer->GetErrorCode()));
        }
    });
}

void write_collection(const std::filesystem::path& file, const std::vector<double>& times,
                      std::string (*file_of)(std::size_t frame)) {
    std::string xml = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        xml += fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n", times[frame], file_of(frame));
    }
    write_text(file, xml + "  </Collection>\n</VTKFile>\n");
}

} // namespace lockstep
