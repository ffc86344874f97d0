#pragma once

namespace ramify {

/// Gives the application its style, colours and icon. They are light on every desktop, as the figures are.
void applyTheme();

} // namespace ramify
