#pragma once

#include "engine/compute/random_value.hpp"
#include "engine/scenario/keys.hpp"
#include "engine/scenario/units.hpp"

/// The types of single values. Those that hold other values are in collections.hpp.
namespace lockstep {

/// A number with its unit, or a formula over the parameters, as a value in `unit`.
Type<double> quantity(const std::string& unit, Range range = {});

/// A whole number, or a formula that gives one.
Type<std::int64_t> count(Range range = not_negative);

Type<bool> flag();
Type<std::string> text();

/// One of `words`, in any case.
Type<std::string> word(const std::vector<std::string>& words);

/// A quantity, or a formula that may also use `variables`.
Type<Formula> formula(const std::string& unit, const std::vector<std::string>& variables);

/// A quantity, or a map that names a distribution.
Type<RandomValue> random_value(const std::string& unit);

/// The share of the draws of a random value that are below `bound`.
double share_below(const RandomValue& value, double bound);

/// A value that the caller reads later, when it knows enough to.
template <class Owner>
Type<Owner> read_later(Shape shape) {
    return {std::move(shape), [](Node&, Owner&, Reading&) {}};
}

/// Notes the value in the node too.
double read_quantity(Node& node, const std::string& unit, const Reading& reading, Range range = {});

/// The number that a node was read as, in the unit in which it is stored; that is empty if it is not known.
std::optional<Quantity> stored_quantity(const Node& node);

/// Throws an InputError that says what the value must be.
void require_within(double value, Range range, const std::string& unit);

/// `number` as a count. Throws an InputError if it is not whole or is out of range.
std::int64_t whole_number(double number, Range range);

/// The place of a node's word among `words`.
std::size_t read_word(const Node& node, const std::vector<std::string>& words);

/// Whether the node is this word, in any case.
bool is_word(const Node& node, std::string_view word);

} // namespace lockstep
