#pragma once

#include "rates/neural/backend.h"
#include "rates/neural/card.h"

#include <span>

namespace ramify {

/// A tree has this place in a network's first dense layer.
struct Represented {
    double tips = 0;
    double sampling = 0;
    /// This is the class of a classifier's simulation, and otherwise 0.
    std::size_t group = 0;
    std::vector<float> features;
};

/// Returns what a bundle keeps for likenessOf(). In each class, the first trees give the features' trend in size and
/// sampling, and their covariance about it. The second give the Mahalanobis distances that a tree's is ranked among.
Arrays fitRepresentation(const NetworkCard& card, const std::vector<Represented>& fitted,
                         const std::vector<Represented>& ranked);

/// The arrays are those of such a network, or there are none.
bool isRepresentationOf(const Arrays& arrays, const NetworkCard& card);

/// Returns the share of the simulations nearest in size and sampling that lie as far out as this tree, in the class
/// where that is largest. For a simulation it is at most p with a chance of at most p. It is NaN without arrays.
double likenessOf(const Arrays& arrays, const Represented& tree);

} // namespace ramify
