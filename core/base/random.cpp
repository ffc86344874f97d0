#include "base/random.h"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/chi_squared_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

#include <numeric>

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

// The product's high half is the draw, and its low half shows the few that would bias it (Lemire 2019).
std::size_t Random::below(std::size_t count) {
    for (;;) {
        const __uint128_t product = __uint128_t{m_engine()} * count;
        if (const auto low = static_cast<std::uint64_t>(product); low >= count || low >= -count % count) {
            return static_cast<std::size_t>(product >> 64U);
        }
    }
}

double Random::exponential() {
    return boost::random::exponential_distribution<double>()(m_engine);
}

double Random::normal() {
    return boost::random::normal_distribution<double>()(m_engine);
}

double Random::chiSquared(double degrees) {
    return boost::random::chi_squared_distribution<double>(degrees)(m_engine);
}

int Random::binomial(int trials, double probability) {
    return boost::random::binomial_distribution<int>(trials, probability)(m_engine);
}

std::size_t Random::weighted(std::span<const double> weights) {
    // The mark is below the total, so it never falls on a weight of 0. Counting has no branch to mispredict.
    const double mark = uniform() * std::accumulate(weights.begin(), weights.end(), 0.0) * (1 - 0x1p-52);
    std::size_t passed = 0;
    double sum = 0;
    for (const double weight : weights) {
        sum += weight;
        passed += static_cast<std::size_t>(sum <= mark);
    }
    return passed < weights.size() ? passed : 0;
}

} // namespace ramify
