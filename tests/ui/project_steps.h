#pragma once

#include "made_trees.h"
#include "window_driver.h"

namespace ramify::test {

/// Of 40 tips, with the traits size and habit.
inline std::string twoTraits() {
    std::string text = "species,size,habit\n";
    for (int tip = 0; tip < 40; ++tip) {
        text += 't' + std::to_string(tip + 1) + (tip / 7 % 2 == 0 ? ",small" : ",large") +
                (tip / 4 % 2 == 0 ? ",herb\n" : ",woody\n");
    }
    return text;
}

inline void estimateOnOneTree(WindowDriver& user) {
    user.drop({user.file("tree.nwk", toNewick(yuleTree(30)))});
    user.type("sampling", "50");
    user.project.editSettings([](EstimateSettings& settings) { settings.methods = {Method::MaximumLikelihood}; });
    user.goTo("Rates");
    user.click("primary");
    user.wait();
}

inline void saveAs(WindowDriver& user, const std::filesystem::path& file) {
    user.menu("Save Project As…");
    user.giveFile(file);
}

inline std::filesystem::path projectFixture() {
    return sourceFile("tests/ui/fixtures/format-1.ramify");
}

} // namespace ramify::test
