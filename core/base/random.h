#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace ramify {

/// A new seed for one use of `seed`, so that two parts of an analysis never share a stream.
std::uint64_t deriveSeed(std::uint64_t seed, std::uint64_t use);

/// The random stream of one replicate. It depends only on the seed and the replicate's index, so results do not
/// depend on the number of threads.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t replicate = 0) : m_engine(deriveSeed(seed, replicate)) {}

    /// Uniform on (0, 1), ends excluded.
    double uniform() { return (static_cast<double>(m_engine() >> 12U) + 0.5) * 0x1p-52; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    /// Uniform on 0 ... count - 1.
    std::size_t below(std::size_t count) { return std::uniform_int_distribution<std::size_t>(0, count - 1)(m_engine); }
    /// With rate 1.
    double exponential();
    /// With mean 0 and standard deviation 1.
    double normal();

    /// For std::shuffle and the standard distributions.
    std::mt19937_64& engine() { return m_engine; }

private:
    std::mt19937_64 m_engine;
};

} // namespace ramify
