#include "parameters.h"
#include "base/wording.h"

namespace ramify {

Option parametersOption(const std::string& more) {
    return {"parameters", "LIST", "the free parameters, each as NAME=VALUE or all in their order" + more};
}

std::vector<double> parametersOf(const Call& call, const Model& model) {
    std::vector<double> values;
    if (!call.has("parameters")) {
        return values;
    }
    // The two forms are read as any list of numbers or of pairs is.
    Options forms;
    std::map<std::string, double> named;
    forms.add({"parameters"}, values);
    forms.add({"parameters", "NAME=VALUE"}, named);
    forms.all()[call.word("parameters").find('=') == std::string::npos ? 0 : 1].set(call.given.at("parameters"));
    if (named.empty()) {
        return values;
    }
    std::map<std::string, double> usual;
    for (const auto& [name, value] : named) {
        usual[model.usualName(name)] = value;
    }
    std::vector<std::string> names;
    for (int parameter = 0; parameter < model.parameterCount(); ++parameter) {
        if (const auto value = usual.find(names.emplace_back(model.quantities()[parameter].name));
            value != usual.end()) {
            values.push_back(value->second);
        }
    }
    if (values.size() != names.size() || named.size() != names.size()) {
        throw UsageError(fmt::format("--parameters must name exactly these: {}", fmt::join(names, ", ")));
    }
    return values;
}

} // namespace ramify
