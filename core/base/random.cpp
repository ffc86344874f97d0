#include "base/random.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace ramify {

std::uint64_t deriveSeed(std::uint64_t seed, std::uint64_t use) {
    // A seed sequence takes 32 bits of each value.
    std::seed_seq sequence{seed, seed >> 32U, use, use >> 32U};
    std::array<std::uint32_t, 2> words{};
    sequence.generate(words.begin(), words.end());
    return (std::uint64_t{words[0]} << 32U) | words[1];
}

RandomEngine::RandomEngine(std::uint64_t seed)
    : m_state{deriveSeed(seed, 0), deriveSeed(seed, 1), deriveSeed(seed, 2), deriveSeed(seed, 3)} {}

double Random::exponential() {
    return boost::random::exponential_distribution<double>()(m_engine);
}

double Random::normal() {
    return boost::random::normal_distribution<double>()(m_engine);
}

} // namespace ramify
