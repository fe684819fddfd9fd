// Puts every large container of the program on huge pages. With small ones, the faults of a fresh array take longer
// than most passes over it.
#include "engine/compute/arrays.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#ifndef __SANITIZE_ADDRESS__ // which has its own

void* operator new(std::size_t bytes) {
    constexpr std::size_t large = 4 << 20;
    void* block = std::malloc(std::max<std::size_t>(bytes, 1));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    if (bytes >= large) {
        lockstep::prefer_huge_pages(block, bytes);
    }
    return block;
}

void operator delete(void* block) noexcept {
    std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept {
    std::free(block);
}

#endif
