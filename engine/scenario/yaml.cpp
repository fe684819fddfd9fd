#include "engine/scenario/yaml.hpp"

#include "engine/scenario/diagnostic.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"

#include <fmt/core.h>
#include <map>
#include <optional>
#include <sstream>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace lockstep {
namespace {

constexpr std::uintmax_t largest_file = 16'000'000;
constexpr std::size_t most_values = 500'000;
constexpr std::size_t deepest_nesting = 64;

/// How much a value takes when it is copied. A long text counts as many values.
std::size_t weight_of(const Node& node) {
    std::size_t weight = 1 + (node.text.size() + node.key.size()) / 256;
    for (const Node& child : node.children) {
        weight += weight_of(child);
    }
    return weight;
}

/// Builds the tree from the parser's events. yaml-cpp's own tree would not show a key that is given twice.
class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(std::shared_ptr<const Source> source) : source_(std::move(source)) {
        root_.place.source = source_;
    }

    Node take_root() { return std::move(root_); }

    [[noreturn]] void refuse(const YAML::Mark& mark, const std::string& message, const std::string& hint = {}) const {
        throw InputError(formatted({place_of(mark), "", message, hint}));
    }

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(made(Node::Kind::null, mark), anchor); }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            refuse(mark, "this alias lies inside the value that it names");
        }
        count(weight_of(found->second), mark);
        add(found->second, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        Node node = made(Node::Kind::scalar, mark);
        node.text = value;
        node.quoted = tag == "!";
        add(std::move(node), anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(Node::Kind::list, mark, anchor, style);
    }

    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(Node::Kind::map, mark, anchor, style);
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Collection {
        Node node;
        YAML::anchor_t anchor;
        std::optional<Node> pending_key;
        std::vector<Node> merged;
    };

    [[nodiscard]] Place place_of(const YAML::Mark& mark) const {
        return {source_, std::max(mark.line, 0), std::max(mark.column, 0)};
    }

    void count(std::size_t values, const YAML::Mark& mark) {
        values_ += values;
        if (values_ > most_values) {
            refuse(mark, fmt::format("the scenario has more than {} values", most_values), "put bulk data in a file");
        }
    }

    Node made(Node::Kind kind, const YAML::Mark& mark) {
        count(1, mark);
        Node node;
        node.kind = kind;
        node.place = place_of(mark);
        return node;
    }

    void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
        if (open_.size() == deepest_nesting) {
            refuse(mark, fmt::format("values are nested more than {} deep", deepest_nesting));
        }
        open_.push_back({made(kind, mark), anchor, std::nullopt, {}});
        open_.back().node.on_one_line = style == YAML::EmitterStyle::Flow;
    }

    void close() {
        Collection closed = std::move(open_.back());
        open_.pop_back();
        for (Node& map : closed.merged) {
            if (!map.is_map()) {
                throw InputError(formatted({map.place, "", "only maps can be merged with <<", ""}));
            }
            for (Node& child : map.children) {
                if (closed.node.find(child.key) == nullptr) {
                    closed.node.children.push_back(std::move(child));
                }
            }
        }
        add(std::move(closed.node), closed.anchor);
    }

    void add(Node node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            anchors_[anchor] = node;
        }
        if (open_.empty()) {
            set_root(std::move(node));
        } else if (open_.back().node.is_list()) {
            open_.back().node.children.push_back(std::move(node));
        } else {
            add_to_map(open_.back(), std::move(node));
        }
    }

    void set_root(Node node) {
        if (node.is_null()) {
            return;
        }
        if (!root_.is_null()) {
            throw InputError(formatted({node.place, "", "a file holds one scenario, but a second starts here", ""}));
        }
        root_ = std::move(node);
    }

    static void add_to_map(Collection& map, Node node) {
        if (!map.pending_key) {
            if (!node.is_scalar()) {
                throw InputError(formatted({node.place, "", "a key must be a word, found " + node.described(), ""}));
            }
            map.pending_key = std::move(node);
            return;
        }
        const Node key = *std::exchange(map.pending_key, std::nullopt);
        if (key.text == "<<" && !key.quoted) {
            const auto maps = node.is_list() ? node.children : std::vector{node};
            map.merged.insert(map.merged.end(), maps.begin(), maps.end());
            return;
        }
        node.key = key.text;
        node.key_place = key.place;
        node.place = node.is_null() ? key.place : node.place; // the parser puts an empty value at the next word
        map.node.children.push_back(std::move(node));
    }

    std::shared_ptr<const Source> source_;
    std::vector<Collection> open_;
    std::map<YAML::anchor_t, Node> anchors_;
    std::size_t values_ = 0;
    Node root_;
};

void emit(YAML::Emitter& out, const Node& node) {
    if (node.is_null()) {
        out << YAML::Null;
        return;
    }
    if (node.is_scalar()) {
        out << (node.quoted ? YAML::DoubleQuoted : YAML::Auto) << node.text;
        return;
    }
    if (node.on_one_line || node.children.empty()) {
        out << YAML::Flow;
    }
    out << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
        if (node.is_map()) {
            out << YAML::Key << child.key << YAML::Value;
        }
        emit(out, child);
    }
    out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
}

std::string syntax_hint(const Source& source, const YAML::Mark& mark) {
    const auto lines = split(source.text, '\n');
    const std::string_view line = std::size_t(mark.line) < lines.size() ? lines[mark.line] : "";
    if (line.find('\t') != std::string_view::npos) {
        return "indent with spaces, not tabs";
    }
    if (line.find('=') != std::string_view::npos) {
        return "put quotes round a formula that holds \": \", or a comma inside {} or []";
    }
    return "check the indentation, brackets and quotes up to here";
}

} // namespace

Node parse_yaml(Source source) {
    const auto shared = std::make_shared<const Source>(std::move(source));
    std::istringstream stream(shared->text);
    TreeBuilder builder(shared);
    try {
        // The count is bounded because yaml-cpp finds empty documents without end after a stray comma.
        YAML::Parser parser(stream);
        for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
            if (documents > 8) {
                builder.refuse(YAML::Mark(), "this is not valid YAML: there is text outside the document");
            }
        }
    } catch (const YAML::Exception& error) {
        builder.refuse(error.mark, "this is not valid YAML: " + error.msg, syntax_hint(*shared, error.mark));
    }
    Node root = builder.take_root();
    root.set_path("");
    return root;
}

Node read_yaml(const std::filesystem::path& file) {
    std::error_code unreadable;
    if (std::filesystem::file_size(file, unreadable) > largest_file && !unreadable) {
        throw InputError(fmt::format("{}: a scenario is at most {} MB", file.string(), largest_file / 1'000'000));
    }
    return parse_yaml({file.string(), read_text(file)});
}

std::string to_yaml(const Node& root) {
    YAML::Emitter out;
    emit(out, root);
    return std::string(out.c_str()) + "\n";
}

std::string to_one_line(Node value) {
    value.on_one_line = true;
    return value.is_scalar() ? value.text : std::string(trimmed(replaced(to_yaml(value), "\n", " ")));
}

} // namespace lockstep
