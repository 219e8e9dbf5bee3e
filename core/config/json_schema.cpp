#include "core/config/json_schema.hpp"

#include <nlohmann/json.hpp>

#include "core/json.hpp"

namespace phasecast {
namespace {

using Kind = Form::Kind;

// An empty value unsets any key.
Json of_type(const char* type) { return {{"type", {type, "null"}}}; }

Json number_schema(const char* type, const Range& range) {
  Json schema = of_type(type);
  if (range.lowest != Range{}.lowest) schema[range.excludes_lowest ? "exclusiveMinimum" : "minimum"] = range.lowest;
  if (range.highest != Range{}.highest) schema["maximum"] = range.highest;
  return schema;
}

class SchemaWriter {
 public:
  Json file(const Form& form, const std::string& title) {
    Json schema = convert(form);
    schema["patternProperties"]["^x-"] = {{"description", "Ignored; a place for anchors"}};
    schema.update({{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}, {"definitions", named_}});
    return schema;
  }

 private:
  Json convert(const Form& form) {
    switch (form.kind) {
      case Kind::number:
        return number_schema("number", form.range);
      case Kind::integer:
        return number_schema("integer", form.range);
      case Kind::flag:
        return of_type("boolean");
      case Kind::text:
        return {{"type", {"string", "number", "boolean", "null"}}};
      case Kind::choice: {
        Json choices = form.choices;
        choices.push_back(nullptr);
        return {{"enum", choices}};
      }
      case Kind::list:
        return list(form);
      case Kind::map:
        return map(form);
      case Kind::either: {
        Json alternatives;
        for (const Form& part : form.parts) alternatives.push_back(convert(part));
        return {{"anyOf", alternatives}};
      }
      case Kind::section: {
        if (!named_.contains(form.name)) named_.emplace(form.name, convert(form.parts.front()));
        // Draft 7 ignores whatever stands beside a reference, such as a description.
        return {{"allOf", Json::array({{{"$ref", "#/definitions/" + form.name}}})}};
      }
      default:
        return Json::object();
    }
  }

  Json list(const Form& form) {
    Json schema = of_type("array");
    schema["items"] = convert(form.parts.front());
    if (form.range.lowest > 0) schema["minItems"] = static_cast<int>(form.range.lowest);
    if (form.range.highest != Range{}.highest) schema["maxItems"] = static_cast<int>(form.range.highest);
    return schema;
  }

  Json map(const Form& form) {
    Json schema = of_type("object");
    for (const Key& key : form.keys) {
      Json member = convert(key.form);
      member["description"] = key.help;
      schema["properties"][key.name] = member;
    }
    schema["additionalProperties"] = form.parts.empty() ? Json(false) : convert(form.parts.front());
    return schema;
  }

  Json named_ = Json::object();
};

}  // namespace

std::string json_schema(const Form& form, const std::string& title) {
  return SchemaWriter().file(form, title).dump(1) + "\n";
}

}  // namespace phasecast
