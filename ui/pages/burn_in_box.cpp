#include "pages/burn_in_box.h"

#include "widgets/controls.h"

#include <QSpinBox>

namespace ramify {

QSpinBox* burnInBox(SampleRuns& sample) {
    const auto percent = [&sample] { return qRound(100 * sample.settings().burnIn); };
    QSpinBox* box = countBox("burnIn", 0, percent());
    box->setMaximum(99);
    box->setSuffix("%");
    QObject::connect(box, &QSpinBox::valueChanged, &sample, [&sample](int value) {
        sample.edit([&](SummarySettings& settings) { settings.burnIn = value / 100.0; });
    });
    QObject::connect(&sample, &SampleRuns::burnInChanged, box, [box, percent] { setCount(*box, percent()); });
    return box;
}

} // namespace ramify
