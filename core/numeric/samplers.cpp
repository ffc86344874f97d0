#include "numeric/samplers.h"

#include "base/parallel.h"
#include "numeric/statistics.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace ramify {
namespace {

std::vector<double> inverseOf(std::vector<double> hessian, Eigen::Index size) {
    Eigen::Map<Eigen::MatrixXd> matrix(hessian.data(), size, size);
    matrix = Eigen::MatrixXd(matrix.llt().solve(Eigen::MatrixXd::Identity(size, size)));
    return hessian;
}

class ImportanceSampler {
public:
    static constexpr std::size_t blockSize = 128;

    ImportanceSampler(const LogDensity& density, std::uint64_t seed) : m_density(density), m_seed(seed) {}

    WeightedSample& sample() { return m_sample; }

    void drawFrom(const StudentT& proposal, std::size_t blocks, const Job& job) {
        const std::size_t oldBlocks = m_logDensities.size() / blockSize;
        const std::size_t count = (oldBlocks + blocks) * blockSize;
        m_parts.push_back({proposal, std::log(static_cast<double>(blocks))});
        m_sample.points.resize(count);
        m_logDensities.resize(count);
        m_logMixtures.resize(count, -HUGE_VAL);
        parallelFor(oldBlocks + blocks, job, [&](std::size_t block) {
            if (block >= oldBlocks) {
                drawBlock(block);
            }
            for (std::size_t part = block < oldBlocks ? m_parts.size() - 1 : 0; part < m_parts.size(); ++part) {
                addToMixture(block, m_parts[part]);
            }
        });
        weigh();
    }

private:
    struct Part {
        StudentT proposal;
        double logShare;
    };

    void drawBlock(std::size_t block) {
        Random random(m_seed, block);
        std::vector<Point> points(blockSize);
        std::ranges::generate(points, [&] { return m_parts.back().proposal.draw(random); });
        std::ranges::copy(m_density(points), &m_logDensities[block * blockSize]);
        std::ranges::move(points, &m_sample.points[block * blockSize]);
    }

    void addToMixture(std::size_t block, const Part& part) {
        for (std::size_t draw = block * blockSize; draw < (block + 1) * blockSize; ++draw) {
            const double term = part.logShare + part.proposal.logDensity(m_sample.points[draw]);
            m_logMixtures[draw] = logOfSum(m_logMixtures[draw], term);
        }
    }

    void weigh() {
        std::vector<double>& weights = m_sample.weights;
        weights.resize(m_logDensities.size());
        std::ranges::transform(m_logDensities, m_logMixtures, weights.begin(), std::minus());
        const double largest = std::ranges::max(weights);
        for (double& weight : weights) {
            weight = std::isfinite(largest) ? std::exp(weight - largest) : 0;
        }
        const double sum = std::max(1.0, std::accumulate(weights.begin(), weights.end(), 0.0));
        for (double& weight : weights) {
            weight /= sum;
        }
        const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
        m_sample.effectiveSize = squares > 0 ? 1 / squares : 0;
    }

    const LogDensity& m_density;
    std::uint64_t m_seed;
    std::vector<Part> m_parts;
    WeightedSample m_sample;
    std::vector<double> m_logDensities;
    std::vector<double> m_logMixtures;
};

constexpr std::size_t chainsInGroup = 8;
constexpr std::size_t chainGroups = chainCount / chainsInGroup;
/// Each chain keeps this many draws in each stage.
constexpr std::size_t keptDraws = 100;

/// These chains step together, since the likelihood takes eight points at the cost of one.
class ChainGroup {
public:
    ChainGroup(const LogDensity& density, const WeightedSample& rough, Random random)
        : m_density(density), m_random(random) {
        for (std::size_t chain = 0; chain < chainsInGroup; ++chain) {
            m_points.push_back(rough.points[m_random.weighted(rough.weights)]);
        }
        m_logDensities = density(m_points);
    }

    /// Fills its chains' places from `kept` on, and returns the share of moves that were accepted.
    double run(const StudentT& proposal, double length, std::size_t thinning, Point* kept, const Job& job) {
        double accepted = 0;
        for (std::size_t draw = 0; draw < keptDraws; ++draw) {
            for (std::size_t move = 0; move < thinning; ++move) {
                job.throwIfCancelled();
                accepted += moveAll(proposal, length);
            }
            for (std::size_t chain = 0; chain < chainsInGroup; ++chain) {
                kept[draw * chainCount + chain] = m_points[chain];
            }
        }
        return accepted / static_cast<double>(chainsInGroup * keptDraws * thinning);
    }

private:
    /// Short moves get out of narrow places, and long ones between modes.
    int moveAll(const StudentT& proposal, double length) {
        std::vector<Point> moved;
        moved.reserve(chainsInGroup);
        for (const Point& point : m_points) {
            moved.push_back(proposal.move(point, std::min(1.0, length * std::exp(0.7 * m_random.normal())), m_random));
        }
        const std::vector<double> logDensities = m_density(moved);
        int accepted = 0;
        for (std::size_t chain = 0; chain < chainsInGroup; ++chain) {
            const double gain = logDensities[chain] - proposal.logDensity(moved[chain]) - m_logDensities[chain] +
                                proposal.logDensity(m_points[chain]);
            if (gain > -m_random.exponential()) {
                m_points[chain] = std::move(moved[chain]);
                m_logDensities[chain] = logDensities[chain];
                ++accepted;
            }
        }
        return accepted;
    }

    const LogDensity& m_density;
    Random m_random;
    std::vector<Point> m_points;
    std::vector<double> m_logDensities;
};

/// Where a few draws have all the weight, the proposal moves part of the way, by roots of the weights.
StudentT refittedGently(const StudentT& proposal, const WeightedSample& sample) {
    const auto enough = static_cast<double>(6 * sample.points[0].size());
    std::vector<double> weights = sample.weights;
    double effectiveSize = sample.effectiveSize;
    for (int step = 0; step < 20 && effectiveSize > 0 && effectiveSize < enough; ++step) {
        std::ranges::transform(weights, weights.begin(), [](double weight) { return std::pow(weight, 0.8); });
        const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        std::ranges::transform(weights, weights.begin(), [&](double weight) { return weight / sum; });
        effectiveSize = 1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
    }
    return proposal.refitted(sample.points, weights, effectiveSize);
}

Eigen::Map<const Eigen::VectorXd> firstOf(const double* values, std::size_t count) {
    return {values, static_cast<Eigen::Index>(count)};
}

} // namespace

// The mean of n independent draws varies 1 / n times as much as one draw.
double effectiveSizeOfChains(const std::vector<Point>& draws) {
    auto least = static_cast<double>(draws.size());
    const double share = chainCount / least;
    for (std::size_t axis = 0; axis < draws[0].size(); ++axis) {
        std::vector<double> values(draws.size());
        std::vector<double> means(chainCount);
        for (std::size_t draw = 0; draw < draws.size(); ++draw) {
            means[draw % chainCount] += (values[draw] = draws[draw][axis]) * share;
        }
        const double between = varianceOf(means);
        least = std::min(least, between > 0 ? (chainCount - 1) * varianceOf(values) / between : 1);
    }
    return least;
}

StudentT::StudentT(const Optimum& optimum)
    : StudentT(optimum.point, inverseOf(optimum.hessian, std::ssize(optimum.point))) {}

StudentT::StudentT(Point centre, std::vector<double> scale) : m_centre(std::move(centre)), m_scale(std::move(scale)) {
    const Eigen::Index size = std::ssize(m_centre);
    const Eigen::LLT<Eigen::MatrixXd> factors(Eigen::MatrixXd(Eigen::Map<Eigen::MatrixXd>(m_scale.data(), size, size)));
    assert(factors.info() == Eigen::Success);
    // Eigen's matrices are column-major, so those of the transposes are row-major.
    const Eigen::MatrixXd factor = factors.matrixU();
    const Eigen::MatrixXd inverse = factors.matrixU().solve(Eigen::MatrixXd::Identity(size, size));
    m_factor.assign(factor.data(), factor.data() + factor.size());
    m_inverseFactor.assign(inverse.data(), inverse.data() + inverse.size());
    m_logDeterminant = factor.diagonal().array().log().sum();
}

StudentT StudentT::refitted(const std::vector<Point>& points, std::span<const double> weights,
                            double effectiveSize) const {
    const std::size_t size = m_centre.size();
    Point mean(size);
    for (std::size_t index = 0; index < points.size(); ++index) {
        for (std::size_t axis = 0; axis < size; ++axis) {
            mean[axis] += weights[index] * points[index][axis];
        }
    }
    const double trust = effectiveSize / (effectiveSize + 3 * static_cast<double>(size));
    std::vector<double> scale(m_scale.size());
    std::ranges::transform(m_scale, scale.begin(), [&](double entry) { return entry * (1 - trust); });
    for (std::size_t index = 0; index < points.size(); ++index) {
        for (std::size_t row = 0; row < size; ++row) {
            const double factor = trust * weights[index] * (points[index][row] - mean[row]);
            for (std::size_t column = 0; column < size; ++column) {
                scale[row * size + column] += factor * (points[index][column] - mean[column]);
            }
        }
    }
    for (std::size_t axis = 0; axis < size; ++axis) {
        mean[axis] = std::lerp(m_centre[axis], mean[axis], trust);
    }
    return {std::move(mean), std::move(scale)};
}

Point StudentT::factorTimes(const Point& vector) const {
    Point product(vector.size());
    for (std::size_t row = 0; row < vector.size(); ++row) {
        product[row] = firstOf(&m_factor[row * vector.size()], row + 1).dot(firstOf(vector.data(), row + 1));
    }
    return product;
}

Point StudentT::transposedFactorTimes(const Point& vector) const {
    Point product(vector.size());
    for (std::size_t row = 0; row < vector.size(); ++row) {
        Eigen::VectorXd::Map(product.data(), static_cast<Eigen::Index>(row + 1)) +=
            vector[row] * firstOf(&m_factor[row * vector.size()], row + 1);
    }
    return product;
}

Point StudentT::step(Point from, double length, Random& random, double extraDegrees) const {
    const double stretch = length * std::sqrt(degrees() / random.chiSquared(degrees() + extraDegrees));
    Point normals(from.size());
    std::ranges::generate(normals, [&] { return stretch * random.normal(); });
    std::ranges::transform(from, factorTimes(normals), from.begin(), std::plus());
    return from;
}

// A Student-t is a normal with a random variance. This draws that variance given `from`, then moves under the normal.
Point StudentT::move(const Point& from, double length, Random& random) const {
    const double kept = std::sqrt(1 - length * length);
    Point drawnIn(from.size());
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        drawnIn[axis] = std::lerp(m_centre[axis], from[axis], kept);
    }
    return step(std::move(drawnIn), length * std::sqrt(1 + squaredDistance(from) / degrees()), random,
                static_cast<double>(from.size()));
}

double StudentT::squaredDistance(const Point& point) const {
    const std::size_t size = point.size();
    double squares = 0;
    for (std::size_t row = 0; row < size; ++row) {
        double standard = 0;
        for (std::size_t column = 0; column <= row; ++column) {
            standard += m_inverseFactor[row * size + column] * (point[column] - m_centre[column]);
        }
        squares += standard * standard;
    }
    return squares;
}

double StudentT::logDensity(const Point& point) const {
    return -m_logDeterminant -
           (degrees() + static_cast<double>(point.size())) / 2 * std::log(1 + squaredDistance(point) / degrees());
}

WeightedSample sampleByImportance(const LogDensity& density, const std::vector<StudentT>& proposals, double wantedSize,
                                  std::uint64_t seed, const Job& job) {
    constexpr int mostRounds = 10;
    constexpr double leastEfficiency = 0.03;
    ImportanceSampler sampler(density, seed);
    for (const StudentT& proposal : proposals) {
        sampler.drawFrom(proposal, std::min(4, 1 + static_cast<int>(wantedSize / 80)), job.quiet());
    }
    WeightedSample& sample = sampler.sample();
    StudentT proposal = proposals.front();
    for (int round = 0; round < mostRounds && sample.effectiveSize < wantedSize; ++round) {
        job.report(static_cast<double>(round) / mostRounds);
        const auto draws = static_cast<double>(sample.points.size());
        if (round > 5 && sample.effectiveSize < leastEfficiency * draws) {
            break;
        }
        proposal = refittedGently(proposal, sample);
        const double needed = std::min(draws * (wantedSize / sample.effectiveSize - 1),
                                       std::max(std::min(draws, 3 * wantedSize), std::min(wantedSize, 1024.0)));
        sampler.drawFrom(proposal, static_cast<std::size_t>(needed) / ImportanceSampler::blockSize + 1, job.quiet());
    }
    WeightedSample kept{{}, {}, sample.effectiveSize};
    for (std::size_t draw = 0; draw < sample.points.size(); ++draw) {
        if (sample.weights[draw] > 1e-9) {
            kept.points.push_back(std::move(sample.points[draw]));
            kept.weights.push_back(sample.weights[draw]);
        }
    }
    return kept;
}

WeightedSample sampleByChains(const LogDensity& density, const WeightedSample& rough, const StudentT& proposal,
                              const std::function<Point(const Point&)>& watched, double wantedSize, std::uint64_t seed,
                              const Job& job) {
    constexpr int mostStages = 6;
    constexpr double wantedAcceptance = 0.3;
    std::vector<ChainGroup> groups;
    for (std::size_t group = 0; group < chainGroups; ++group) {
        groups.emplace_back(density, rough, Random(seed, group));
    }
    StudentT fitted = proposal.refitted(rough.points, rough.weights, rough.effectiveSize);
    WeightedSample sample{std::vector<Point>(chainCount * keptDraws),
                          std::vector(chainCount * keptDraws, 1.0 / (chainCount * keptDraws))};
    double length = 0.4;
    for (int stage = 0; stage < mostStages; ++stage) {
        std::vector<double> accepted(chainGroups);
        parallelFor(chainGroups, job.part(1 - std::exp2(-stage), 1 - std::exp2(-stage - 1), "Sampling the posterior"),
                    [&](std::size_t group) {
                        accepted[group] = groups[group].run(fitted, length, std::size_t{1} << stage,
                                                            &sample.points[group * chainsInGroup], job);
                    });
        std::vector<Point> numbers(sample.points.size());
        std::ranges::transform(sample.points, numbers.begin(), watched);
        sample.effectiveSize = effectiveSizeOfChains(numbers);
        // The first stage is always burn-in.
        if (stage > 0 && sample.effectiveSize >= wantedSize) {
            break;
        }
        const double acceptance = std::accumulate(accepted.begin(), accepted.end(), 0.0) / chainGroups;
        length = std::min(1.0, length * std::clamp(acceptance / wantedAcceptance, 0.3, 2.0));
        // Even chains that mix slowly have explored most directions well.
        fitted = fitted.refitted(sample.points, sample.weights, 10 * sample.effectiveSize);
    }
    return sample;
}

} // namespace ramify
