#pragma once

#include "engine/scenario/diagnostic.hpp"
#include "engine/scenario/formula.hpp"
#include "engine/scenario/input_error.hpp"

#include <filesystem>
#include <functional>
#include <set>

namespace lockstep {

/// The reading of one scenario. It gathers every error, so that all are shown at once, and fills the document with
/// the defaults that were taken.
class Reading {
public:
    /// Files that the scenario names are found from `folder`.
    Reading(Node document, std::filesystem::path folder);

    Node& document() { return document_; }
    [[nodiscard]] const Node& document() const { return document_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    [[nodiscard]] const Scope& parameters() const { return parameters_; }
    void define_parameter(const std::string& name, double value) { parameters_.constants[name] = value; }

    void error(Diagnostic diagnostic);
    void error(const Node& node, const std::string& message, const std::string& hint = {});

    /// An error of the key at a dotted path. If the key was not written, the map that lacks it is shown.
    void error(const std::string& path, const std::string& message, const std::string& hint = {});
    /// Where an error of the key at a dotted path is shown, for one that can only be found once the run starts.
    [[nodiscard]] Diagnostic place_of(const std::string& path) const;

    void warn(const std::string& path, const std::string& message);

    /// Does `work`, and takes an InputError that it throws as an error of the value. Returns whether there was none.
    bool attempt(const Node& node, const std::function<void()>& work);
    bool attempt(const std::string& path, const std::function<void()>& work);

    /// Whether the value at `path`, and all of its parts, could be read. A check of several keys asks this first.
    [[nodiscard]] bool is_sound(const std::string& path) const;

    /// The same for `model`, and for the parameters that its formulas use.
    [[nodiscard]] bool is_model_sound() const { return is_sound("model") && is_sound("parameters"); }
    [[nodiscard]] bool has_errors() const { return !unsound_.empty(); }
    void throw_if_errors() const;

    /// Writes a default that depends on other keys into the document, as YAML.
    void fill(const std::string& path, const std::string& yaml);

    /// Where the hash of an input is kept, so that a file which is named many times is hashed once. It starts empty.
    std::string& hash_of(const std::filesystem::path& file) { return hashes_[file]; }

    [[nodiscard]] const std::map<std::filesystem::path, std::string>& hashes() const { return hashes_; }

    /// Notes that an error is this build's fault, not the scenario's.
    void note_missing_library(const std::string& name) { missing_library_ = name; }
    [[nodiscard]] const std::string& missing_library() const { return missing_library_; }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// The place is found only after an error, since that may be a search.
    template <class FindPlace>
    bool attempt_at(const std::string& path, const std::function<void()>& work, FindPlace find_place);

    Node document_;
    std::filesystem::path folder_;
    Scope parameters_;
    std::vector<Diagnostic> errors_;
    std::set<std::tuple<std::string, std::string, int>> said_;
    std::map<std::filesystem::path, std::string> hashes_;
    std::vector<std::string> unsound_;
    std::vector<std::string> warnings_;
    std::string missing_library_;
};

/// A value written in the program, such as a default. Errors in it are shown at `place`.
Node made_value(const std::string& yaml, const Place& place);

} // namespace lockstep
