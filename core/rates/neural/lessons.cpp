#include "rates/neural/lessons.h"

#include "base/parallel.h"
#include "rates/neural/encode/cdv.h"

namespace ramify {
namespace {

/// On smaller trees the likelihood is too broad to reject a sensible estimate.
constexpr NodeId fewestAnchoredTips = 150;
/// The penalty is this weight times ln(1 + shortfall / knee), with the shortfall in log-likelihood units.
constexpr double penaltyWeight = 0.6;
constexpr double penaltyKnee = 5;
constexpr double medianStep = 1e-4;

} // namespace

Teacher::Teacher(const NetworkCard& card) : m_card(card), m_layout(layoutOf(card)), m_rules(card) {
    if (m_layout.trunk == Layout::Trunk::Graph && !card.model.empty()) {
        if (Model model = modelOfNetwork(card, card.stateLabels); model.info().hasLikelihood) {
            m_model = std::move(model);
        }
    }
}

std::vector<Lesson> Teacher::lessonsFrom(const std::vector<SetEntry>& entries, const Job& job) const {
    std::vector<Lesson> lessons((entries.size() + lessonSize - 1) / lessonSize);
    parallelFor(lessons.size(), job.quiet(), [&](std::size_t index) {
        auto& [batch, anchors] = lessons[index];
        for (std::size_t tree = index * lessonSize; tree < std::min(entries.size(), (index + 1) * lessonSize); ++tree) {
            const SetEntry& entry = entries[tree];
            addToBatch(m_card, m_layout, observationOf(entry), batch);
            addTargets(entry, batch);
            anchors.emplace_back();
            if (m_model && entry.tree.tipCount() >= fewestAnchoredTips) {
                Likelihood likelihood(entry.tree, entry.states, *m_model, entry.sampling);
                const double loglik = likelihood(std::span(entry.truth).first(m_model->parameterCount()));
                anchors.back() = Lesson::Anchor{std::move(likelihood), meanBranchLength(entry.tree), loglik};
            }
        }
    });
    return lessons;
}

void Teacher::addTargets(const SetEntry& entry, Batch& batch) const {
    if (m_card.isClassifier()) {
        batch.targets.push_back(static_cast<float>(entry.truth[0]));
    }
    for (std::size_t index = 0; index < m_card.outputs.size(); ++index) {
        if (const NetworkOutput& output = m_card.outputs[index]; output.learnt) {
            batch.targets.push_back(
                static_cast<float>((scaledTruth(m_card, entry, index) - output.centre) / output.spread));
        }
    }
    if (m_layout.branches) {
        const double unit = meanBranchLength(entry.tree);
        const auto children = diversityChildren(entry.tree, entry.states);
        for (NodeId node = entry.tree.tipCount(); node < entry.tree.nodeCount(); ++node) {
            for (const NodeId child : children[node]) {
                batch.branchTargets.push_back(static_cast<float>(std::log(entry.speciation[child] * unit)));
            }
        }
    }
}

std::vector<double> Teacher::parametersAt(const std::vector<double>& medians, double unit) const {
    std::vector<double> values(medians.size());
    std::ranges::transform(m_card.outputs, medians, values.begin(), [&](const NetworkOutput& output, double median) {
        return output.valueAt(output.centre + output.spread * median, unit);
    });
    return m_rules.parametersFrom(values);
}

void Teacher::setPulls(Lesson& lesson, const ModuleNetwork& network, const Job& job) const {
    if (!m_model) {
        return;
    }
    const std::vector<float> quantiles = network.predict(lesson.batch).trees;
    const std::size_t outputs = m_card.outputs.size();
    const std::vector<std::size_t> sources = m_rules.sourceOutputs();
    lesson.batch.pulls.assign(lesson.anchors.size() * outputs, 0);
    parallelFor(lesson.anchors.size(), job.quiet(), [&](std::size_t tree) {
        if (!lesson.anchors[tree]) {
            return;
        }
        const auto& [likelihood, unit, truthLoglik] = *lesson.anchors[tree];
        std::vector<double> medians(outputs);
        for (std::size_t output = 0; output < outputs; ++output) {
            medians[output] = quantiles[3 * (tree * outputs + output) + 1];
        }
        std::vector<std::vector<double>> points{parametersAt(medians, unit)};
        const double shortfall = truthLoglik - likelihood(points[0]);
        if (!(shortfall > 0 && std::isfinite(shortfall))) {
            return;
        }
        for (const std::size_t output : sources) {
            std::vector<double> moved = medians;
            moved[output] += medianStep;
            points.push_back(parametersAt(moved, unit));
        }
        const std::vector<double> logliks = likelihood.atEach(points);
        for (std::size_t source = 0; source < sources.size(); ++source) {
            const double slope = (logliks[0] - logliks[source + 1]) / medianStep / (penaltyKnee + shortfall);
            lesson.batch.pulls[tree * outputs + sources[source]] =
                std::isfinite(slope) ? static_cast<float>(penaltyWeight * slope) : 0;
        }
    });
}

} // namespace ramify
