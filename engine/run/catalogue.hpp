#pragma once

#include "engine/model/outputs.hpp"
#include "engine/scenario/document.hpp"

#include <map>
#include <set>

namespace lockstep {

/// The names that `measure` and `expect` may use, with their units.
class Catalogue {
public:
    explicit Catalogue(const Outputs& outputs);

    /// The series or curve that a node names. It is noted as wanted. Throws an InputError if there is none.
    const CurveOutput& curve(const Node& name);

    /// The unit of the result that a node names. Throws an InputError if there is none.
    [[nodiscard]] const std::string& result_unit(const Node& name) const;

    [[nodiscard]] const std::vector<std::string>& result_names() const { return result_names_; }
    [[nodiscard]] bool has_result(const std::string& name) const { return result_units_.contains(name); }
    void add_result(const Variable& result);

    /// The series and curves that a run has to keep until its end.
    [[nodiscard]] const std::set<std::string>& wanted() const { return wanted_; }

private:
    std::map<std::string, CurveOutput> curves_;
    std::map<std::string, std::string> result_units_;
    std::vector<std::string> result_names_;
    std::set<std::string> wanted_;
};

} // namespace lockstep
