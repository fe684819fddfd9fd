#include "engine/scenario/text.hpp"

#include "engine/scenario/input_error.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fmt/core.h>
#include <fstream>
#include <iconv.h>
#include <memory>
#include <numeric>
#include <utility>

namespace lockstep {
namespace {

/// Nothing if the bytes are not in that encoding.
std::optional<std::string> decoded(std::string bytes, const char* encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw InputError(fmt::format("this system cannot read text in {}; save the file as UTF-8", encoding));
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    std::string text(3 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    if (iconv(converter.get(), &in, &in_left, &out, &out_left) == std::size_t(-1)) {
        return std::nullopt;
    }
    text.resize(text.size() - out_left);
    return text;
}

/// A pipe has no size, so the limit is tested as the bytes come.
std::string read_bytes(const std::filesystem::path& file, std::size_t most_bytes) {
    const auto refuse = [&](const std::string& cause) {
        throw InputError(fmt::format("{}: {}", file.string(), cause));
    };
    std::error_code unknown;
    std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file, unknown)) {
        refuse(std::string("cannot read the file: ") + (stream ? "it is a folder" : std::strerror(errno)));
    }
    const std::size_t size = std::filesystem::is_regular_file(file, unknown) ? std::filesystem::file_size(file) : 0;
    std::string bytes;
    bytes.reserve(std::min(size, most_bytes));
    std::string block(1 << 16, 0);
    while (const auto count = std::size_t(stream.read(block.data(), std::ssize(block)).gcount())) {
        if (std::max(size, bytes.size() + count) > most_bytes) {
            refuse(fmt::format("such a file is at most {} MB", most_bytes / 1'000'000));
        }
        bytes.append(block, 0, count);
    }
    if (stream.bad()) {
        refuse(std::string("cannot read the file: ") + std::strerror(errno));
    }
    return bytes;
}

/// The least number of insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
    std::string text = read_bytes(file, most_bytes);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        std::optional<std::string> converted = decoded(std::move(text), "UTF-16");
        if (!converted) {
            throw InputError(fmt::format("{}: the UTF-16 text is damaged; save it as UTF-8", file.string()));
        }
        text = std::move(*converted);
    }
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.erase(0, 3);
    }
    if (text.find('\0') != std::string::npos) {
        throw InputError(fmt::format("{}: this is not a text file in UTF-8", file.string()));
    }
    return replaced(replaced(std::move(text), "\r\n", "\n"), "\r", "\n");
}

bool is_ascii(std::string_view text) {
    return std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; });
}

std::string as_utf8(std::string text) {
    if (is_ascii(text)) {
        return text;
    }
    if (!decoded(text, "UTF-8")) {
        const auto western = decoded(text, "WINDOWS-1252"); // which leaves five bytes undefined
        text = western ? *western : decoded(text, "ISO-8859-1").value();
    }
    return replaced(replaced(std::move(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD"); // XML cannot hold them
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> split_words(std::string_view text) {
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    std::vector<std::string_view> words;
    for (const auto* start = text.begin(); (start = std::find_if_not(start, text.end(), is_blank)) != text.end();) {
        const auto* end = std::find_if(start, text.end(), is_blank);
        words.emplace_back(start, end);
        start = end;
    }
    return words;
}

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\n");
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    }
    return lower;
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
    std::string result;
    std::size_t start = 0;
    for (std::size_t found = text.find(old_part); found != std::string::npos; found = text.find(old_part, start)) {
        result.append(text, start, found - start).append(new_part);
        start = found + old_part.size();
    }
    if (start == 0) {
        return text;
    }
    return result.append(text, start);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const auto& part : parts) {
        text.append(&part == parts.data() ? "" : separator).append(part);
    }
    return text;
}

std::string with_plain_signs(std::string_view text) {
    std::string plain(text);
    for (const char* space : {"\u00A0", "\u2009", "\u202F"}) {
        plain = replaced(std::move(plain), space, " ");
    }
    return replaced(std::move(plain), "\u2212", "-");
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 60;
    return fmt::format("\"{}{}\"", replaced(std::string(text.substr(0, longest)), "\n", " "),
                       text.size() > longest ? "..." : "");
}

std::optional<double> take_number(std::string_view& text) {
    const bool plus = text.starts_with('+') && !text.starts_with("+-");
    double value = 0;
    const auto [end, error] = std::from_chars(text.data() + (plus ? 1 : 0), text.data() + text.size(), value);
    if (error != std::errc() || !std::isfinite(value)) {
        return std::nullopt;
    }
    text.remove_prefix(end - text.data());
    return value;
}

bool is_near(std::string_view word, std::string_view meant) {
    const std::size_t allowed = std::max<std::size_t>(2, meant.size() / 3);
    return word.size() <= meant.size() + allowed && edit_distance(lower_case(word), lower_case(meant)) <= allowed;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr std::size_t most_listed = 16;
    if (candidates.empty()) {
        return "there is none to choose from";
    }
    const std::string lower = lower_case(word.substr(0, 200));
    std::string nearest;
    std::size_t least = std::string::npos;
    for (const std::string& candidate : candidates) {
        const auto [shorter, longer] = std::minmax({lower.size(), candidate.size()});
        const std::size_t distance = longer - shorter < least ? edit_distance(lower, lower_case(candidate)) : least;
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    if (is_near(word, nearest) || candidates.size() > most_listed) {
        return fmt::format("did you mean \"{}\"?", nearest);
    }
    return fmt::format("the choices are {}", joined(candidates, ", "));
}

} // namespace lockstep
