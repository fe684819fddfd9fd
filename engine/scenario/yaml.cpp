#include "engine/scenario/yaml.hpp"

#include "engine/scenario/diagnostic.hpp"
#include "engine/scenario/input_error.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/yaml_limits.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <optional>
#include <span>
#include <sstream>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace lockstep {
namespace {

std::size_t count_of_values(const Node& node) {
    std::size_t count = 1;
    for (const Node& child : node.children) {
        count += count_of_values(child);
    }
    return count;
}

/// Builds the tree from the parser's events. yaml-cpp's own tree would not show a key that is given twice.
class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(std::shared_ptr<const Source> source, bool has_limits)
        : source_(std::move(source)), has_limits_(has_limits) {
        root_.place.source = source_;
    }

    void read() {
        if (has_limits_) {
            require_modest_text(source_);
            used_anchors_ = require_modest_aliases(source_);
        }
        std::istringstream stream(source_->text);
        YAML::Parser parser(stream);
        for (int documents = 0; parser.HandleNextDocument(*this); ++documents) {
            if (documents == most_documents) {
                refuse(YAML::Mark(), "this is not valid YAML: there is text outside the document");
            }
        }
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
        count(count_of_values(found->second), mark);
        add(found->second, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        Node node = made(Node::Kind::scalar, mark);
        node.quoted = tag == "!";
        node.text = node.quoted ? as_utf8(value) : value; // yaml-cpp makes single bytes of \_ and \N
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
        std::size_t path_bytes;
        std::optional<Node> pending_key;
        std::vector<Node> merged;
    };

    [[nodiscard]] Place place_of(const YAML::Mark& mark) const {
        return {source_, std::max(mark.line, 0), std::max(mark.column, 0)};
    }

    /// Each value will hold its whole path.
    void count(std::size_t values, const YAML::Mark& mark) {
        guard_.add(has_limits_ ? values * (1 + SizeGuard::weight_of_text(path_bytes())) : 0, place_of(mark));
    }

    [[nodiscard]] std::size_t path_bytes() const {
        if (open_.empty()) {
            return 0;
        }
        const Collection& parent = open_.back();
        return parent.path_bytes + (parent.pending_key ? parent.pending_key->text.size() : 0);
    }

    Node made(Node::Kind kind, const YAML::Mark& mark) {
        count(1, mark);
        Node node;
        node.kind = kind;
        node.place = place_of(mark);
        return node;
    }

    void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
        SizeGuard::require_depth(open_.size() + 1, place_of(mark));
        open_.push_back({made(kind, mark), anchor, path_bytes(), std::nullopt, {}});
        open_.back().node.on_one_line = style == YAML::EmitterStyle::Flow;
    }

    void close() {
        Collection closed = std::move(open_.back());
        open_.pop_back();
        std::set<std::string> keys;
        for (const Node& child : closed.merged.empty() ? std::span<const Node>() : closed.node.children) {
            keys.insert(child.key);
        }
        for (Node& map : closed.merged) {
            if (!map.is_map()) {
                throw InputError(formatted({map.place, "", "only maps can be merged with <<", ""}));
            }
            for (Node& child : map.children) {
                if (keys.insert(child.key).second) {
                    closed.node.children.push_back(std::move(child));
                }
            }
        }
        add(std::move(closed.node), closed.anchor);
    }

    void add(Node node, YAML::anchor_t anchor) {
        if (has_limits_ ? used_anchors_.contains(anchor) : anchor != YAML::NullAnchor) {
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
    bool has_limits_;
    std::vector<Collection> open_;
    std::map<YAML::anchor_t, Node> anchors_;
    std::set<YAML::anchor_t> used_anchors_;
    SizeGuard guard_;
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
            out << YAML::Key << (child.key == "<<" ? YAML::DoubleQuoted : YAML::Auto) << child.key << YAML::Value;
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

Node parse(Source source, bool has_limits) {
    const auto shared = std::make_shared<const Source>(std::move(source));
    TreeBuilder builder(shared, has_limits);
    try {
        builder.read();
    } catch (const YAML::Exception& error) {
        builder.refuse(error.mark, "this is not valid YAML: " + error.msg, syntax_hint(*shared, error.mark));
    }
    Node root = builder.take_root();
    root.set_path("");
    return root;
}

/// One that comes from a web page or a word processor. Between two words it is kept, since it may be in a file's name.
std::string without_no_break_spaces(std::string_view line) {
    constexpr std::string_view space = "\u00A0";
    constexpr std::string_view signs = " :,[]{}#";
    std::string plain;
    for (std::size_t at = line.find(space); at != std::string_view::npos; at = line.find(space)) {
        plain += line.substr(0, at);
        line.remove_prefix(at + space.size());
        const bool follows_word =
            !plain.empty() && signs.find(plain.back()) == std::string_view::npos && plain.back() != '-';
        const bool leads_word =
            !line.empty() && signs.find(line[0]) == std::string_view::npos && !line.starts_with(space);
        plain += follows_word && leads_word ? space : " ";
    }
    return plain += line;
}

/// A whole path, as a run folder has it, keeps its bytes.
std::string as_typed(const std::string& text) {
    if (is_ascii(text)) {
        return text;
    }
    std::string plain;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const std::string line = text.substr(start, end - start);
        plain += (line.find("file: /") != std::string::npos ? line : without_no_break_spaces(as_utf8(line))) + '\n';
        start = end + 1;
    }
    return plain;
}

} // namespace

Node parse_yaml(Source source) {
    return parse(std::move(source), true);
}

Node read_yaml(const std::filesystem::path& file) {
    return parse({file.string(), as_typed(read_text(file, most_scenario_bytes))}, true);
}

Node read_stored_yaml(const std::filesystem::path& file) {
    return parse({file.string(), read_text(file)}, false);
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
