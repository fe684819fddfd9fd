#include "output/xml.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lockstep {

std::string xml_text(const std::string& text) {
    using Json = nlohmann::json;
    const std::string valid = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
    std::string xml;
    for (const char letter : valid) {
        if (std::string_view("<>&\"\n\t").find(letter) != std::string_view::npos) {
            xml += fmt::format("&#{};", int(letter));
        } else {
            xml += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return xml;
}

} // namespace lockstep
