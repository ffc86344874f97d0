#include "shell/theme.h"

#include "figures/palette.h"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace ramify {

void applyTheme() {
    QApplication::setStyle("Fusion");
    QPalette palette(QColor(0xf2, 0xf3, 0xf5), QColor(0xf4, 0xf5, 0xf7));
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, inkColour);
        palette.setColor(QPalette::Disabled, role, QColor(0x9a, 0xa0, 0xa8));
    }
    palette.setColor(QPalette::PlaceholderText, QColor(0x8a, 0x91, 0x9a));
    palette.setColor(QPalette::AlternateBase, QColor(0xf6, 0xf7, 0xf9));
    palette.setColor(QPalette::Highlight, QColor(0x1f, 0x6f, 0x6b));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setPalette(palette);

    QFile sheet(":/window.qss");
    sheet.open(QIODevice::ReadOnly);
    qApp->setStyleSheet(sheet.readAll());

    QPixmap icon(128, 128);
    icon.fill(Qt::transparent);
    QPainter painter(&icon);
    QSvgRenderer(QString(":/ramify.svg")).render(&painter);
    painter.end();
    QApplication::setWindowIcon(icon);
}

} // namespace ramify
