#include "engine/compute/cpu.hpp"
#include "engine/compute/maths.hpp"

#include <utility>

namespace lockstep {

/// A radix sort from the lowest digit. Each part of the keys counts its digits, and then moves them to their places.
void Cpu::sort(std::uint64_t* keys, std::size_t count, int low_bit, int high_bit) const {
    if (count < 2 || high_bit <= low_bit) {
        return;
    }
    const int passes = maths::parts_to_cover(high_bit - low_bit, count < 100'000 ? 8 : 11);
    const int digit_bits = maths::parts_to_cover(high_bit - low_bit, passes);
    const int parts = int(std::min<std::size_t>(threads_, count / 100'000 + 1));
    Cpu workspace(1);
    std::uint64_t* from = keys;
    auto* to = workspace.allocate<std::uint64_t>(count);
    for (int shift = low_bit; shift < high_bit; shift += digit_bits) {
        const std::size_t digits = std::size_t(1) << std::min(digit_bits, high_bit - shift);
        std::vector<std::size_t> places(parts * digits);
        const auto for_each_key = [&](const auto& body) {
            for_each_task(parts, [&](int part, int /*worker*/) {
                std::size_t* own = &places[part * digits];
                std::for_each(from + count * part / parts, from + count * (part + 1) / parts,
                              [=](std::uint64_t key) { body(key, own[key >> shift & (digits - 1)]); });
            });
        };
        for_each_key([](std::uint64_t /*key*/, std::size_t& tally) { ++tally; });
        std::size_t placed = 0;
        for (std::size_t slot = 0; slot < places.size(); ++slot) {
            placed += std::exchange(places[slot % parts * digits + slot / parts], placed);
        }
        for_each_key([to](std::uint64_t key, std::size_t& place) { to[place++] = key; });
        std::swap(from, to);
    }
    if (from != keys) {
        std::copy_n(from, count, keys);
    }
}

} // namespace lockstep
