#include "rate_options.h"

#include "model_options.h"
#include "network_options.h"

namespace ramify {

void addRateOptions(po::options_description& options) {
    auto add = options.add_options();
    add("model", textValue("M"),
        "by default bd, bisse or musse, by the trait, and with a trait the models are compared too");
    add("method", textValue("LIST"), "network, ml, posterior; by default all that apply");
    add("network", textValue("NAME"), "a bundled network, or the folder of your own");
    add("no-checks", "skip the simulations from the fit and the sweep of sampling fractions");
    addConstraintOptions(options);
}

EstimateSettings rateSettings(const Arguments& arguments) {
    EstimateSettings settings;
    settings.model = arguments.get<std::string>("model");
    settings.constraints = constraintsOf(arguments);
    settings.methods = methodsAsked(arguments);
    settings.network = arguments.get<std::string>("network");
    settings.device = deviceOf(arguments);
    settings.checks = !arguments.has("no-checks");
    settings.seed = arguments.seed();
    return settings;
}

} // namespace ramify
