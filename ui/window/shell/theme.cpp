#include "window/shell/theme.h"

#include "present/figures/palette.h"
#include "window/widgets/figure_view.h"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

#include <array>

namespace ramify {

namespace {

struct ThemeColour {
    /// window.qss has it as @name.
    const char* name;
    QColor light;
    QColor dark;
};

const std::array themeColours = std::to_array<ThemeColour>({
    {"paper", 0xffffff, darkGroundColour}, {"panel", 0xf4f5f7, 0x262c33},      {"stripe", 0xf6f7f9, 0x22282e},
    {"button", 0xf2f3f5, 0x363e47},        {"line", 0xd8dce1, 0x39414a},       {"edge", 0xc5cad1, 0x56606b},
    {"ink", inkColour, 0xe2e5e9},          {"hint", 0x59626c, 0xa3acb6},       {"disabled", 0x8a919a, 0x78818b},
    {"sidebar", 0x24303a, 0x14181c},       {"accent", 0x1f6f6b, 0x257f7a},     {"link", 0x1f6f6b, 0x6fd0c9},
    {"lead", 0x14504d, 0x8fdcd6},          {"refusal", alertColour, 0xff9a91}, {"advice", 0xe7f2f1, 0x1f3a3a},
    {"caution", 0xffe9b3, 0x54431a},       {"warning", 0xfff6e0, 0x3a3220},    {"fault", 0xfde7e5, 0x522a28},
    {"yesInk", 0x14602f, 0x9fe3b4},        {"yesGround", 0xe0f4e6, 0x1d3a28},
});

/// Fusion outlines boxes in a darker shade of the window's colour, which on a dark ground cannot be seen.
class OutlinedFusion : public QProxyStyle {
public:
    OutlinedFusion() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool box =
            element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck || element == PE_FrameLineEdit;
        if (box && screenLook().dark) {
            painter->save();
            painter->setPen(option->state.testFlag(State_HasFocus) ? selectionColour : mutedColour);
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

QPalette paletteOf(const QHash<QString, QColor>& colours) {
    QPalette palette(colours["button"], colours["panel"]);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours["ink"]);
        palette.setColor(QPalette::Disabled, role, colours["disabled"]);
    }
    palette.setColor(QPalette::PlaceholderText, colours["disabled"]);
    palette.setColor(QPalette::Base, colours["paper"]);
    palette.setColor(QPalette::AlternateBase, colours["stripe"]);
    palette.setColor(QPalette::ToolTipBase, colours["panel"]);
    palette.setColor(QPalette::Link, colours["link"]);
    palette.setColor(QPalette::Highlight, colours["accent"]);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    static const bool darkDesktop = screenLook().dark;
    const bool dark = theme == Theme::System ? darkDesktop : theme == Theme::Dark;
    QFile file(":/window.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = file.readAll();
    QHash<QString, QColor> colours;
    for (const ThemeColour& colour : themeColours) {
        colours[colour.name] = dark ? colour.dark : colour.light;
        sheet.replace('@' + QString(colour.name), colours[colour.name].name());
    }
    // Under a style sheet, widgets keep the palette that they were polished with.
    qApp->setStyleSheet({});
    QApplication::setStyle(new OutlinedFusion);
    QApplication::setPalette(paletteOf(colours));
    QToolTip::setPalette(QApplication::palette());
    qApp->setStyleSheet(sheet);

    QApplication::setWindowIcon(QIcon(":/ramify.png"));
}

} // namespace ramify
