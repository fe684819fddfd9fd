#include "engine/scenario/yaml_limits.hpp"

#include "engine/scenario/diagnostic.hpp"
#include "engine/scenario/input_error.hpp"

#include <fmt/core.h>
#include <map>
#include <sstream>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

namespace lockstep {
namespace {

constexpr std::size_t most_values = 500'000;
constexpr std::size_t deepest_nesting = 64;

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

/// Walks over a text, and counts the signs that each start a value.
class PunctuationCounter {
public:
    explicit PunctuationCounter(const std::shared_ptr<const Source>& source) : text_(source->text), place_{source} {}

    void count() {
        for (; at_ < text_.size(); ++at_) {
            const char letter = text_[at_];
            if (letter == '\n') {
                start_line();
            } else if (letter == '#' && (at_ == 0 || is_one_of(text_[at_ - 1], " \t\n"))) {
                at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
            } else if (may_start_value_ && (letter == '"' || letter == '\'')) {
                pass_quoted(letter);
            } else if (may_start_value_ && depth_ == 0 && (letter == '|' || letter == '>')) {
                return; // anything may stand in a block of text
            } else if (letter != ' ') {
                may_start_value_ = count_sign(letter);
            }
        }
    }

private:
    void start_line() {
        ++place_.line;
        line_start_ = at_ + 1;
        may_start_value_ = may_start_value_ || depth_ == 0;
    }

    void pass_quoted(char quote) {
        for (++at_; at_ < text_.size() && text_[at_] != quote; ++at_) {
            at_ += quote == '"' && text_[at_] == '\\' ? 1 : 0;
            if (at_ < text_.size() && text_[at_] == '\n') {
                start_line();
            }
        }
    }

    /// Returns whether a value may start after it.
    bool count_sign(char letter) {
        const bool is_before_blank = at_ + 1 == text_.size() || is_one_of(text_[at_ + 1], " \n");
        const bool opens = may_start_value_ && (letter == '[' || letter == '{');
        if (depth_ > 0 && (letter == ']' || letter == '}')) {
            --depth_;
        }
        if (!opens && !(depth_ > 0 && letter == ',') &&
            !(is_before_blank && (letter == ':' || (letter == '-' && may_start_value_)))) {
            return false;
        }
        place_.column = int(at_ - line_start_);
        depth_ += opens ? 1 : 0;
        SizeGuard::require_depth(depth_, place_);
        guard_.add(letter == ':' && depth_ == 0 ? 2 : ends_at_once() ? 0 : 1, place_);
        return true;
    }

    /// As in `[]` and `[1,]`.
    [[nodiscard]] bool ends_at_once() const {
        const std::size_t next = text_.find_first_not_of(" \n", at_ + 1);
        return next == std::string_view::npos || is_one_of(text_[next], "]}");
    }

    std::string_view text_;
    Place place_;
    std::size_t at_ = 0;
    std::size_t line_start_ = 0;
    std::size_t depth_ = 0; ///< of brackets
    bool may_start_value_ = true;
    SizeGuard guard_;
};

/// Counts the values of the tree without making any.
class AliasCounter : public YAML::EventHandler {
public:
    explicit AliasCounter(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

    std::set<std::size_t> used_anchors;

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({1, 0}, mark, anchor); }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        used_anchors.insert(anchor);
        add(sizes_[anchor], mark, YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& value) override {
        add({1 + SizeGuard::weight_of_text(value.size()), 0}, mark, anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(mark, anchor);
    }

    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(mark, anchor);
    }

    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Size {
        std::size_t values = 0;
        std::size_t depth = 0;
    };

    struct Collection {
        YAML::anchor_t anchor;
        std::size_t values_before;
        std::size_t deepest_child = 0;
    };

    void add(Size size, const YAML::Mark& mark, YAML::anchor_t anchor) {
        const Place place{source_, mark.line, mark.column};
        guard_.add(size.values, place);
        SizeGuard::require_depth(open_.size() + size.depth, place);
        note(size, anchor);
    }

    void note(Size size, YAML::anchor_t anchor) {
        sizes_[anchor] = size;
        if (!open_.empty()) {
            open_.back().deepest_child = std::max(open_.back().deepest_child, size.depth);
        }
    }

    void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
        const std::size_t values_before = guard_.values();
        add({1, 1}, mark, YAML::NullAnchor);
        open_.push_back({anchor, values_before});
    }

    void close() {
        const Collection closed = open_.back();
        open_.pop_back();
        note({guard_.values() - closed.values_before, closed.deepest_child + 1}, closed.anchor);
    }

    std::shared_ptr<const Source> source_;
    std::map<YAML::anchor_t, Size> sizes_;
    std::vector<Collection> open_;
    SizeGuard guard_;
};

} // namespace

void SizeGuard::add(std::size_t values, const Place& place) {
    values_ += values;
    if (values_ > most_values) {
        throw InputError(formatted(
            {place, "", fmt::format("the scenario has more than {} values", most_values), "put bulk data in a file"}));
    }
}

void SizeGuard::require_depth(std::size_t depth, const Place& place) {
    if (depth > deepest_nesting) {
        throw InputError(
            formatted({place, "", fmt::format("values are nested more than {} deep", deepest_nesting), ""}));
    }
}

void require_modest_text(const std::shared_ptr<const Source>& source) {
    PunctuationCounter(source).count();
}

std::set<std::size_t> require_modest_aliases(const std::shared_ptr<const Source>& source) {
    if (source->text.find('&') == std::string::npos) {
        return {};
    }
    std::istringstream stream(source->text);
    AliasCounter counter(source);
    YAML::Parser parser(stream);
    for (int documents = 0; documents <= most_documents && parser.HandleNextDocument(counter); ++documents) {
    }
    return std::move(counter.used_anchors);
}

} // namespace lockstep
