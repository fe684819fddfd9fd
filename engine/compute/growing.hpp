#pragma once

#include "engine/compute/any_backend.hpp"

namespace lockstep {

/// An array of a back end whose length is not known in advance.
template <class T>
class Growing {
public:
    explicit Growing(AnyBackend& backend) : backend_(backend) {}
    ~Growing() { backend_.release(array_); }
    Growing(const Growing&) = delete;
    Growing& operator=(const Growing&) = delete;

    /// Makes room for `count` values, and keeps only the first `kept`. The array may move.
    T* reserve(std::size_t count, std::size_t kept = 0) {
        if (count > capacity_) {
            const std::vector<T> values = download(backend_, array_, kept);
            backend_.release(std::exchange(array_, nullptr));
            capacity_ = capacity_ == 0 ? count : count + count / 8;
            array_ = backend_.allocate<T>(capacity_);
            backend_.upload(array_, std::span<const T>(values));
        }
        return array_;
    }

    /// Puts values behind the first `kept`.
    T* put(std::span<const T> values, std::size_t kept = 0) {
        backend_.upload(reserve(kept + values.size(), kept) + kept, values);
        return array_;
    }

    [[nodiscard]] T* get() const { return array_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }

    /// Both must be of one back end.
    void swap(Growing& other) noexcept {
        std::swap(array_, other.array_);
        std::swap(capacity_, other.capacity_);
    }

private:
    AnyBackend& backend_;
    T* array_ = nullptr;
    std::size_t capacity_ = 0;
};

} // namespace lockstep
