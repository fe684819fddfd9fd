#pragma once

#include "engine/compute/division.hpp"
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
        if (archive_.is_restoring()) {
            std::vector<T> values;
            archive_.array(name, values, count);
            return backend_.upload(array, std::span<const T>(values));
        }
        for (std::size_t first = 0; first < std::max<std::size_t>(count, 1); first += Archive::part_length) {
            const std::size_t length = std::min(count - first, Archive::part_length);
            archive_.save_part(name, count, first, std::span(backend_.view(array + first, length).get(), length));
        }
    }

    /// One of which each rank holds its own part. It is stored whole, as on one rank.
    template <class T>
    void array(const std::string& name, T* own, const Division& division) const {
        if (!division.ranks.are_many()) {
            return array(name, own, division.whole);
        }
        std::vector<T> values = archive_.is_restoring() ? std::vector<T>() : division.gather(backend_, own);
        if (Archive* whole = archive_.on_first_rank()) {
            whole->array(name, values, division.whole);
        }
        if (archive_.is_restoring()) {
            backend_.upload(own, std::span<const T>(division.scatter(std::move(values))));
        }
    }

    /// Of structs that hold nothing but doubles.
    template <class T>
    void doubles(const std::string& name, T* items, std::size_t count) const {
        array(name, reinterpret_cast<double*>(items), count * (sizeof(T) / sizeof(double)));
    }

    /// In the run's precision. The extent is a count or a division.
    template <class Extent>
    void reals(const std::string& name, void* values, const Extent& extent) const {
        with_real(precision_, [&]<class Real>(Real) { array(name, static_cast<Real*>(values), extent); });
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
