#pragma once

#include "engine/compute/portable.hpp"

#include <array>
#include <cstddef>
#include <utility>

namespace lockstep {

/// A row of small structs, stored member by member so that a loop over the row vectorises. `Item` is a flat struct of
/// two to six members of type `Real`.
template <class Item, class Real, int Length>
class Lanes {
public:
    LOCKSTEP_HOST_DEVICE Item operator[](int lane) const { return gather(lane, std::make_index_sequence<count>()); }

    LOCKSTEP_HOST_DEVICE void set(int lane, const Item& item) {
        if constexpr (count == 2) {
            const auto& [a, b] = item;
            scatter(lane, a, b);
        } else if constexpr (count == 3) {
            const auto& [a, b, c] = item;
            scatter(lane, a, b, c);
        } else if constexpr (count == 4) {
            const auto& [a, b, c, d] = item;
            scatter(lane, a, b, c, d);
        } else if constexpr (count == 5) {
            const auto& [a, b, c, d, e] = item;
            scatter(lane, a, b, c, d, e);
        } else {
            const auto& [a, b, c, d, e, f] = item;
            scatter(lane, a, b, c, d, e, f);
        }
    }

    /// The row of one member.
    std::array<Real, Length>& row_of(int member) { return members_[member]; }

private:
    static constexpr std::size_t count = sizeof(Item) / sizeof(Real);

    template <std::size_t... Member>
    [[nodiscard]] LOCKSTEP_HOST_DEVICE Item gather(int lane, std::index_sequence<Member...> /*members*/) const {
        return {members_[Member][lane]...};
    }

    template <class... Values>
    LOCKSTEP_HOST_DEVICE void scatter(int lane, Values... values) {
        std::size_t member = 0;
        ((members_[member++][lane] = values), ...);
    }

    std::array<std::array<Real, Length>, count> members_;
};

} // namespace lockstep
