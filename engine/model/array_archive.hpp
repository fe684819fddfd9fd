#pragma once

#include "engine/compute/reals.hpp"
#include "engine/model/archive.hpp"

namespace lockstep {

/// Saves or restores arrays that have the same layout on every back end.
class ArrayArchive {
public:
    ArrayArchive(Archive& archive, const AnyBackend& backend, Precision precision)
        : archive_(archive), backend_(backend), precision_(precision) {}

    template <class T>
    void array(const std::string& name, T* array, std::size_t count) const {
        std::vector<T> values = archive_.is_restoring() ? std::vector<T>() : download(backend_, array, count);
        archive_.array(name, values, count);
        if (archive_.is_restoring()) {
            backend_.upload(array, std::span<const T>(values));
        }
    }

    /// Of structs that hold nothing but doubles.
    template <class T>
    void doubles(const std::string& name, T* items, std::size_t count) const {
        array(name, reinterpret_cast<double*>(items), count * (sizeof(T) / sizeof(double)));
    }

    /// In the run's precision.
    void reals(const std::string& name, void* values, std::size_t count) const {
        with_real(precision_, [&]<class Real>(Real) { array(name, static_cast<Real*>(values), count); });
    }

    /// Integers as wide as a real, which also keep the bits of one.
    void words(const std::string& name, void* values, std::size_t count) const {
        precision_ == Precision::float32 ? array(name, static_cast<std::int32_t*>(values), count)
                                         : array(name, static_cast<std::int64_t*>(values), count);
    }

private:
    Archive& archive_;
    const AnyBackend& backend_;
    Precision precision_;
};

} // namespace lockstep
