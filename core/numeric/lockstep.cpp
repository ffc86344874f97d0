#include "numeric/lockstep.h"

#include "base/parallel.h"

#include <algorithm>
#include <cmath>

namespace ramify {
namespace {

Slope slopeByDifferences(const Objective& objective, const Point& point) {
    constexpr double difference = 3e-7;
    const std::size_t size = point.size();
    std::vector<Point> points(size + 1, point);
    for (std::size_t axis = 0; axis < size; ++axis) {
        points[axis + 1][axis] += stepInside(objective, point, axis, difference);
    }
    for (std::size_t axis = 0; axis < size && objective.narrow; ++axis) {
        const auto [low, high] = objective.box[axis];
        points.emplace_back(point)[axis] = std::clamp(2 * point[axis] - points[axis + 1][axis], low, high);
    }
    const std::vector<double> values = objective.valuesAt(points);
    Slope slope{values[0], Point(size)};
    for (std::size_t axis = 0; axis < size; ++axis) {
        const std::size_t behind = objective.narrow ? size + 1 + axis : 0;
        slope.gradient[axis] = (values[axis + 1] - values[behind]) / (points[axis + 1][axis] - points[behind][axis]);
    }
    return slope;
}

} // namespace

double stepInside(const Objective& objective, const Point& point, std::size_t axis, double step) {
    return point[axis] + step <= objective.box[axis].high ? step : -step;
}

std::vector<Slope> slopesAt(const Objective& objective, const std::vector<Point>& points) {
    std::vector<Slope> slopes = objective.slopesAt ? objective.slopesAt(points) : std::vector<Slope>();
    for (std::size_t index = slopes.size(); index < points.size(); ++index) {
        slopes.push_back(slopeByDifferences(objective, points[index]));
    }
    for (Slope& slope : slopes) {
        std::ranges::replace_if(
            slope.gradient, [](double rise) { return !std::isfinite(rise); }, 0);
    }
    return slopes;
}

void Probe::answer(std::span<Probe* const> probes) {
    std::vector<Point> points(probes.size());
    for (std::size_t index = 0; index < probes.size(); ++index) {
        points[index].swap(probes[index]->m_point);
    }
    std::vector<Slope> slopes = slopesAt(probes[0]->m_objective, points);
    for (std::size_t index = 0; index < probes.size(); ++index) {
        Probe& probe = *probes[index];
        points[index].swap(probe.m_point);
        probe.m_effort = slopes[index].effort;
        probe.m_slope = std::move(slopes[index]);
        probe.resume();
    }
}

void Probe::runTogether(std::deque<Probe>& probes, const Job& job) {
    // More tasks at a time would only push each other out of the cache.
    constexpr std::size_t mostRunning = 128;
    const std::size_t width = probes.empty() ? 1 : probes[0].m_objective.width;
    if (width == 1 || probes.size() == 1) {
        parallelFor(probes.size(), job, [&](std::size_t index) {
            Probe* const probe = &probes[index];
            for (probe->resume(); probe->m_next; answer({&probe, 1})) {
                job.throwIfCancelled();
            }
        });
        return;
    }
    const Job quiet = job.quiet();
    std::vector<Probe*> running;
    for (std::size_t begun = 0; begun < probes.size() || !running.empty();) {
        for (; begun < probes.size() && running.size() < mostRunning; ++begun) {
            if (probes[begun].resume(); probes[begun].m_next) {
                running.push_back(&probes[begun]);
            }
        }
        std::ranges::stable_sort(running, std::greater(), &Probe::m_effort);
        parallelFor((running.size() + width - 1) / width, quiet, [&](std::size_t group) {
            answer({&running[group * width], std::min(width, running.size() - group * width)});
        });
        if (std::erase_if(running, [](const Probe* probe) { return !probe->m_next; }) > 0) {
            job.report(static_cast<double>(begun - running.size()) / static_cast<double>(probes.size()));
        }
    }
}

} // namespace ramify
