#include "engine/input/path_profile.hpp"

#include "engine/input/dialect.hpp"
#include "engine/input/numbers.hpp"
#include "engine/input/word_table.hpp"
#include "engine/scenario/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

using Zone = RadioZone;
using table_text::Cells;
using table_text::Dialect;
using table_text::Line;

constexpr std::string_view profile_mark = "{begin of profile}";

/// By its name or by ITU's code.
Zone zone_of(const std::string& cell, const fs::path& file, std::size_t line) {
    static const std::map<std::string, Zone> names{
        {"", Zone::inland}, {"inland", Zone::inland}, {"coastal", Zone::coastal}, {"sea", Zone::sea}};
    static const std::map<double, Zone> codes{{1, Zone::sea}, {3, Zone::coastal}, {4, Zone::inland}};
    if (const auto code = Dialect::number(cell); code && std::isfinite(*code) && codes.contains(*code)) {
        return codes.at(*code);
    }
    if (!names.contains(lower_case(cell))) {
        refuse_line(file, line, "expected a zone: sea or 1, coastal or 3, inland or 4; found " + in_quotes(cell));
    }
    return names.at(lower_case(cell));
}

void check_points(const PathProfile& profile, const fs::path& file, const std::vector<std::size_t>& lines) {
    for (std::size_t point = 0; point < lines.size(); ++point) {
        if (point > 0 && profile.distances[point] <= profile.distances[point - 1]) {
            refuse_line(file, lines[point], "the distances must rise, from the transmitter to the receiver");
        }
        if (profile.clutter_heights[point] < 0) {
            refuse_line(file, lines[point], "a clutter height cannot be negative");
        }
    }
}

PathProfile read_plain_profile(const fs::path& file) {
    const WordTable table = read_word_table(file, "distance");
    const std::vector<std::string> known{"distance", "height", "clutter_height", "zone"};
    for (const Table::Column& column : table.columns) {
        if (!column.name.empty() && std::find(known.begin(), known.end(), column.name) == known.end()) {
            refuse_line(file, table.header_line,
                        fmt::format("unknown column {}; {}", in_quotes(column.name), suggestion(column.name, known)));
        }
    }
    PathProfile profile{table.numbers("distance", units::length),
                        table.numbers("height", units::length),
                        table.find("clutter_height") ? table.numbers("clutter_height", units::length, 0)
                                                     : std::vector<double>(table.rows.size()),
                        {}};
    std::vector<std::size_t> lines;
    const auto zones = table.find("zone");
    for (const WordTable::Row& row : table.rows) {
        profile.zones.push_back(zone_of(zones ? row.cells[*zones] : "", file, row.line));
        lines.push_back(row.line);
    }
    check_points(profile, file, lines);
    return profile;
}

class ItuReader {
public:
    /// `text` is in lower case.
    ItuReader(fs::path file, const std::string& text) : file_(std::move(file)) {
        const std::vector<Line> lines = table_text::lines_with_content(text);
        const Dialect dialect = table_text::find_dialect(lines);
        for (const Line& line : lines) {
            line_ = line.number;
            cells_ = dialect.cells(line.text);
            if (!table_text::is_comment(line) && !cells_.empty()) {
                take_line();
            }
        }
    }

    PathProfile profile() {
        if (!section_.empty() && section_ != "{end of profile}" && section_ != "{end of measurements}") {
            refuse_file(file_, "it is cut short, after " + section_);
        }
        if (const auto count = header("number of points"); count && *count != double(lines_.size())) {
            refuse_file(file_, fmt::format("it should have {} points, but has {}", *count, lines_.size()));
        }
        check_points(profile_, file_, lines_);
        profile_.transmitter = place_of("tx");
        profile_.receiver = place_of("rx");
        profile_.refractivity_gradient = header("average annual values dn");
        profile_.surface_refractivity = header("average annual sea-level surface refractivity");
        return profile_;
    }

private:
    void take_line() {
        if (cells_[0].starts_with('{')) {
            section_ = cells_[0];
        } else if (cells_[0].starts_with("first point") && cells_.size() > 1 && !cells_[1].starts_with('t')) {
            refuse_line(file_, line_,
                        "its first point is the receiver; reverse the profile, so that it is the transmitter");
        } else if (cells_[0].ends_with(':')) {
            headers_[cells_[0]] = {line_, cells_};
        } else if (section_ == profile_mark) {
            take_point();
        } else if (section_ == "{begin of measurements}" && cells_.size() > 1) { // a lone number counts the rows
            profile_.rows.push_back({number(1), number(2), number(4), number(5), number(13), number(15)});
        }
    }

    void take_point() {
        const std::optional<double> kilometres = number(1);
        const std::optional<double> height = number(2);
        if (!kilometres || !height) {
            refuse_line(file_, line_, "expected a distance in km and a height in m");
        }
        profile_.distances.push_back(1000 * *kilometres);
        profile_.heights.push_back(*height);
        profile_.clutter_heights.push_back(number(4).value_or(0));
        profile_.zones.push_back(zone_of(cells_.size() > 4 ? cells_[4] : "", file_, line_));
        lines_.push_back(line_);
    }

    /// Columns count from 1.
    [[nodiscard]] std::optional<double> number(std::size_t column) const {
        if (column > cells_.size() || cells_[column - 1].empty()) {
            return std::nullopt;
        }
        const auto value = Dialect::number(cells_[column - 1]);
        if (!value || !std::isfinite(*value)) {
            refuse_line(file_, line_,
                        fmt::format("expected a number in column {}, found {}", column, in_quotes(cells_[column - 1])));
        }
        return value;
    }

    std::optional<double> header(const std::string& start) {
        const auto found = headers_.lower_bound(start);
        if (found == headers_.end() || !found->first.starts_with(start)) {
            return std::nullopt;
        }
        std::tie(line_, cells_) = found->second;
        if (cells_.size() > 2 && Dialect::number(cells_[2])) {
            refuse_line(file_, line_, "expected one number, with a decimal point");
        }
        return number(2);
    }

    std::optional<Location> place_of(const std::string& end) {
        const auto longitude = header(end + " lon");
        const auto latitude = header(end + " lat");
        if (latitude && std::abs(*latitude) > 90) {
            refuse_line(file_, line_, "a latitude is at most 90 degrees");
        }
        return longitude && latitude ? std::optional<Location>({*longitude, *latitude}) : std::nullopt;
    }

    fs::path file_;
    std::size_t line_ = 0;
    Cells cells_;
    std::string section_;
    std::map<std::string, std::pair<std::size_t, Cells>> headers_;
    std::vector<std::size_t> lines_; ///< of the points
    PathProfile profile_;
};

} // namespace

PathProfile read_path_profile(const fs::path& file) {
    const std::string text = lower_case(read_data_text(file));
    return text.find(profile_mark) == std::string::npos ? read_plain_profile(file) : ItuReader(file, text).profile();
}

} // namespace lockstep
