#include "rates/neural/importance.h"

#include "base/parallel.h"
#include "rates/neural/lessons.h"

#include <numeric>
#include <set>

namespace ramify {
namespace {

void copyRuns(const std::vector<InputRun>& runs, const std::string& input, const float* from, float* to) {
    for (const auto& [name, count] : runs) {
        if (name == input) {
            std::copy_n(from, count, to);
        }
        from += count;
        to += count;
    }
}

/// Each tree takes this input from the next, and each node from the node that is as far through that tree's order.
Batch withInputOfOthers(const Batch& batch, const Layout& layout, const InputNames& names, const std::string& input) {
    std::vector<std::int64_t> starts(batch.trees + 1);
    for (std::size_t segment = 0; segment < batch.segments.size(); ++segment) {
        starts[1 + segment / layout.segments()] += batch.segments[segment];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Batch shuffled = batch;
    for (std::int64_t tree = 0; tree < batch.trees; ++tree) {
        const std::int64_t other = (tree + 1) % batch.trees;
        copyRuns(names.extras, input, &batch.extras[other * layout.extras], &shuffled.extras[tree * layout.extras]);
        const std::int64_t nodes = starts[tree + 1] - starts[tree];
        for (std::int64_t node = 0; node < nodes; ++node) {
            const std::int64_t source = starts[other] + (node + 1) * (starts[other + 1] - starts[other] - 1) / nodes;
            copyRuns(names.channels, input, &batch.trunk[source * layout.channels],
                     &shuffled.trunk[(starts[tree] + node) * layout.channels]);
        }
    }
    return shuffled;
}

/// Adds the absolute errors of each target and then of the branches, or else a classifier's wrong answers.
void addErrors(const Layout& layout, const Batch& batch, const BatchOutputs& outputs, std::vector<double>& errors) {
    if (layout.head == Layout::Head::Classes) {
        for (std::int64_t tree = 0; tree < batch.trees; ++tree) {
            const float* logits = &outputs.trees[tree * layout.targets];
            errors[0] +=
                static_cast<float>(std::max_element(logits, logits + layout.targets) - logits) != batch.targets[tree]
                    ? 1
                    : 0;
        }
        return;
    }
    for (std::size_t index = 0; index < batch.targets.size(); ++index) {
        errors[index % layout.targets] +=
            std::abs(outputs.trees[layout.head == Layout::Head::Median ? index : 3 * index + 1] - batch.targets[index]);
    }
    for (std::size_t index = 0; index < batch.branchTargets.size(); ++index) {
        errors.back() += std::abs(outputs.branches[3 * index + 1] - batch.branchTargets[index]);
    }
}

} // namespace

std::vector<Importance> permutationImportance(const Bundle& bundle, const std::vector<SetEntry>& entries,
                                              const Job& job) {
    const NetworkCard& card = bundle.card;
    const auto namesOf = architectureNamed(card.architecture).inputNames;
    if (namesOf == nullptr) {
        return {};
    }
    const InputNames names = namesOf(card);
    // The first is no input. A tree cannot have another's number of tips and keep its own nodes.
    std::set<std::string> kinds{""};
    for (const auto& runs : {names.channels, names.extras}) {
        for (const auto& [name, count] : runs) {
            kinds.insert(count > 0 && name != inputs::size ? name : "");
        }
    }
    std::vector<Importance> importance(card.isClassifier() ? 1 : 0, {"choice of class", {}});
    for (const NetworkOutput& output : card.outputs) {
        importance.insert(importance.end(), output.learnt ? 1 : 0, {output.name, {}});
    }
    importance.insert(importance.end(), card.branches.empty() ? 0 : 1, {"branches", {}});

    const Teacher teacher(card);
    const std::vector<Lesson> lessons = teacher.lessonsFrom(entries, job);
    const std::vector<std::string> shuffled(kinds.begin(), kinds.end());
    std::vector errors(shuffled.size(), std::vector<double>(importance.size()));
    parallelFor(shuffled.size(), job.quiet(), [&](std::size_t kind) {
        for (const Lesson& lesson : lessons) {
            job.throwIfCancelled();
            const Batch batch = withInputOfOthers(lesson.batch, teacher.layout(), names, shuffled[kind]);
            addErrors(teacher.layout(), batch, predictOnCpu(teacher.layout(), bundle.weights, batch), errors[kind]);
        }
    });
    for (std::size_t answer = 0; answer < importance.size(); ++answer) {
        for (std::size_t kind = 1; kind < shuffled.size(); ++kind) {
            importance[answer].rises[shuffled[kind]] = (errors[kind][answer] + 1) / (errors[0][answer] + 1) - 1;
        }
    }
    return importance;
}

} // namespace ramify
