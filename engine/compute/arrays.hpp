#pragma once

#include <memory>
#include <span>
#include <vector>

/// What is done with arrays in the same way on either back end.
namespace lockstep {

/// A back end's array as the host may read it.
template <class T>
using HostView = std::shared_ptr<const T[]>; // NOLINT(modernize-avoid-c-arrays)

/// Advises the system that a new block of host memory will be filled. With small pages that takes far longer than a
/// copy.
void prefer_huge_pages(void* block, std::size_t bytes);

/// A new array of the back end with these values, each converted to T.
template <class T, class Backend, class From>
T* array_of(Backend& backend, const std::vector<From>& values) {
    T* array = backend.template allocate<T>(values.size());
    if constexpr (std::is_same_v<T, From>) {
        backend.upload(array, std::span<const T>(values));
    } else {
        const std::vector<T> converted(values.begin(), values.end());
        backend.upload(array, std::span<const T>(converted));
    }
    return array;
}

template <class T, class Backend>
std::vector<T> download(const Backend& backend, const T* array, std::size_t count) {
    const HostView<T> values = backend.view(array, count);
    return std::vector<T>(values.get(), values.get() + count);
}

} // namespace lockstep
