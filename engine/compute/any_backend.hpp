#pragma once

#include "engine/compute/arrays.hpp"

#include <cstddef>
#include <utility>

namespace lockstep {

/// The arrays of a back end that is chosen at run time. With it, a module's host code is compiled once, and not by
/// nvcc.
class AnyBackend {
public:
    virtual ~AnyBackend() = default;

    template <class T>
    T* allocate(std::size_t count) {
        return reinterpret_cast<T*>(allocate_bytes(count * sizeof(T)));
    }

    template <class T>
    void upload(T* array, std::span<const T> values) const {
        upload_bytes(reinterpret_cast<std::byte*>(array), std::as_bytes(values));
    }

    template <class T>
    HostView<T> view(const T* array, std::size_t count) const {
        const HostView<std::byte> bytes = view_bytes(reinterpret_cast<const std::byte*>(array), count * sizeof(T));
        return {bytes, reinterpret_cast<const T*>(bytes.get())};
    }

    [[nodiscard]] virtual std::size_t allocated_bytes() const = 0;

private:
    virtual std::byte* allocate_bytes(std::size_t count) = 0;
    virtual void upload_bytes(std::byte* array, std::span<const std::byte> values) const = 0;
    virtual HostView<std::byte> view_bytes(const std::byte* array, std::size_t count) const = 0;
};

/// Gives an interface that derives from `AnyBackend` the arrays of `Cpu` or `Cuda`.
template <class Backend, class Interface>
class OnBackend : public Interface {
public:
    [[nodiscard]] std::size_t allocated_bytes() const override { return backend_.allocated_bytes(); }

protected:
    explicit OnBackend(Backend backend) : backend_(std::move(backend)) {}

    Backend backend_;

private:
    std::byte* allocate_bytes(std::size_t count) override { return backend_.template allocate<std::byte>(count); }

    void upload_bytes(std::byte* array, std::span<const std::byte> values) const override {
        backend_.upload(array, values);
    }

    HostView<std::byte> view_bytes(const std::byte* array, std::size_t count) const override {
        return backend_.view(array, count);
    }
};

} // namespace lockstep
