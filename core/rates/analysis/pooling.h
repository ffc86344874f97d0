#pragma once

#include "rates/analysis/estimate.h"

namespace ramify {

/// This is the analysis of one tree of a file, or of one trait of a table.
struct RatesPart {
    /// It counts from 0.
    std::size_t index = 0;
    /// This is the tree's name, which may be empty, or the column's.
    std::string name{};
    /// A tree has this share of a sample.
    double weight = 1;
    /// There is either a result, or the reason why there is none.
    std::optional<EstimateResult> result{};
    Text error{};

    RAMIFY_FIELDS(index, name, weight, result, error)
};

/// This is what a RatesRequest gives: an analysis of each part and, where the parts are pooled, their pool.
struct RatesResult {
    enum class Scope { OneTree, Sample, EachTree, EachTrait };

    Scope scope = Scope::OneTree;
    /// The parts are in the order of the file, the failures too. One tree is its own pool, and is held only there.
    std::vector<RatesPart> parts{};
    std::optional<EstimateResult> pool{};
    std::size_t treesInFile = 0;
    /// This many are left after burn-in.
    std::size_t treesKept = 0;
    /// These concern parts that are not pooled, taken together.
    Warnings warnings{};

    /// Returns the pool, or else the first part that has a result.
    const EstimateResult& leading() const;
    /// Returns the one tree, or the first of a sample, if it has values at its nodes. Otherwise it is null.
    const EstimateResult* painted() const;
    std::size_t analysed() const;
    /// The title reads "Tree 3" or "Trait 2, diet".
    std::string titleOf(const RatesPart& part) const;
    /// Returns the least and the greatest of a number over the analysed parts.
    Range rangeOf(double (*number)(const EstimateResult&)) const;
    /// Returns "30", or "15 to 45" where the trees of a pool keep different numbers of tips.
    std::string tipsInWords() const;
    /// The sampling may then differ too, and this says that it is the first tree's.
    std::string samplingInWords() const;

    RAMIFY_FIELDS(scope, parts, pool, treesInFile, treesKept, warnings)
};

/// Pools the trees of a sample by their weights, leaving out those that failed. The pool begins with the dataset of
/// the sample as a whole.
void poolTrees(RatesResult& rates, const EstimateSettings& settings);

} // namespace ramify
