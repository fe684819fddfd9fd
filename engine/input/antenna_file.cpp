#include "engine/input/antenna_file.hpp"

#include "engine/input/numbers.hpp"
#include "engine/scenario/text.hpp"
#include "engine/scenario/units.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <map>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string_view>;

constexpr char decimal_comma = ',';
constexpr double most_above_peak = 3; ///< in dB; some files give the gain of a mean or of the boresight

/// The rows that follow HORIZONTAL or VERTICAL.
struct Section {
    std::size_t line = 0;
    std::size_t promised = 0;
    std::size_t rows = 0;
    std::map<double, double> by_angle{};
};

class MsiReader {
public:
    explicit MsiReader(fs::path file) : file_(std::move(file)) {}

    void take(const std::string& text, std::size_t line) {
        const Words words = split_words(text);
        line_ = line;
        if (words.empty()) {
            return;
        }
        if (const auto angle = parse_data_number(words[0], decimal_comma); angle && open_ != nullptr) {
            take_row(*angle, words);
        } else if ((words[0] == "horizontal" || words[0] == "vertical") && words.size() == 2 &&
                   parse_data_number(words[1])) {
            open(std::string(words[0]), words[1]);
        } else if (words[0] == "gain" || words[0].starts_with("gain(") || words[0].starts_with("gain[")) {
            take_gain(text);
        }
    }

    [[nodiscard]] AntennaFile antenna() const {
        if (!gain_) {
            refuse_file(file_, "it has no line GAIN, so it is no MSI antenna file");
        }
        return {*gain_, cut_of("horizontal"), cut_of("vertical")};
    }

private:
    void open(const std::string& name, std::string_view count) {
        const double rows = parse_data_number(count).value_or(0);
        if (!(rows >= 1 && rows <= 1e6) || rows != std::floor(rows) || sections_.contains(name)) {
            refuse_line(file_, line_, fmt::format("expected the {} pattern once, with the number of its rows", name));
        }
        open_ = &(sections_[name] = {line_, std::size_t(rows)});
    }

    /// 0 and 360 degrees may both be there.
    void take_row(double angle, const Words& words) {
        const auto attenuation = words.size() == 2 ? parse_data_number(words[1], decimal_comma) : std::nullopt;
        if (!attenuation || !std::isfinite(*attenuation) || !(std::abs(angle) <= 360)) {
            refuse_line(file_, line_, "expected an angle of at most 360 degrees and an attenuation in dB");
        }
        if (*attenuation < -most_above_peak) {
            refuse_line(file_, line_, "an attenuation is positive, in dB below the peak; these look like gains");
        }
        const double within_turn = angle - 360 * std::floor(angle / 360);
        const bool closes_turn = angle == 360 || std::abs(angle) == 180 || angle == 0;
        if (!open_->by_angle.emplace(within_turn, *attenuation).second && !closes_turn) {
            refuse_line(file_, line_, fmt::format("the angle {} stands twice", angle));
        }
        ++open_->rows;
    }

    /// Some makers give it in both units, and then the first counts.
    void take_gain(std::string text) {
        const std::size_t first_unit = std::min(text.find("dbd"), text.find("dbi"));
        if (first_unit != std::string::npos && text.find_first_of("0123456789") < first_unit) {
            text.resize(first_unit + 3);
        }
        const bool is_isotropic = text.find("dbi") != std::string::npos;
        for (const char* label : {"gain", "dbi", "dbd", "db", "(", ")", "[", "]"}) {
            text = replaced(text, label, " ");
        }
        const Words words = split_words(text);
        const auto gain = words.size() == 1 ? parse_data_number(words[0], decimal_comma) : std::nullopt;
        if (!gain || !std::isfinite(*gain) || gain_) {
            refuse_line(file_, line_, "expected GAIN once, with a number and dBd or dBi");
        }
        gain_ = Conversion(is_isotropic ? "dBi" : "dBd", "dBi")(*gain);
    }

    [[nodiscard]] PatternCut cut_of(const std::string& name) const {
        if (!sections_.contains(name)) {
            refuse_file(file_, fmt::format("it has no {} pattern", name));
        }
        const Section& section = sections_.at(name);
        if (section.rows != section.promised) {
            refuse_line(
                file_, section.line,
                fmt::format("the {} pattern should have {} rows, but has {}", name, section.promised, section.rows));
        }
        PatternCut cut;
        for (const auto& [angle, attenuation] : section.by_angle) {
            cut.degrees.push_back(angle);
            cut.attenuation.push_back(attenuation);
        }
        return cut;
    }

    fs::path file_;
    std::size_t line_ = 0;
    std::optional<double> gain_;
    std::map<std::string, Section> sections_;
    Section* open_ = nullptr;
};

} // namespace

AntennaFile read_msi(const fs::path& file) {
    const std::string text = lower_case(read_data_text(file));
    MsiReader reader(file);
    std::size_t number = 0;
    for (const auto line : split(text, '\n')) {
        reader.take(std::string(line), ++number);
    }
    return reader.antenna();
}

} // namespace lockstep
