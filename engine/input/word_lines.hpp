#pragma once

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace lockstep {

/// Goes through a text file by the lines that are not blank. Its errors name the line.
class WordLines {
public:
    explicit WordLines(const std::filesystem::path& file) : file_(file), text_(read_data_text(file)) {}

    /// Goes to the next line, and says whether there is one.
    bool advance() {
        line_ = {};
        while (line_.empty() && next_ < text_.size()) {
            const std::size_t end = std::min(text_.find('\n', next_), text_.size());
            line_ = trimmed(std::string_view(text_).substr(next_, end - next_));
            next_ = end + 1;
            ++number_;
        }
        return !line_.empty();
    }

    /// Goes on from the last line that starts so, if there is one.
    void skip_to_last(const std::string& start) {
        if (const std::size_t found = text_.rfind('\n' + start); found != std::string::npos && found >= next_) {
            number_ += std::count(&text_[next_], &text_[found + 1], '\n');
            next_ = found + 1;
        }
    }

    [[nodiscard]] std::string_view line() const { return line_; }
    [[nodiscard]] std::size_t line_number() const { return number_; }

    [[noreturn]] void refuse(const std::string& cause) const { refuse_line(file_, number_, cause); }

    [[nodiscard]] double number(std::string_view word) const {
        const std::optional<double> value = parse_data_number(word);
        if (!value || !std::isfinite(*value)) {
            refuse("expected a number, found " + in_quotes(word) +
                   (word.find(',') == std::string_view::npos ? "" : "; this format has points, and no commas"));
        }
        return *value;
    }

    [[nodiscard]] std::int64_t integer(std::string_view word) const {
        std::int64_t value = 0;
        const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (failure != std::errc() || end != word.data() + word.size() || value < -INT64_MAX) {
            refuse("expected a whole number, found " + in_quotes(word));
        }
        return value;
    }

private:
    std::filesystem::path file_;
    std::string text_;
    std::string_view line_;
    std::size_t next_ = 0;
    std::size_t number_ = 0;
};

} // namespace lockstep
