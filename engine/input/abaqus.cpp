// The mesh of an input file of Abaqus or CalculiX. Its materials, supports, loads and steps are passed over.
#include "engine/input/volume_mesh.hpp"
#include "engine/input/word_lines.hpp"

#include <fmt/core.h>
#include <set>
#include <unordered_map>

namespace lockstep {
namespace {

using Number = std::int64_t;
using Point = Vector3<double>;

struct Keyword {
    std::string name; ///< in lower case and with no spaces, as are the names of its parameters
    std::map<std::string, std::string> parameters;

    explicit Keyword(std::string_view line) {
        const auto plain = [](std::string_view word) { return replaced(lower_case(trimmed(word)), " ", ""); };
        const std::vector<std::string_view> parts = split(line.substr(1), ',');
        name = parts.empty() ? "" : plain(parts[0]);
        for (std::size_t part = 1; part < parts.size(); ++part) {
            const std::size_t equals = std::min(parts[part].find('='), parts[part].size());
            const std::string_view value = trimmed(parts[part].substr(std::min(equals + 1, parts[part].size())));
            parameters[plain(parts[part].substr(0, equals))] = replaced(std::string(value), "\"", "");
        }
    }

    [[nodiscard]] bool has(const std::string& parameter) const { return parameters.contains(parameter); }
    [[nodiscard]] std::string operator[](const std::string& parameter) const {
        return has(parameter) ? parameters.at(parameter) : "";
    }
};

struct Element {
    Number number = 0;
    int dimension = 0;
    std::vector<Number> nodes;
    std::size_t line = 0;
};

/// Sets of nodes or of elements. Their names have no case.
struct Sets {
    struct Member {
        Number number = 0;
        std::size_t line = 0; ///< 0 for one of a range, which may have gaps
    };

    std::map<std::string, std::vector<Member>> members;
    const char* kind = "";
};

class AbaqusReader {
public:
    explicit AbaqusReader(const std::filesystem::path& file) : file_(file), lines_(file) {}

    VolumeMesh read() {
        for (advance(); !lines_.line().empty();) {
            if (!lines_.line().starts_with('*')) {
                lines_.refuse("expected a keyword such as *NODE, found " + in_quotes(lines_.line()));
            }
            read_block(next_keyword());
        }
        list_elements();
        list_node_sets();
        if (mesh_.cells.empty()) {
            refuse_file(file_, "it has no solid elements; it needs C3D8, C3D8R or C3D4");
        }
        return std::move(mesh_);
    }

private:
    void advance() {
        while (lines_.advance() && lines_.line().starts_with("**")) {
        }
    }

    [[nodiscard]] bool is_at_data() const { return !lines_.line().empty() && !lines_.line().starts_with('*'); }

    /// A line that ends with a comma goes on in the next, if that starts with a parameter.
    Keyword next_keyword() {
        keyword_line_ = lines_.line_number();
        std::string text(lines_.line());
        const auto goes_on = [&] {
            return text.ends_with(',') && is_at_data() &&
                   (lines_.line().find('=') != std::string_view::npos || lower_case(lines_.line()) == "generate");
        };
        for (advance(); goes_on(); advance()) {
            text += lines_.line();
        }
        return Keyword(text);
    }

    [[nodiscard]] std::vector<std::string_view> values() const {
        std::vector<std::string_view> words = split(lines_.line(), ',');
        std::transform(words.begin(), words.end(), words.begin(), trimmed);
        while (!words.empty() && words.back().empty()) {
            words.pop_back();
        }
        return words;
    }

    void require_plain(const Keyword& keyword) {
        static const std::set<std::string> makers{"include", "ngen",   "nfill", "ncopy",    "nmap",
                                                  "elgen",   "elcopy", "tie",   "equation", "mpc"};
        const auto refuse = [&](const std::string& cause) { refuse_line(file_, keyword_line_, cause); };
        const bool is_mesh = keyword.name == "node" || keyword.name == "element";
        if (makers.contains(keyword.name) || (is_mesh && keyword.has("input"))) {
            refuse(fmt::format("*{} would change the mesh, and is not read; give a file that lists all nodes and "
                               "elements itself, with shared nodes where parts are joined",
                               keyword.name));
        }
        const bool is_cartesian = !keyword.has("system") || lower_case(keyword["system"]) == "r";
        if ((keyword.name == "system" && is_at_data()) || (is_mesh && !is_cartesian)) {
            refuse("nodes must be given in the global x, y and z");
        }
        if ((keyword.name == "part" || keyword.name == "instance") && !seen_once_.insert(keyword.name).second) {
            refuse(fmt::format("this is a second {}; write each to a file of its own, or the model without parts and "
                               "assemblies",
                               keyword.name));
        }
    }

    /// An assembly numbers these apart from the nodes of its instance.
    bool is_of_reference_points(const Keyword& keyword) {
        has_reference_points_ = has_reference_points_ || (keyword.name == "node" && names_in_part_);
        return has_reference_points_ &&
               (keyword.name == "node" || (keyword.name == "nset" && !keyword.has("instance")));
    }

    void read_block(const Keyword& keyword) {
        require_plain(keyword);
        if (is_of_reference_points(keyword)) {
            while (is_at_data()) {
                advance();
            }
        } else if (keyword.name == "instance") {
            read_placement();
        } else if (keyword.name == "endinstance") {
            names_in_part_ = spellings_;
        } else if (keyword.name == "nset" && keyword.has("elset")) {
            take_nodes_of(keyword["elset"], members_of(node_sets_, keyword["nset"]));
        }
        while (is_at_data()) {
            if (keyword.name == "node") {
                read_node(keyword["nset"]);
            } else if (keyword.name == "element") {
                read_element(keyword["type"], keyword["elset"]);
            } else if (keyword.name == "nset" && keyword.has("elset")) {
                for (const std::string_view name : values()) {
                    take_nodes_of(name, members_of(node_sets_, keyword["nset"]));
                }
            } else if (keyword.name == "nset" || keyword.name == "elset") {
                Sets& sets = keyword.name == "nset" ? node_sets_ : element_sets_;
                std::vector<Sets::Member>& members = members_of(sets, keyword[keyword.name]);
                keyword.has("generate") ? read_range(sets, members) : read_members(sets, members);
            }
            advance();
        }
    }

    [[nodiscard]] Point point_at(const std::vector<std::string_view>& words, std::size_t first) const {
        Point point;
        for (std::size_t axis = 0; axis < 3 && first + axis < words.size(); ++axis) {
            point[int(axis)] = words[first + axis].empty() ? 0 : lines_.number(words[first + axis]);
        }
        return point;
    }

    /// A shift, and then a turn in degrees about the line through two points.
    void read_placement() {
        if (is_at_data() && mesh_.points.empty()) {
            lines_.refuse("an instance that is moved must have its mesh in its part; use rotate and translate instead");
        }
        if (is_at_data()) {
            const Point shift = point_at(values(), 0);
            for (Point& point : mesh_.points) {
                point = point + shift;
            }
            advance();
        }
        if (is_at_data()) {
            const std::vector<std::string_view> words = values();
            const Point origin = point_at(words, 0);
            const Point axis = direction_of(point_at(words, 3) - origin);
            if (words.size() != 7 || axis == Point()) {
                lines_.refuse("expected two different points on an axis, and an angle");
            }
            const double angle = lines_.number(words[6]) * maths::pi / 180;
            for (Point& point : mesh_.points) {
                const Point sideways = cross(axis, point - origin);
                point = point + std::sin(angle) * sideways + (1 - std::cos(angle)) * cross(axis, sideways);
            }
        }
    }

    std::vector<Sets::Member>& members_of(Sets& sets, std::string name) {
        if (name.empty()) {
            refuse_line(file_, keyword_line_, "the set has no name");
        }
        if (names_in_part_ && names_in_part_->contains(lower_case(name))) {
            mesh_.groups[names_in_part_->at(lower_case(name))].doubt = fmt::format(
                "both the part and the assembly have a set {0}; this is the part's, and the other is assembly_{0}",
                name);
            name = "assembly_" + name;
        }
        return sets.members[spellings_.try_emplace(lower_case(name), name).first->second];
    }

    void read_node(const std::string& set) {
        const std::vector<std::string_view> words = values();
        if (words.size() < 2 || (words.size() > 4 && words.size() != 7)) { // three more may give a normal
            lines_.refuse(
                fmt::format("expected a number and three coordinates between commas, found {} values", words.size()));
        }
        const Number number = lines_.integer(words[0]);
        if (!node_of_.emplace(number, int(mesh_.points.size())).second) {
            lines_.refuse(fmt::format("node {} is given twice", number));
        }
        mesh_.points.push_back(point_at(words, 1));
        if (!set.empty()) {
            members_of(node_sets_, set).push_back({number});
        }
    }

    /// Its dimension, and how many nodes it has. Gmsh writes its physical curves and surfaces as the last three.
    [[nodiscard]] std::pair<int, std::size_t> shape_of(const std::string& type, Number number) const {
        static const std::map<std::string, std::pair<int, std::size_t>> shapes{
            {"c3d8", {3, 8}},   {"c3d8r", {3, 8}},  {"c3d8i", {3, 8}}, {"c3d8h", {3, 8}},
            {"c3d8rh", {3, 8}}, {"c3d8ih", {3, 8}}, {"c3d4", {3, 4}},  {"c3d4h", {3, 4}},
            {"t3d2", {1, 2}},   {"cps3", {2, 3}},   {"cps4", {2, 4}}};
        const auto found = shapes.find(lower_case(type));
        if (found == shapes.end()) {
            lines_.refuse(fmt::format("element {} has the type {}; mesh with hexahedra or tetrahedra of first order: "
                                      "C3D8, C3D8R or C3D4",
                                      number, in_quotes(type)));
        }
        return found->second;
    }

    void read_element(const std::string& type, const std::string& set) {
        std::vector<Number> numbers;
        const auto read_line = [&] {
            for (const std::string_view word : values()) {
                numbers.push_back(lines_.integer(word));
            }
        };
        read_line();
        const Number number = numbers.empty() ? lines_.integer("") : numbers[0];
        const auto [dimension, nodes] = shape_of(type, number);
        while (numbers.size() <= nodes && lines_.line().ends_with(',')) {
            advance();
            read_line();
        }
        if (numbers.size() != nodes + 1) {
            lines_.refuse(fmt::format("element {} needs {} nodes, and has {}", number, nodes, numbers.size() - 1));
        }
        if (!element_of_.emplace(number, int(elements_.size())).second) {
            lines_.refuse(fmt::format("element {} is given twice", number));
        }
        elements_.push_back({number, dimension, {numbers.begin() + 1, numbers.end()}, lines_.line_number()});
        if (!set.empty()) {
            members_of(element_sets_, set).push_back({number});
        }
    }

    void count_members(double more) {
        members_ += more;
        if (members_ > 2e6 + 200 * double(node_of_.size() + element_of_.size())) {
            lines_.refuse("the sets have far more members than the mesh has nodes and elements");
        }
    }

    void read_range(const Sets& sets, std::vector<Sets::Member>& members) {
        const std::vector<std::string_view> words = values();
        const Number step = words.size() == 3 ? lines_.integer(words[2]) : 1;
        if (words.size() < 2 || words.size() > 3 || step < 1 || lines_.integer(words[0]) < 0 ||
            lines_.integer(words[1]) < lines_.integer(words[0])) {
            lines_.refuse(fmt::format("expected a first {}, a last that is not less, and perhaps a step", sets.kind));
        }
        const Number first = lines_.integer(words[0]);
        const Number steps = (lines_.integer(words[1]) - first) / step;
        count_members(double(steps));
        for (Number taken = 0; taken <= steps; ++taken) {
            members.push_back({first + taken * step});
        }
    }

    /// An instance's name may stand before a name or a number.
    [[nodiscard]] std::string without_instance(std::string_view word) const {
        const bool has_instance = seen_once_.contains("instance") && !spellings_.contains(lower_case(word));
        return replaced(std::string(word.substr(has_instance ? word.find('.') + 1 : 0)), "\"", "");
    }

    [[nodiscard]] std::vector<Sets::Member> earlier_set(const Sets& sets, std::string_view name) const {
        const auto spelling = spellings_.find(lower_case(without_instance(name)));
        if (spelling == spellings_.end() || !sets.members.contains(spelling->second)) {
            lines_.refuse(fmt::format("no set of {}s called {} comes before this line", sets.kind, in_quotes(name)));
        }
        return sets.members.at(spelling->second);
    }

    void read_members(const Sets& sets, std::vector<Sets::Member>& members) {
        for (const std::string_view word : values()) {
            const std::string plain = without_instance(word);
            if (plain.find_first_not_of("0123456789") != std::string::npos) {
                const std::vector<Sets::Member> more = earlier_set(sets, word);
                count_members(double(more.size()));
                members.insert(members.end(), more.begin(), more.end());
            } else if (!plain.empty()) {
                members.push_back({lines_.integer(plain), lines_.line_number()});
            }
        }
    }

    void take_nodes_of(std::string_view element_set, std::vector<Sets::Member>& members) {
        if (element_set.empty()) {
            return;
        }
        for (const int element : places_of(earlier_set(element_sets_, element_set), element_of_, "element")) {
            count_members(double(elements_[element].nodes.size()));
            for (const Number node : elements_[element].nodes) {
                members.push_back({node});
            }
        }
    }

    [[nodiscard]] std::vector<int> places_of(const std::vector<Sets::Member>& members,
                                             const std::unordered_map<Number, int>& place_of, const char* kind) const {
        std::vector<int> places;
        for (const auto& [number, line] : members) {
            if (const auto found = place_of.find(number); found != place_of.end()) {
                places.push_back(found->second);
            } else if (line > 0) {
                refuse_line(file_, line, fmt::format("there is no {} {}", kind, number));
            }
        }
        return places;
    }

    void list_elements() {
        std::vector<std::vector<SurfaceMesh::Group*>> groups(elements_.size());
        for (const auto& [name, members] : element_sets_.members) {
            SurfaceMesh::Group& group = mesh_.groups[name];
            for (const int element : places_of(members, element_of_, "element")) {
                groups[element].push_back(&group);
            }
        }
        std::vector<Sets::Member> nodes;
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            const Element& element = elements_[index];
            nodes.resize(element.nodes.size());
            std::transform(element.nodes.begin(), element.nodes.end(), nodes.begin(), [&](Number node) {
                return Sets::Member{node, element.line};
            });
            const std::vector<int> corners = places_of(nodes, node_of_, "node");
            element.dimension == 3 ? mesh_.add_cell(element.number, corners, groups[index])
                                   : mesh_.add(element.dimension, corners, groups[index]);
        }
    }

    /// Where a set of elements has the same name, its nodes are not this set's.
    void list_node_sets() {
        for (const auto& [name, members] : node_sets_.members) {
            mesh_.add(0, places_of(members, node_of_, "node"), std::array{&mesh_.groups[name]});
            mesh_.groups[name].lists_its_points = true;
        }
    }

    const std::filesystem::path& file_;
    WordLines lines_;
    std::size_t keyword_line_ = 0;
    VolumeMesh mesh_;
    std::vector<Element> elements_;
    std::unordered_map<Number, int> node_of_;
    std::unordered_map<Number, int> element_of_;
    Sets node_sets_{{}, "node"};
    Sets element_sets_{{}, "element"};
    std::map<std::string, std::string> spellings_;                    ///< the first of each set's name
    std::optional<std::map<std::string, std::string>> names_in_part_; ///< those, once the instance has ended
    bool has_reference_points_ = false;
    std::set<std::string> seen_once_;
    double members_ = 0; ///< that ranges and names have brought
};

} // namespace

VolumeMesh read_abaqus(const std::filesystem::path& file) {
    return AbaqusReader(file).read();
}

} // namespace lockstep
