#pragma once

#include "engine/compute/any_backend.hpp"
#include "engine/compute/execution.hpp"

namespace lockstep {

/// Calls `use` with a zero of the run's real type.
template <class Use>
auto with_real(Precision precision, const Use& use) {
    return precision == Precision::float32 ? use(0.0F) : use(0.0);
}

inline void* allocate_reals(AnyBackend& backend, Precision precision, std::size_t count) {
    return backend.allocate<std::byte>(count * bytes_of(precision));
}

/// Some numbers of an array in the run's precision.
inline std::vector<double> download_reals(const AnyBackend& backend, Precision precision, const void* array,
                                          std::size_t first, std::size_t count) {
    return with_real(precision, [&]<class Real>(Real) {
        const HostView<Real> values = backend.view(static_cast<const Real*>(array) + first, count);
        return std::vector<double>(values.get(), values.get() + count);
    });
}

inline void upload_reals(const AnyBackend& backend, Precision precision, void* array, std::size_t first,
                         const std::vector<double>& values) {
    with_real(precision, [&]<class Real>(Real) {
        const std::vector<Real> converted(values.begin(), values.end());
        backend.upload(static_cast<Real*>(array) + first, std::span(converted));
    });
}

} // namespace lockstep
