#include "rates/process/time_kernel.h"

#define HWY_TARGET_INCLUDE "rates/process/time_kernel.cpp"
#include <hwy/foreach_target.h>

#include "rates/process/lanes_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ramify::kernel::HWY_NAMESPACE {

// With rho the integral of net diversification from the present, and G = 1 / f plus the integral of lambda exp(rho), a
// lineage leaves some sampled descendant with chance exp(rho) / G, and just one with chance exp(rho) / (f G^2). Only
// the first term of G depends on the sampling, so one sweep serves all clades.
void sweepTimeInLanes(const TimePlan& plan, std::span<const TimeRates> rates, bool conditioned, double* logliks) {
    const auto lanesOf = [&](double TimeRates::*member) { return inLanes(rates, std::mem_fn(member)); };
    const Lanes speciation = lanesOf(&TimeRates::speciation);
    const Lanes extinction = lanesOf(&TimeRates::extinction);
    const Lanes alpha = lanesOf(&TimeRates::alpha);
    const Lanes beta = lanesOf(&TimeRates::beta);
    const Lanes dip = lanesOf(&TimeRates::dip);
    const Lanes recovery = all(-1) / lanesOf(&TimeRates::dipLength);
    const bool hasDip = largest(dip) > 0;
    const bool hasBeta = largest(hn::Abs(beta)) > 0;
    const auto ratesAt = [&](double age, double covariate, Lanes& birth, Lanes& net) {
        birth = speciation * expOf(alpha * all(covariate));
        birth = hasDip ? birth * hn::NegMulAdd(dip, expOf(recovery * all(age)), all(1)) : birth;
        net = birth - (hasBeta ? extinction * expOf(beta * all(covariate)) : extinction);
    };

    Lanes birth = all(0);
    Lanes net = all(0);
    Lanes rho = all(0);
    Lanes growth = all(1);
    Lanes integral = all(0);
    Lanes steepest = all(0);
    Lanes product = all(1);
    Powers power = hn::Zero(PowerTag());
    auto term = plan.terms.begin();
    for (int index = 0; index < std::ssize(plan.cells); ++index) {
        const TimePlan::Cell& cell = plan.cells[index];
        const Lanes firstBirth = birth * growth;
        const Lanes firstNet = net;
        Lanes middleBirth;
        Lanes middleNet;
        ratesAt(cell.age - cell.width / 2, cell.middle, middleBirth, middleNet);
        ratesAt(cell.age, cell.end, birth, net);
        const Lanes middleRho = rho + all(cell.width / 24) * (all(5) * firstNet + all(8) * middleNet - net);
        const Lanes rise = all(cell.width / 6) * (firstNet + all(4) * middleNet + net);
        rho = rho + rise;
        steepest = hn::Max(steepest, hn::Max(hn::Abs(rise), hn::Abs(rho) * all(1 / 600.0)));
        growth = expOf(rho);
        integral =
            integral + all(cell.width / 6) * (firstBirth + all(4) * middleBirth * expOf(middleRho) + birth * growth);
        for (; term != plan.terms.end() && term->cell == index; ++term) {
            const Lanes inverse = all(1) / (all(term->species) + integral);
            if (term->outerSpecies == 0) {
                product = product * (birth * (growth * inverse) * (all(term->species) * inverse));
            } else {
                const Lanes ratio = (all(term->outerSpecies) + integral) * inverse;
                product = product * ratio * ratio * all(term->species / term->outerSpecies);
            }
            power = power + normalise(&product, 1);
        }
    }

    const auto logScales = logsOf(power);
    for (std::size_t lane = 0; lane < rates.size(); ++lane) {
        const double logG = std::log(plan.rootSpecies + eachLane(integral)[lane]);
        const double root = conditioned ? 0 : std::log(eachLane(birth)[lane]) + 2 * (eachLane(rho)[lane] - logG);
        logliks[lane] = eachLane(steepest)[lane] < 1 ? std::log(eachLane(product)[lane]) + logScales[lane] +
                                                           2 * (std::log(plan.rootSpecies) - logG) + root
                                                     : -HUGE_VAL;
    }
}

} // namespace ramify::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ramify::kernel {

HWY_EXPORT(sweepTimeInLanes);

void sweepTime(const TimePlan& plan, std::span<const TimeRates> rates, bool conditioned, double* logliks) {
    HWY_DYNAMIC_DISPATCH(sweepTimeInLanes)(plan, rates, conditioned, logliks);
}

} // namespace ramify::kernel
#endif
