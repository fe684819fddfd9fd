#pragma once

#include "engine/compute/arrays.hpp"
#include "engine/compute/execution.hpp"

#include <cstddef>
#include <cstdint>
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
        HostView<std::byte> bytes = view_bytes(reinterpret_cast<const std::byte*>(array), count * sizeof(T));
        return {bytes, reinterpret_cast<const T*>(bytes.get())};
    }

    /// Until its work is done. Only then may another back end read its arrays.
    virtual void wait() const = 0;

    virtual void release(const void* array) = 0;
    virtual void sort(std::uint64_t* keys, std::size_t count, int low_bit, int high_bit) const = 0;
    [[nodiscard]] virtual std::size_t allocated_bytes() const = 0;

private:
    virtual std::byte* allocate_bytes(std::size_t count) = 0;
    virtual void upload_bytes(std::byte* array, std::span<const std::byte> values) const = 0;
    virtual HostView<std::byte> view_bytes(const std::byte* array, std::size_t count) const = 0;
};

/// A module's traversal for the back end of a run. A build without CUDA has no `on_gpu`, so name it through
/// LOCKSTEP_IF_CUDA.
template <class Stepper>
std::unique_ptr<Stepper> stepper_for(const Execution& execution, std::unique_ptr<Stepper> (*on_cpu)(Precision, int),
                                     std::type_identity_t<std::unique_ptr<Stepper> (*)(Precision)> on_gpu) {
    return execution.backend == Backend::cuda && on_gpu != nullptr ? on_gpu(execution.precision)
                                                                   : on_cpu(execution.precision, execution.threads);
}

/// A new `Traversal<float>` or `Traversal<double>`.
template <class Stepper, template <class> class Traversal, class... Arguments>
std::unique_ptr<Stepper> stepper_in(Precision precision, Arguments... arguments) {
    if (precision == Precision::float32) {
        return std::make_unique<Traversal<float>>(arguments...);
    }
    return std::make_unique<Traversal<double>>(arguments...);
}

#ifdef LOCKSTEP_WITH_CUDA
#define LOCKSTEP_IF_CUDA(function) function
#else
#define LOCKSTEP_IF_CUDA(function) nullptr
#endif

/// An array of zeros that is released at the end of its scope.
template <class T>
class Temporary {
public:
    Temporary(AnyBackend& backend, std::size_t count)
        : backend_(backend), count_(count), array_(backend.allocate<T>(count)) {}

    Temporary(AnyBackend& backend, const std::vector<T>& values) : Temporary(backend, values.size()) {
        backend.upload(array_, std::span<const T>(values));
    }

    ~Temporary() { backend_.release(array_); }
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;

    [[nodiscard]] T* get() const { return array_; }
    [[nodiscard]] std::vector<T> values() const { return download(backend_, array_, count_); }

private:
    AnyBackend& backend_;
    std::size_t count_;
    T* array_;
};

/// Gives an interface that derives from `AnyBackend` the arrays of `Cpu` or `Cuda`.
template <class Backend, class Interface>
class OnBackend : public Interface {
public:
    void wait() const override { backend_.wait(); }
    void release(const void* array) override { backend_.release(array); }

    void sort(std::uint64_t* keys, std::size_t count, int low_bit, int high_bit) const override {
        backend_.sort(keys, count, low_bit, high_bit);
    }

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
