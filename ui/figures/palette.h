#pragma once

#include <QColor>

namespace ramify {

/// Neutral colours, so that a hue always means a state or a rate.
constexpr QColor inkColour(0x22, 0x27, 0x2e);
constexpr QColor mutedColour(0x6a, 0x73, 0x7d);
constexpr QColor uncertainColour(0xbd, 0xc1, 0xc6);
constexpr QColor faintColour(0xe6, 0xe8, 0xeb);
/// For a check that fails.
constexpr QColor alertColour(0xb3, 0x26, 0x1e);

/// The colour of an observed state in every figure; ink for -1. The first eight suit colour-blind readers.
QColor stateColour(int state);

/// A ramp of rising lightness for a share from 0 to 1.
QColor rampColour(double share);

QColor blend(const QColor& from, const QColor& to, double share);
QColor translucent(QColor colour, float opacity);

} // namespace ramify
