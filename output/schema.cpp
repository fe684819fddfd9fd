#include "output/schema.hpp"

#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Shape::Kind;

Json schema_of(const Shape& shape);

/// A bare number must pass even for a key with a unit, since zero needs none, and a model may be normalised.
Json number_schema(const Shape& shape) {
    Json schema{{"type", {shape.kind == Kind::count && shape.unit == "1" ? "integer" : "number", "string"}},
                {"pattern", "^\\s*(=|[-+\u2212]?\\.?[0-9])"},
                {"patternErrorMessage", "Expected a number with its unit, or a formula that starts with ="}};
    if (std::isfinite(shape.range.low)) {
        schema[shape.range.low_excluded ? "exclusiveMinimum" : "minimum"] = shape.range.low;
    }
    if (std::isfinite(shape.range.high)) {
        schema["maximum"] = shape.range.high;
    }
    return schema;
}

/// The list gives completion, and the pattern lets the words be in any case.
Json word_schema(const std::vector<std::string>& words) {
    std::string pattern;
    for (const std::string& word : words) {
        pattern += pattern.empty() ? "" : "|";
        for (const unsigned char letter : word) {
            pattern += std::isalpha(letter) != 0
                           ? std::string{'[', char(std::tolower(letter)), char(std::toupper(letter)), ']'}
                           : std::string(1, char(letter));
        }
    }
    return {{"anyOf", {{{"enum", words}}, {{"type", "string"}, {"pattern", "^(" + pattern + ")$"}}}}};
}

Json key_schema(const Shape& key) {
    Json schema = schema_of(key);
    const bool is_map = key.kind == Kind::section || key.kind == Kind::variants || key.kind == Kind::named;
    const bool has_default = key.fallback && *key.fallback != "{}";
    schema["description"] = key.help + (is_map ? "" : " Takes: " + values_taken(key) + ".") +
                            (has_default ? " Default: " + *key.fallback + "." : "");
    if (has_default && key.fallback->find_first_of("{[") == std::string::npos) {
        const Json plain = Json::parse(*key.fallback, nullptr, false);
        schema["default"] = plain.is_discarded() ? Json(*key.fallback) : plain;
    }
    return schema;
}

Json section_schema(const Shape& shape) {
    Json schema{{"type", {"object", "null"}}, {"properties", Json::object()}, {"additionalProperties", false}};
    for (const Shape& key : shape.parts) {
        schema["properties"][key.name] = key_schema(key);
        if (key.required) {
            schema["required"].push_back(key.name);
            schema["type"] = "object";
        }
    }
    return schema;
}

/// `then` holds where a map's key is this word, or is left out and has it as its default.
Json where_key_is(const std::string& key, const std::string& word, bool is_default, const Json& then) {
    Json condition{{"properties", {{key, word_schema({word})}}}};
    if (!is_default) {
        condition["type"] = "object";
        condition["required"] = {key};
    }
    return {{"if", condition}, {"then", then}};
}

Json variants_schema(const Shape& shape) {
    const Shape type = type_key_of(shape);
    Json schema{{"type", {"object", "null"}}, {"properties", {{"type", key_schema(type)}}}};
    if (type.required) {
        schema["type"] = "object";
        schema["required"] = {"type"};
    }
    for (std::size_t index = 0; index < shape.parts.size(); ++index) {
        schema["allOf"].push_back(where_key_is("type", shape.words[index], type.fallback == shape.words[index],
                                               section_schema(shape.parts[index])));
    }
    return schema;
}

Json schemas_of(const Shapes& shapes) {
    Json all = Json::array();
    for (const Shape& shape : shapes) {
        all.push_back(schema_of(shape));
    }
    return all;
}

Json schema_of(const Shape& shape) {
    switch (shape.kind) {
    case Kind::quantity:
    case Kind::count:
    case Kind::formula:
        return number_schema(shape);
    case Kind::flag:
        return {{"type", "boolean"}};
    case Kind::text:
        return {{"type", {"string", "number", "boolean"}}};
    case Kind::word:
        return word_schema(shape.words);
    case Kind::list:
        return {{"type", {"array", "null"}}, {"items", schema_of(shape.parts[0])}};
    case Kind::tuple:
        return {{"type", "array"},
                {"items", schemas_of(shape.parts)},
                {"minItems", shape.parts.size()},
                {"maxItems", shape.parts.size()}};
    case Kind::section:
        return section_schema(shape);
    case Kind::named:
        return {{"type", {"object", "null"}}, {"additionalProperties", schema_of(shape.parts[0])}};
    case Kind::variants:
        return variants_schema(shape);
    case Kind::any_of:
        return {{"anyOf", schemas_of(shape.parts)}};
    default:
        return Json::object();
    }
}

/// The same for changes to a model, in which any key may be left out or be null.
void loosen(Json& schema) {
    if (!schema.is_structured()) {
        return;
    }
    if (schema.contains("allOf")) { // with no `type`, the variant is not known
        for (Json& variant : schema["allOf"]) {
            variant["if"]["type"] = "object";
            variant["if"]["required"] = {"type"};
            loosen(variant["then"]);
        }
    }
    const auto loosen_entry = [](Json& entry) {
        loosen(entry);
        entry = {{"description", entry.value("description", "")}, {"anyOf", {entry, {{"type", "null"}}}}};
    };
    schema.erase("required");
    if (schema.contains("properties")) {
        std::for_each(schema["properties"].begin(), schema["properties"].end(), loosen_entry);
    }
    if (schema.contains("additionalProperties") && schema["additionalProperties"].is_object()) {
        loosen_entry(schema["additionalProperties"]);
    }
}

Json model_schema(const Module& module) {
    Json whole = schema_of(module.keys);
    if (!module.preset) {
        return whole;
    }
    Json changes = whole;
    loosen(changes);
    const Json has_type = where_key_is("type", module.preset->type, false, {})["if"];
    const Json has_preset{{"properties", {{module.preset->section, has_type}}}, {"required", {module.preset->section}}};
    return {{"if", has_preset}, {"then", changes}, {"else", whole}};
}

} // namespace

std::string json_schema(const Shape& scenario, const std::vector<Module>& modules) {
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Lockstep scenario"}};
    schema.update(section_schema(scenario));
    for (const Module& module : modules) {
        schema["definitions"][module.name] = model_schema(module);
        const Json model{{"properties", {{"model", {{"$ref", "#/definitions/" + module.name}}}}}};
        schema["allOf"].push_back(where_key_is("physics", module.name, false, model));
    }
    return schema.dump(2);
}

} // namespace lockstep
