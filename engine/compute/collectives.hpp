#pragma once

#include "engine/compute/transport.hpp"

#include <algorithm>
#include <bit>

/// What ranks do together. Each rank must make the same calls in the same order. They cost nothing on a rank that is
/// alone, and throw a RankFailure if another rank has failed. No real numbers are added, so no result depends on the
/// number of ranks.
namespace lockstep {

template <class Values>
Transport::Room room_in(Values& values) {
    return [&values](std::size_t bytes) {
        values.resize(bytes / sizeof(values[0]));
        return reinterpret_cast<std::byte*>(values.data());
    };
}

/// The values of all ranks, in their order, on each. They are a vector or a string.
template <class Values>
Values all_gather(const Ranks& ranks, Values own) {
    if (!ranks.are_many()) {
        return own;
    }
    Values all;
    ranks.transport->all_gather(std::as_bytes(std::span(own)), room_in(all));
    return all;
}

/// The first rank calls `take(rank, values)` for each in turn. That must not throw.
template <class T, class Take>
void gather_each(const Ranks& ranks, std::span<const T> own, const Take& take) {
    if (!ranks.are_many()) {
        return take(0, own);
    }
    ranks.transport->gather(std::as_bytes(own), [&](int rank, Transport::ConstBytes bytes) {
        take(rank, std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)));
    });
}

/// The values of all ranks, in their order, on the first. The others get none.
template <class T>
std::vector<T> gather(const Ranks& ranks, std::span<const T> own) {
    std::vector<T> all;
    gather_each(ranks, own,
                [&](int /*rank*/, std::span<const T> part) { all.insert(all.end(), part.begin(), part.end()); });
    return all;
}

/// Sends each rank its part, and returns the parts that all have for this one, in their order.
template <class T>
std::vector<T> all_to_all(const Ranks& ranks, const std::vector<std::vector<T>>& parts) {
    if (!ranks.are_many()) {
        return parts[0];
    }
    std::vector<Transport::ConstBytes> bytes(parts.size());
    std::ranges::transform(parts, bytes.begin(), [](const auto& part) { return std::as_bytes(std::span(part)); });
    std::vector<T> own;
    ranks.transport->all_to_all(bytes, room_in(own));
    return own;
}

/// Gives the others the vector or string of the first rank.
template <class Values>
void broadcast(const Ranks& ranks, Values& values) {
    if (ranks.are_many()) {
        ranks.transport->broadcast(std::as_writable_bytes(std::span(values)), room_in(values));
    }
}

/// Element by element, on each rank.
inline std::vector<std::int64_t> combine(const Ranks& ranks, std::vector<std::int64_t> values,
                                         Combination combination = Combination::sum) {
    if (ranks.are_many()) {
        ranks.transport->combine(values, combination);
    } else if (combination == Combination::sum_before) {
        std::fill(values.begin(), values.end(), 0);
    }
    return values;
}

inline std::int64_t sum_of(const Ranks& ranks, std::int64_t own) {
    return combine(ranks, {own})[0];
}

inline std::int64_t greatest_of(const Ranks& ranks, std::int64_t own) {
    return combine(ranks, {own}, Combination::greatest)[0];
}

inline std::int64_t least_of(const Ranks& ranks, std::int64_t own) {
    return -greatest_of(ranks, -own);
}

inline bool on_any(const Ranks& ranks, bool is_so) {
    return greatest_of(ranks, is_so ? 1 : 0) != 0;
}

inline void wait_for_all(const Ranks& ranks) {
    sum_of(ranks, 0);
}

/// Of amounts that are not negative, such as seconds. Those are ordered as their bits are.
inline double largest_of(const Ranks& ranks, double amount) {
    return std::bit_cast<double>(greatest_of(ranks, std::bit_cast<std::int64_t>(amount)));
}

/// The first text that is not empty.
inline std::string first_said(const Ranks& ranks, const std::string& own) {
    const std::string all = all_gather(ranks, own.empty() ? own : own + '\0');
    return all.substr(0, all.find('\0'));
}

/// Joins arrays of which each item is set on one rank at the most, and is all zeros on the others.
template <class T>
void merge(const Ranks& ranks, std::vector<T>& items) {
    static_assert(sizeof(T) % sizeof(std::int64_t) == 0);
    if (ranks.are_many()) {
        std::vector<std::int64_t> words(items.size() * (sizeof(T) / sizeof(std::int64_t)));
        std::ranges::copy(std::as_bytes(std::span(items)), reinterpret_cast<std::byte*>(words.data()));
        ranks.transport->combine(words, Combination::either_bit);
        std::ranges::copy(std::as_bytes(std::span(words)), reinterpret_cast<std::byte*>(items.data()));
    }
}

} // namespace lockstep
