#pragma once

#include "physics/heart/solver/stepper.hpp"

namespace lockstep::heart {

/// The items that pass a test, numbered in their order. The arrays belong to the back end.
struct Selection {
    std::vector<SelectionWord> words;
    const SelectionWord* stored_words = nullptr;
    int count = 0;

    template <class Test>
    Selection(Stepper& backend, const Test& test, int items) {
        const int length = maths::parts_to_cover(items, 32);
        auto* stored = backend.allocate<SelectionWord>(length);
        backend.run(Select<Test>{test, items, stored}, length);
        words = download(backend, stored, length);
        for (SelectionWord& word : words) {
            word.before = count;
            count += count_bits(word.bits);
        }
        backend.upload(stored, std::span<const SelectionWord>(words));
        stored_words = stored;
    }
};

/// The items of a selection, as a new array.
inline const int* list_of_selected(Stepper& backend, const SelectionWord* words, std::size_t length, int count) {
    int* items = backend.allocate<int>(count);
    backend.run(ListSelected{words, items}, std::int64_t(length));
    return items;
}

/// The voxels that pass a test, as a new array, and their number.
template <class Test>
std::pair<const int*, int> voxels_that(const Test& test, Stepper& backend, int voxels) {
    const Selection selection(backend, test, voxels);
    const int* listed = list_of_selected(backend, selection.stored_words, selection.words.size(), selection.count);
    backend.release(selection.stored_words);
    return {listed, selection.count};
}

} // namespace lockstep::heart
