// Wavefront OBJ.
#include "engine/input/surface_mesh.hpp"
#include "engine/input/word_lines.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace lockstep {
namespace {

using Words = std::span<const std::string_view>;

/// What only a renderer needs.
bool is_passed_over(std::string_view keyword) {
    static const std::set<std::string_view> keywords{
        "vt",     "vn",  "vp",    "vc",       "s",        "mg",         "mtllib",    "usemtl", "maplib",
        "usemap", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech",  "stech"};
    return keywords.contains(keyword);
}

bool is_free_form(std::string_view keyword) {
    static const std::set<std::string_view> keywords{"cstype", "deg", "bmat", "step", "curv", "curv2", "surf"};
    return keywords.contains(keyword);
}

class ObjReader {
public:
    explicit ObjReader(const std::filesystem::path& file) : file_(file), lines_(file) {}

    SurfaceMesh read() {
        while (lines_.advance()) {
            const std::vector<std::string_view> words = split_words(whole_statement());
            if (!words.empty()) {
                take(lower_case(words[0]), Words(words).subspan(1));
            }
        }
        if (highest_ > std::ssize(mesh_.points)) {
            refuse_line(file_, line_of_highest_,
                        fmt::format("there is no vertex {}, since the file has {}", highest_, mesh_.points.size()));
        }
        if (mesh_.points.empty()) {
            refuse_file(file_, "it has no vertices");
        }
        return std::move(mesh_);
    }

private:
    /// Without its comment, and with the lines that a backslash joins to it. A # within a name is part of it.
    std::string_view whole_statement() {
        statement_.clear();
        do {
            const std::string_view line = lines_.line();
            const bool has_names = line.starts_with("g ") || line.starts_with("o ");
            statement_ += trimmed(line.substr(0, line.find(has_names ? " #" : "#")));
            if (!statement_.ends_with('\\') || statement_.starts_with("mtllib")) {
                break;
            }
            statement_.back() = ' ';
        } while (lines_.advance());
        return statement_;
    }

    void take(const std::string& keyword, Words words) {
        if (keyword == "v") {
            if (words.size() < 3) {
                lines_.refuse("a vertex needs x, y and z");
            }
            mesh_.points.push_back({lines_.number(words[0]), lines_.number(words[1]), lines_.number(words[2])});
        } else if (keyword == "f" || keyword == "fo" || keyword == "l" || keyword == "p") {
            add_cell(keyword == "p" ? 0 : keyword == "l" ? 1 : 2, words);
        } else if (keyword == "o" || keyword == "g") {
            name_what_follows(keyword == "o", words);
        } else if (is_free_form(keyword)) {
            lines_.refuse(
                "it has NURBS curves or surfaces; mesh them in the modeller, and export polygons and polylines");
        } else if (!is_passed_over(keyword)) {
            lines_.refuse(in_quotes(keyword) + " is no statement of an OBJ file");
        }
    }

    /// `g a b` names two groups, but some modellers mean one name with a space, so it gives that too.
    void name_what_follows(bool is_object, Words words) {
        std::vector<std::string>& names = is_object ? object_ : groups_;
        names.assign(words.begin(), words.end());
        if (names.size() > 1) {
            names.push_back(joined(names, " "));
            names.erase(names.begin(), is_object ? names.end() - 1 : names.begin());
        }
        std::set<SurfaceMesh::Group*> distinct;
        for (const auto* list : {&object_, &groups_}) {
            for (const std::string& name : *list) {
                distinct.insert(&mesh_.groups[name]);
            }
        }
        members_of_.assign(distinct.begin(), distinct.end());
    }

    void add_cell(int dimension, Words words) {
        if (std::ssize(words) <= dimension) {
            lines_.refuse(fmt::format("expected at least {} vertices, found {}", dimension + 1, words.size()));
        }
        corners_.clear();
        for (const std::string_view word : words) {
            corners_.push_back(vertex(lines_.integer(word.substr(0, word.find('/')))));
        }
        mesh_.add(dimension, corners_, members_of_);
    }

    /// A negative number counts back from the last vertex so far. A positive one may be of a vertex still to come.
    int vertex(std::int64_t number) {
        if (number == 0 || -number > std::ssize(mesh_.points)) {
            lines_.refuse(fmt::format("there is no vertex {}; they count from 1, or back from -1", number));
        }
        if (number > highest_) {
            highest_ = number;
            line_of_highest_ = lines_.line_number();
        }
        return int(number > 0 ? number - 1 : std::ssize(mesh_.points) + number);
    }

    const std::filesystem::path& file_;
    WordLines lines_;
    SurfaceMesh mesh_;
    std::string statement_;
    std::vector<int> corners_;
    std::vector<std::string> object_;
    std::vector<std::string> groups_;
    std::vector<SurfaceMesh::Group*> members_of_;
    std::int64_t highest_ = 0;
    std::size_t line_of_highest_ = 0;
};

} // namespace

SurfaceMesh read_obj(const std::filesystem::path& file) {
    return ObjReader(file).read();
}

} // namespace lockstep
