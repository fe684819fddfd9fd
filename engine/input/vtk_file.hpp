#pragma once

#include "engine/input/solid.hpp"

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

/// What the readers of VTK's files share.
namespace lockstep::vtk_file {

/// Of a legacy or an XML file. It has at least one point.
vtkSmartPointer<vtkDataSet> read_data_set(const std::filesystem::path& file);

std::vector<Vector3<double>> points_of(const std::filesystem::path& file, vtkDataSet& data);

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
FoundArray find_array(const std::filesystem::path& file, vtkDataSet& data, const ArrayChoice& choice);

} // namespace lockstep::vtk_file
