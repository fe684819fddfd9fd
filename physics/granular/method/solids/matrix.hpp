#pragma once

#include "engine/compute/vector3.hpp"

namespace lockstep::granular {

/// By its rows.
template <class Real>
struct Matrix {
    using Row = Vector3<Real>;

    Row x;
    Row y;
    Row z;

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real trace() const { return x.x + y.y + z.z; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Real determinant() const { return dot(x, cross(y, z)); }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Matrix cofactors() const { return {cross(y, z), cross(z, x), cross(x, y)}; }
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Matrix inverse() const { return (1 / determinant()) * cofactors().transposed(); }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Matrix transposed() const {
        return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    }

    [[nodiscard]] LOCKSTEP_HOST_DEVICE Matrix plus_identity(Real factor = 1) const {
        return {{x.x + factor, x.y, x.z}, {y.x, y.y + factor, y.z}, {z.x, z.y, z.z + factor}};
    }

    /// With the outer product of a column and a row.
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Matrix plus_outer(Row column, Row row) const {
        return {multiply_add(column.x, row, x), multiply_add(column.y, row, y), multiply_add(column.z, row, z)};
    }

    LOCKSTEP_HOST_DEVICE Row operator[](int row) const { return row == 0 ? x : row == 1 ? y : z; }

    friend LOCKSTEP_HOST_DEVICE Matrix operator+(Matrix a, Matrix b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend LOCKSTEP_HOST_DEVICE Matrix operator-(Matrix a, Matrix b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend LOCKSTEP_HOST_DEVICE Matrix operator*(Real scale, Matrix a) {
        return {scale * a.x, scale * a.y, scale * a.z};
    }
    friend LOCKSTEP_HOST_DEVICE Matrix operator*(Matrix a, Matrix b) { return {a.x * b, a.y * b, a.z * b}; }

    friend LOCKSTEP_HOST_DEVICE Row operator*(Matrix a, Row column) {
        return {dot(a.x, column), dot(a.y, column), dot(a.z, column)};
    }

    friend LOCKSTEP_HOST_DEVICE Row operator*(Row row, Matrix a) {
        return multiply_add(row.x, a.x, multiply_add(row.y, a.y, row.z * a.z));
    }
};

} // namespace lockstep::granular
