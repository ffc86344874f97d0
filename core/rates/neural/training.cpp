#include "rates/neural/training.h"

#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "io/tree_set.h"
#include "numeric/statistics.h"
#include "rates/neural/bundle.h"
#include "rates/neural/calibration.h"
#include "rates/neural/lessons.h"
#include "rates/neural/module.h"

namespace ramify {
namespace {

constexpr std::string_view bestPrefix = "best.";
constexpr std::string_view statePrefix = "state.";

/// A checkpoint holds all that is needed to go on with a training as if it had never stopped.
struct Checkpoint {
    /// This says what is being trained, so that another recipe does not go on from it.
    std::string identity;
    std::vector<LossPoint> history;
    Arrays state;
    /// These weights had the least validation loss so far.
    Arrays best;
};

std::optional<Checkpoint> readCheckpoint(const std::filesystem::path& folder) {
    const std::filesystem::path file = checkpointFile(folder);
    if (std::error_code unreadable; !std::filesystem::exists(file, unreadable)) {
        return std::nullopt;
    }
    Safetensors contents = decodeSafetensors(readBytes(file), file.string());
    Checkpoint checkpoint{contents.metadata["identity"], {}, {}, {}};
    const std::vector<float> history = contents.arrays["history"].values;
    for (std::size_t at = 0; at + 2 < history.size(); at += 3) {
        checkpoint.history.push_back({static_cast<std::size_t>(history[at]), history[at + 1], history[at + 2]});
    }
    for (auto& [name, array] : contents.arrays) {
        if (name.starts_with(bestPrefix)) {
            checkpoint.best[name.substr(bestPrefix.size())] = std::move(array);
        } else if (name.starts_with(statePrefix)) {
            checkpoint.state[name.substr(statePrefix.size())] = std::move(array);
        }
    }
    return checkpoint;
}

void writeCheckpoint(const Checkpoint& checkpoint, const std::filesystem::path& folder) {
    Safetensors contents{{}, {{"identity", checkpoint.identity}}};
    Array& history = contents.arrays["history"] = {{std::ssize(checkpoint.history), 3}, {}};
    for (const auto& [trees, training, validation] : checkpoint.history) {
        // The trees come in whole blocks of 512, so a float counts them exactly up to 8 billion.
        history.values.insert(history.values.end(), {static_cast<float>(trees), static_cast<float>(training),
                                                     static_cast<float>(validation)});
    }
    for (const auto& [name, array] : checkpoint.best) {
        contents.arrays[std::string(bestPrefix) + name] = array;
    }
    for (const auto& [name, array] : checkpoint.state) {
        contents.arrays[std::string(statePrefix) + name] = array;
    }
    writeFile(checkpointFile(folder), encodeSafetensors(contents));
}

constexpr std::size_t batchesPerBlock = Examples::blockSize / Teacher::lessonSize;
constexpr std::size_t blocksBetweenRepeats = 4;
constexpr std::size_t mostRepeats = 10;
/// A round ends with a validation and a checkpoint.
constexpr std::size_t trainingRounds = 30;
constexpr std::ptrdiff_t patienceInRounds = 10;
constexpr double peakLearningRate = 2e-3;
constexpr double warmUpSteps = 50;
/// Batch statistics speed up the start, but their noise would limit the final precision, so they are then frozen.
constexpr double rescalingShare = 0.15;
constexpr std::size_t maxTrainingTrees = 1'000'000'000;

std::vector<LossPoint>::const_iterator bestRound(const std::vector<LossPoint>& history) {
    return std::ranges::min_element(history, {}, &LossPoint::validation);
}

void standardiseOutputs(NetworkCard& card, const std::vector<SetEntry>& pilot) {
    std::vector<double> truths(pilot.size());
    for (std::size_t output = 0; output < card.outputs.size(); ++output) {
        std::ranges::transform(pilot, truths.begin(),
                               [&](const auto& entry) { return scaledTruth(card, entry, output); });
        card.outputs[output].centre = meanOf(truths);
        card.outputs[output].spread = std::sqrt(std::max(varianceOf(truths), 1e-18));
    }
}

NetworkCard draftCard(const Recipe& recipe, const Examples& examples, const Job& job) {
    const Architecture& architecture = architectureNamed(recipe.architecture);
    NetworkCard card = examples.card();
    if (card.range.tips.high > architecture.maxTips) {
        throw InputError(fmt::format("A {} network takes trees of up to {} tips, not {:.0f}.", architecture.name,
                                     architecture.maxTips, card.range.tips.high));
    }
    card.architecture = architecture.name;
    card.name = recipe.name.empty() ? card.mixture : recipe.name;
    if (card.name.empty()) {
        card.name = recipe.models.empty() ? setStem(recipe.set).filename().string()
                    : card.isClassifier() ? "classifier"
                                          : card.model;
        card.name += architecture.learnsQuantiles ? "" : "-" + architecture.name;
    }
    card.seed = recipe.seed;
    card.command = trainingCommand(recipe);
    standardiseOutputs(card, examples.block(Examples::Use::Training, 0, job.quiet()));
    return card;
}

class Trainer {
public:
    Trainer(const Recipe& recipe, const Examples& examples, const NetworkCard& card, bool cuda)
        : m_examples(examples), m_card(card), m_teacher(card), m_cuda(cuda),
          m_network(m_teacher.layout(), initialWeights(m_teacher.layout(), recipe.seed), cuda),
          m_blocks((recipe.trees + Examples::blockSize - 1) / Examples::blockSize), m_repeats(recipe.repeats) {
        // The outputs' standardisation stands in for the contents of a set.
        m_checkpoint.identity = card.command;
        for (const NetworkOutput& output : card.outputs) {
            m_checkpoint.identity += fmt::format("\n{:.6g}", output.centre);
        }
    }

    void resume(const std::filesystem::path& folder) {
        std::optional<Checkpoint> saved = readCheckpoint(folder);
        if (!saved) {
            return;
        }
        if (saved->identity != m_checkpoint.identity || !sameShapes(saved->state, m_network.state())) {
            throw InputError({checkpointFile(folder).string()},
                             fmt::format("this is an unfinished training with other settings or trees ({}). Repeat "
                                         "those to go on with it, or choose another folder.",
                                         saved->identity.substr(0, saved->identity.find('\n'))));
        }
        m_checkpoint = std::move(*saved);
        m_network.restore(m_checkpoint.state);
    }

    Bundle train(const std::filesystem::path& folder, const LossListener& listener, const Job& job) {
        std::vector<Lesson> validation;
        m_examples.forEachBlock(Examples::Use::Validation, job.quiet(), [&](const std::vector<SetEntry>& entries) {
            std::ranges::move(m_teacher.lessonsFrom(entries, job), std::back_inserter(validation));
        });
        std::vector<LossPoint>& history = m_checkpoint.history;
        listener(history);
        while (blocksDone() < m_blocks && !shouldStopEarly(history)) {
            LossPoint point = trainRound(job);
            point.validation = validationLoss(validation, job);
            if (!std::isfinite(point.training + point.validation)) {
                throw InputError("The training diverged. Narrow the ranges of the parameters, or try another seed.");
            }
            history.push_back(point);
            if (bestRound(history) + 1 == history.end()) {
                m_checkpoint.best = m_network.weights();
            }
            m_checkpoint.state = m_network.state();
            writeCheckpoint(m_checkpoint, folder);
            listener(history);
        }
        Bundle bundle{m_card, m_checkpoint.best, {}, {}, folder};
        bundle.card.trainingTrees = bestRound(history)->trees;
        bundle.card.device = deviceTitle(m_cuda);
        return bundle;
    }

private:
    std::size_t blocksDone() const {
        return m_checkpoint.history.empty() ? 0 : m_checkpoint.history.back().trees / Examples::blockSize;
    }

    LossPoint trainRound(const Job& job) {
        const std::size_t first = blocksDone();
        const std::size_t end = std::min(m_blocks, first + (m_blocks + trainingRounds - 1) / trainingRounds);
        const std::size_t stepsPerBlock = m_repeats * batchesPerBlock;
        const auto steps = static_cast<double>(m_blocks * stepsPerBlock);
        // A truth says little of its tree, and in a long run at a high rate a graph would learn each one by heart. The
        // likelihood's pulls have no such noise.
        const bool noisy = m_teacher.layout().trunk == Layout::Trunk::Graph && !m_teacher.anchors();
        const double peak = noisy ? std::clamp(0.04 / std::sqrt(steps), 4e-4, peakLearningRate) : peakLearningRate;
        double lossSum = 0;
        auto step = static_cast<std::int64_t>(first * stepsPerBlock);
        const auto learn = [&](std::vector<Lesson>& lessons) {
            for (Lesson& lesson : lessons) {
                const double done = static_cast<double>(step++) / steps;
                const double rate = peak * std::min(1.0, static_cast<double>(step) / warmUpSteps) * (1 - done);
                if (done >= rescalingShare) {
                    m_teacher.setPulls(lesson, m_network, job);
                }
                lossSum += m_network.train(lesson.batch, step, rate, done < rescalingShare);
                job.report(done);
            }
        };
        // One block is simulated and encoded while the one before it is learnt, beside those that come round again.
        std::map<std::size_t, std::vector<Lesson>> kept;
        const std::size_t lastUse = 1 + (m_repeats - 1) * blocksBetweenRepeats;
        for (std::size_t block = first; block < end + lastUse; ++block) {
            std::vector<Lesson> next;
            parallelFor(2, job.quiet(), [&](std::size_t task) {
                if (task == 0) {
                    for (auto& [earlier, lessons] : kept) {
                        if ((block - earlier - 1) % blocksBetweenRepeats == 0) {
                            learn(lessons);
                        }
                    }
                } else if (block < end) {
                    next = m_teacher.lessonsFrom(m_examples.block(Examples::Use::Training, block, job.quiet()), job);
                }
            });
            kept[block] = std::move(next);
            kept.erase(block - lastUse);
        }
        return {end * Examples::blockSize, lossSum / static_cast<double>((end - first) * stepsPerBlock), 0};
    }

    /// The loss is rounded as a checkpoint stores it, so that a resumed run picks the same best round.
    float validationLoss(const std::vector<Lesson>& lessons, const Job& job) const {
        double sum = 0;
        double trees = 0;
        for (const auto& [batch, anchors] : lessons) {
            job.throwIfCancelled();
            sum += m_network.loss(batch) * static_cast<double>(batch.trees);
            trees += static_cast<double>(batch.trees);
        }
        return static_cast<float>(sum / trees);
    }

    const Examples& m_examples;
    const NetworkCard& m_card;
    Teacher m_teacher;
    bool m_cuda;
    ModuleNetwork m_network;
    std::size_t m_blocks;
    std::size_t m_repeats;
    Checkpoint m_checkpoint;
};

} // namespace

std::filesystem::path checkpointFile(const std::filesystem::path& folder) {
    return folder / "checkpoint.safetensors";
}

bool shouldStopEarly(const std::vector<LossPoint>& history) {
    return history.end() - bestRound(history) > patienceInRounds;
}

NetworkCard trainNetwork(const Recipe& recipe, const std::filesystem::path& folder, Device device,
                         const LossListener& listener, const Job& job) {
    if (holdsBundle(folder)) {
        throw InputError({folder.string()},
                         "this folder already holds a network. Remove it, or choose another folder.");
    }
    // Arrays beside a checkpoint are those of a training that was stopped while it wrote them.
    for (const char* name : {weightsFile, simulationsFile}) {
        if (std::error_code absent; exists(folder / name, absent) && !exists(checkpointFile(folder), absent)) {
            throw InputError({(folder / name).string()}, "would be replaced. Move it, or choose another folder.");
        }
    }
    if (recipe.models.empty() == recipe.set.empty()) {
        throw InputError("A network learns either from a model or from a set of trees. Give one of the two.");
    }
    if (recipe.trees == 0 || recipe.heldOut == 0 || std::max(recipe.trees, recipe.heldOut) > maxTrainingTrees) {
        throw InputError(fmt::format("The numbers of trees must be from 1 to {}.", maxTrainingTrees));
    }
    if (recipe.repeats == 0 || recipe.repeats > mostRepeats) {
        throw InputError(fmt::format("Each tree can be learnt 1 to {} times.", mostRepeats));
    }
    requireModule();
    job.foresee({3e-3 * static_cast<double>(recipe.trees * recipe.repeats + recipe.heldOut) *
                 (recipe.tips ? recipe.tips->at(0.5) / 350 : 1)});
    const auto examples =
        recipe.set.empty() ? simulatedExamples(recipe) : setExamples(recipe, job.part(0, 0.02, "Reading the set"));
    const NetworkCard card = draftCard(recipe, *examples, job);
    const auto trainOn = [&](bool cuda) {
        Trainer trainer(recipe, *examples, card, cuda);
        trainer.resume(folder);
        return trainer.train(folder, listener, job.part(0.02, 0.85, "Training"));
    };
    const bool cuda = usesCuda(device);
    Bundle bundle;
    try {
        bundle = trainOn(cuda);
    } catch (const DeviceFault&) {
        if (!cuda || device == Device::Cuda) {
            throw;
        }
        bundle = trainOn(false);
    }
    calibrateAndMeasure(bundle, *examples, device, job.part(0.85, 1, "Calibrating"));
    writeBundle(bundle, folder);
    std::filesystem::remove(checkpointFile(folder));
    return bundle.card;
}

} // namespace ramify
