#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <utility>

namespace ramify {

/// A new seed for one use of `seed`, so that two parts of an analysis never share a stream.
std::uint64_t deriveSeed(std::uint64_t seed, std::uint64_t use);

/// The generator xoshiro256++ (Blackman and Vigna 2021). The standard library's take a third of the simulator's time.
class RandomEngine {
public:
    using result_type = std::uint64_t;

    explicit RandomEngine(std::uint64_t seed);

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT64_MAX; }

    result_type operator()() {
        const auto [a, b, c, d] = m_state;
        m_state = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17U), std::rotl(b ^ d, 45)};
        return std::rotl(a + d, 23) + a;
    }

private:
    std::array<std::uint64_t, 4> m_state;
};

/// The random stream of one replicate. It depends only on the seed and the replicate's index, so results do not
/// depend on the number of threads or on the compiler.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t replicate = 0) : m_engine(deriveSeed(seed, replicate)) {}

    /// The draw is uniform on (0, 1), ends excluded.
    double uniform() { return (static_cast<double>(m_engine() >> 12U) + 0.5) * 0x1p-52; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    double logUniform(double low, double high) { return low * std::pow(high / low, uniform()); }
    /// The draw is uniform on 0 ... count - 1.
    std::size_t below(std::size_t count);
    /// The rate is 1.
    double exponential();
    /// The mean is 0 and the standard deviation 1.
    double normal();
    double chiSquared(double degrees);
    int binomial(int trials, double probability);
    /// Picks an index with a probability in proportion to its weight. Some weight is above 0.
    std::size_t weighted(std::span<const double> weights);
    std::uint64_t bits() { return m_engine(); }

    void shuffle(auto& items) {
        for (std::size_t left = items.size(); left > 1; --left) {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

    /// Only tests may hand this to the standard library, whose draws differ between compilers.
    RandomEngine& engine() { return m_engine; }

private:
    RandomEngine m_engine;
};

} // namespace ramify
