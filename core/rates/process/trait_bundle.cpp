#include "rates/process/trait_bundle.h"

#include <algorithm>

namespace ramify {
namespace {

/// Returns, for each trait, how many of the words wordAt(0) ... wordAt(count - 1) have it. They are asked for in order.
TraitBundle::Counts countEach(std::size_t count, const auto& wordAt) {
    constexpr std::size_t mostInByte = 255;
    TraitBundle::Counts counts{};
    for (std::size_t first = 0; first < count; first += mostInByte) {
        // Each byte of these counts one trait.
        std::array<std::uint64_t, 8> sums{};
        for (std::size_t index = first; index < std::min(count, first + mostInByte); ++index) {
            const TraitBundle::Traits word = wordAt(index);
            for (std::size_t bit = 0; bit < sums.size(); ++bit) {
                sums[bit] += word >> bit & 0x0101'0101'0101'0101U;
            }
        }
        for (std::size_t trait = 0; trait < counts.size(); ++trait) {
            counts[trait] += static_cast<std::uint8_t>(sums[trait % 8] >> (trait - trait % 8));
        }
    }
    return counts;
}

} // namespace

void TraitBundle::allow(std::size_t tip, StateSet states) {
    for (std::size_t state = 0; state < m_states; ++state) {
        m_having[tip * m_states + state] |= (states >> state & 1U) != 0 ? ~Traits{0} : 0;
    }
}

std::vector<StateSet> TraitBundle::tipsOf(std::size_t trait) const {
    std::vector<StateSet> tips(m_having.size() / m_states);
    for (std::size_t state = 0; state < m_states; ++state) {
        for (std::size_t tip = 0; tip < tips.size(); ++tip) {
            tips[tip] |= static_cast<StateSet>((m_having[tip * m_states + state] >> trait & 1U) << state);
        }
    }
    return tips;
}

TraitBundle::Counts TraitBundle::tipsIn(std::size_t state) const {
    return countEach(m_having.size() / m_states, [&](std::size_t tip) {
        Traits others = 0;
        for (std::size_t other = 0; other < m_states; ++other) {
            others |= other == state ? 0 : m_having[tip * m_states + other];
        }
        return ~others;
    });
}

TraitBundle::Counts TraitBundle::fewestChanges(const DatedTree& tree) const {
    std::vector<Traits> sets(tree.nodeCount() * m_states);
    std::ranges::copy(m_having, sets.begin());
    return countEach(tree.splits().size(), [&](std::size_t split) {
        const Traits* left = &sets[tree.splits()[split].children[0] * m_states];
        const Traits* right = &sets[tree.splits()[split].children[1] * m_states];
        Traits apart = ~Traits{0};
        for (std::size_t state = 0; state < m_states; ++state) {
            apart &= ~(left[state] & right[state]);
        }
        for (std::size_t state = 0; state < m_states; ++state) {
            sets[(tree.tipCount() + split) * m_states + state] =
                (left[state] & right[state]) | (apart & (left[state] | right[state]));
        }
        return apart;
    });
}

} // namespace ramify
