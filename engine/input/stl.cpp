#include "engine/input/stl.hpp"

#include "engine/input/binary_file.hpp"
#include "engine/input/word_lines.hpp"

#include <fmt/core.h>
#include <span>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;
constexpr std::size_t most_facets = 20'000'000;

std::vector<Facet> read_binary(const fs::path& file, BinaryFile& contents, std::size_t count) {
    if (count > most_facets) {
        refuse_file(file, fmt::format("it has {} triangles, and the limit is {}", count, most_facets));
    }
    std::vector<Facet> facets(count);
    for (std::size_t index = 0; index < count; ++index) {
        const std::string record = contents.bytes(facet_bytes);
        for (int number = 0; number < 9; ++number) {
            const double value = SampleType().decode(&record[sizeof(float) * (3 + number)]);
            if (!std::isfinite(value)) {
                refuse_file(file, fmt::format("triangle {} has a corner that is not a number", index + 1));
            }
            facets[index][number / 3][number % 3] = value;
        }
    }
    return facets;
}

class TextReader {
public:
    explicit TextReader(const fs::path& file) : file_(file), lines_(file) {}

    std::vector<Facet> read() {
        while (lines_.advance()) {
            const std::vector<std::string_view> words = split_words(lines_.line());
            for (std::span<const std::string_view> rest = words; !rest.empty();) {
                rest = rest.subspan(std::min(take(rest), rest.size()));
            }
        }
        if (is_open_) {
            refuse_file(file_, "it is cut short: there is no endsolid after its last facet");
        }
        return std::move(facets_);
    }

private:
    /// Returns how many words it has used.
    std::size_t take(std::span<const std::string_view> words) {
        const std::string keyword = lower_case(words[0]);
        if (keyword == "vertex") {
            if (words.size() < 4 || corners_.size() == 3) {
                lines_.refuse(words.size() < 4 ? "a vertex needs three numbers" : "this facet has a fourth vertex");
            }
            corners_.push_back({lines_.number(words[1]), lines_.number(words[2]), lines_.number(words[3])});
            return 4;
        }
        if (keyword == "endfacet") {
            end_facet();
            return 1;
        }
        if (keyword.starts_with("solid") || keyword.starts_with("endsolid") || keyword == "end") {
            is_open_ = !corners_.empty();
            const auto starts_facet = [](std::string_view first, std::string_view second) {
                return lower_case(first) == "facet" && lower_case(second) == "normal";
            };
            return std::adjacent_find(words.begin(), words.end(), starts_facet) - words.begin(); // past its name
        }
        if (keyword == "facet" || keyword == "outer" || keyword == "loop" || keyword == "endloop") {
            is_open_ = true;
            return 1;
        }
        if (keyword != "normal" && keyword != "color" && keyword != "\x1a") {
            lines_.refuse("expected a word of STL, such as solid, facet or vertex, found " + in_quotes(words[0]));
        }
        return keyword == "normal" ? 4 : words.size();
    }

    void end_facet() {
        if (corners_.size() != 3) {
            lines_.refuse(fmt::format("this facet has {} vertices, and needs 3", corners_.size()));
        }
        if (facets_.size() == most_facets) {
            lines_.refuse(fmt::format("the limit is {} triangles", most_facets));
        }
        facets_.push_back({corners_[0], corners_[1], corners_[2]});
        corners_.clear();
    }

    const fs::path& file_;
    WordLines lines_;
    std::vector<Facet> facets_;
    std::vector<Vector3<double>> corners_;
    bool is_open_ = false;
};

} // namespace

/// A binary file may start with "solid" too, so its size tells.
std::vector<Facet> read_stl(const fs::path& file) {
    const std::size_t size = fs::file_size(file);
    if (size >= header_bytes) {
        BinaryFile contents(file, 0, false);
        const std::string header = contents.bytes(header_bytes);
        const auto count = std::size_t(SampleType{SampleType::Kind::unsigned_integer}.decode(&header[80]));
        const std::size_t needed = header_bytes + facet_bytes * count;
        if (size >= needed && size - needed < facet_bytes) { // some writers add a line's end
            return read_binary(file, contents, count);
        }
        if (header.find('\0') != std::string::npos && !header.starts_with("\xFF\xFE") &&
            !header.starts_with("\xFE\xFF")) {
            refuse_file(file, fmt::format("it is cut short or no STL: as a binary file it names {} triangles, which "
                                          "take {} bytes, but it has {}",
                                          count, needed, size));
        }
    }
    return TextReader(file).read();
}

} // namespace lockstep
