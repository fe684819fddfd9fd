#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace lockstep {

template <class Number, class T>
constexpr std::size_t numbers_in = sizeof(T) / sizeof(Number); // NOLINT(bugprone-sizeof-expression): T may be a Number

/// A checkpoint that is being saved or restored. One function serves for both: it names each item of its state, and
/// the archive either reads or writes it. Names may hold slashes, to group items.
class Archive {
public:
    virtual ~Archive() = default;

    [[nodiscard]] virtual bool is_restoring() const = 0;

    /// On several ranks, what is named here is the same on all: the first saves it, and all get it back. This gives the
    /// archive for what the first rank alone holds, and none on the others.
    virtual Archive* on_first_rank() { return this; }

    /// A restored array takes the stored length.
    virtual void array(const std::string& name, std::vector<float>& values) = 0;
    virtual void array(const std::string& name, std::vector<double>& values) = 0;
    virtual void array(const std::string& name, std::vector<std::int64_t>& values) = 0;
    virtual void array(const std::string& name, std::vector<std::int32_t>& values) = 0;

    using Numbers = std::variant<std::span<const float>, std::span<const double>, std::span<const std::int64_t>,
                                 std::span<const std::int32_t>>;

    /// Saves the values from `first` on of an array of `length`, so that a large one needs no copy of the whole. The
    /// parts come in order, and only one starts at 0. An empty array has that one too.
    virtual void save_part(const std::string& name, std::size_t length, std::size_t first, Numbers part) = 0;

    /// The values of a part: enough to be written at full speed, and few enough to stay in memory that is in use.
    static constexpr std::size_t part_length = 1 << 20;

    virtual void text(const std::string& name, std::string& text) = 0;

    /// Whether the checkpoint being restored is from before there was such a text.
    [[nodiscard]] virtual bool lacks_text(const std::string& /*name*/) const { return false; }

    /// An array whose length is known. A stored one of another length is an error.
    template <class T>
    void array(const std::string& name, std::vector<T>& values, std::size_t length) {
        array(name, values);
        if (values.size() != length) {
            refuse(name + " has " + std::to_string(values.size()) + " values, not " + std::to_string(length));
        }
    }

    template <class T>
    void number(const std::string& name, T& value) {
        std::vector<T> values{value};
        array(name, values, 1);
        value = values[0];
    }

    /// How many items there are, as `name`/count, so that their columns can follow.
    template <class Item>
    void count_of(const std::string& name, std::vector<Item>& items) {
        std::int64_t count = std::ssize(items);
        number(name + "/count", count);
        items.resize(count);
    }

    /// One number of each item, which is a member or what `part(item)` refers to. The items are there already.
    template <class Item, class Part>
    void column(const std::string& name, std::vector<Item>& items, const Part& part) {
        using Number = std::remove_reference_t<std::invoke_result_t<Part, Item&>>;
        std::vector<std::conditional_t<std::is_integral_v<Number>, std::int64_t, Number>> values(items.size());
        std::transform(items.begin(), items.end(), values.begin(), [&](Item& item) { return std::invoke(part, item); });
        array(name, values, items.size());
        for (std::size_t index = 0; index < items.size(); ++index) {
            std::invoke(part, items[index]) = Number(values[index]);
        }
    }

    /// Structs that hold nothing but numbers of one type, stored as one array of those.
    template <class Number, class Item>
    void structs(const std::string& name, std::vector<Item>& items) {
        constexpr std::size_t each = numbers_in<Number, Item>;
        std::vector<Number> numbers(items.size() * each);
        std::ranges::copy(std::as_bytes(std::span(items)), reinterpret_cast<std::byte*>(numbers.data()));
        array(name, numbers);
        if (numbers.size() % each != 0) {
            refuse(name + " has the wrong length");
        }
        items.resize(numbers.size() / each);
        std::ranges::copy(std::as_bytes(std::span(numbers)), reinterpret_cast<std::byte*>(items.data()));
    }

    template <class Number, class Item>
    void structs(const std::string& name, std::vector<Item>& items, std::size_t count) {
        structs<Number>(name, items);
        if (items.size() != count) {
            refuse(name + " has the wrong length");
        }
    }

    /// Throws an InputError that names the checkpoint.
    [[noreturn]] virtual void refuse(const std::string& cause) const = 0;
};

} // namespace lockstep
