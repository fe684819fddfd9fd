#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace lockstep {

/// Things that are dear to make or to destroy, kept for the next thread that needs one. They are never destroyed.
template <class T>
class Spares {
public:
    /// `make()` gives a pointer to a new one, if none is spare.
    template <class Make>
    std::shared_ptr<T> borrow(const Make& make) {
        T* const spare = take();
        return {spare != nullptr ? spare : make(), [this](T* thing) { put(thing); }};
    }

private:
    T* take() {
        const std::scoped_lock lock(mutex_);
        if (things_.empty()) {
            return nullptr;
        }
        T* const last = things_.back();
        things_.pop_back();
        return last;
    }

    void put(T* thing) {
        const std::scoped_lock lock(mutex_);
        things_.push_back(thing);
    }

    std::mutex mutex_;
    std::vector<T*> things_;
};

} // namespace lockstep
