#pragma once

#include "tree/dated_tree.h"
#include "tree/tip_states.h"

#include <array>
#include <cstdint>

namespace ramify {

/// A bundle holds 64 traits of the same tips, one in each bit of a word, so that one instruction serves them all.
class TraitBundle {
public:
    using Traits = std::uint64_t;
    static constexpr std::size_t size = 64;
    using Counts = std::array<int, size>;

    TraitBundle() = default;
    /// `having` tells, by tip and then by state, which of the traits have that state there.
    TraitBundle(std::size_t states, std::vector<Traits> having) : m_states(states), m_having(std::move(having)) {}

    /// Every trait may now also have these states at the tip.
    void allow(std::size_t tip, StateSet states);

    std::vector<StateSet> tipsOf(std::size_t trait) const;
    /// Counts the tips that are known to have the state.
    Counts tipsIn(std::size_t state) const;
    Counts fewestChanges(const DatedTree& tree) const;

private:
    std::size_t m_states = 0;
    std::vector<Traits> m_having;
};

} // namespace ramify
