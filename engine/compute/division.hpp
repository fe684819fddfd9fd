#pragma once

#include "engine/compute/collectives.hpp"

namespace lockstep {

/// How an array is divided among ranks. Each rank keeps its stretches of the whole end to end.
struct Division {
    using Visit = std::function<void(std::size_t first, std::size_t count)>;

    Ranks ranks;
    std::size_t whole = 0; ///< its length

    /// Visits the stretches of a rank, in order. Only the first rank asks for those of others.
    std::function<void(int rank, const Visit&)> stretches_of;

    /// Copies a rank's stretches out of the whole.
    template <class T>
    void pick(int rank, const T* all, T* own) const {
        stretches_of(rank, [&](std::size_t first, std::size_t count) { own = std::copy_n(all + first, count, own); });
    }

    [[nodiscard]] std::size_t own_length() const {
        if (!ranks.are_many()) {
            return whole;
        }
        std::size_t length = 0;
        stretches_of(ranks.own, [&](std::size_t /*first*/, std::size_t count) { length += count; });
        return length;
    }

    /// The whole array, on the first rank. The others get none.
    template <class T>
    [[nodiscard]] std::vector<T> gather(std::span<const T> own) const {
        if (!ranks.are_many()) {
            return {own.begin(), own.end()};
        }
        std::vector<T> all(ranks.is_first() ? whole : 0);
        gather_each(ranks, own, [&](int rank, std::span<const T> part) {
            stretches_of(rank, [&](std::size_t first, std::size_t count) {
                std::copy_n(part.begin(), count, all.begin() + first);
                part = part.subspan(count);
            });
        });
        return all;
    }

    /// The same, with no copy on a rank that is alone.
    template <class T>
    [[nodiscard]] std::vector<T> gather(std::vector<T> own) const {
        return ranks.are_many() ? gather(std::span<const T>(own)) : std::move(own);
    }

    /// The same from an array of a back end.
    template <class Backend, class T>
    [[nodiscard]] std::vector<T> gather(const Backend& backend, const T* own) const {
        const std::size_t length = own_length();
        return gather(std::span(backend.view(own, length).get(), length));
    }

    /// Each rank's part of the whole array that the first has.
    template <class T>
    [[nodiscard]] std::vector<T> scatter(std::vector<T> all) const {
        if (!ranks.are_many()) {
            return all;
        }
        std::vector<T> own(own_length());
        ranks.transport->scatter(std::as_writable_bytes(std::span(own)), [&](int rank, Transport::Bytes part) {
            pick(rank, all.data(), reinterpret_cast<T*>(part.data()));
        });
        return own;
    }
};

/// Of items that are dealt out as in a `Hand`, with `width` values for each.
inline Division dealt(const Ranks& ranks, std::size_t items, std::size_t width = 1) {
    return {ranks, items * width, [=](int rank, const Division::Visit& visit) {
                for (std::size_t item = rank; item < items && width > 0; item += ranks.count) {
                    visit(item * width, width);
                }
            }};
}

} // namespace lockstep
