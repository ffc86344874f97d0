#pragma once

#include "rates/model/likelihood.h"
#include "rates/neural/examples.h"
#include "rates/neural/module.h"
#include "rates/neural/outputs.h"

namespace ramify {

/// A lesson is one batch of trees with their truths.
struct Lesson {
    /// A tree's likelihood has this value at its true parameters.
    struct Anchor {
        Likelihood likelihood;
        double unit = 1;
        double loglik = 0;
    };

    Batch batch;
    /// Each tree that is large enough has one, if the lessons are anchored.
    std::vector<std::optional<Anchor>> anchors;
};

/// This turns examples into what a network learns from. The card must outlive it.
class Teacher {
public:
    static constexpr std::size_t lessonSize = 64;

    explicit Teacher(const NetworkCard& card);

    const Layout& layout() const { return m_layout; }
    bool anchors() const { return m_model.has_value(); }
    std::vector<Lesson> lessonsFrom(const std::vector<SetEntry>& entries, const Job& job) const;

    /// On a large tree some combinations of the rates are known far better than any one of them, so estimates that are
    /// each near the truth can together be rejected by the likelihood. Where a graph network's model has a likelihood,
    /// this sets the batch's `pulls` to the gradient of a penalty on estimates that explain a tree worse than its truth
    /// does.
    void setPulls(Lesson& lesson, const ModuleNetwork& network, const Job& job) const;

private:
    void addTargets(const SetEntry& entry, Batch& batch) const;
    std::vector<double> parametersAt(const std::vector<double>& medians, double unit) const;

    const NetworkCard& m_card;
    Layout m_layout;
    OutputRules m_rules;
    /// This is empty unless the lessons are anchored.
    std::optional<Model> m_model;
};

} // namespace ramify
