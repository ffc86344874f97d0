#include "widgets/figure_view.h"

#include "figures/figure_files.h"
#include "figures/figure_painter.h"

#include <QPainter>
#include <QResizeEvent>

namespace ramify {

FigureView::FigureView(Figure figure) : m_figure(std::move(figure)) {
    setObjectName(QString::fromStdString(m_figure.name));
    setAccessibleName(QString::fromStdString(m_figure.title));
    setMinimumWidth(320);
    setFixedHeight(figureSize(m_figure, Figure::printWidth).height());
    m_settling.setSingleShot(true);
    m_settling.setInterval(80);
    connect(&m_settling, &QTimer::timeout, this, &FigureView::redraw);
}

bool FigureView::hasHiddenNames() const {
    return !m_figure.panels.empty() && m_figure.panels.front().heightWithNames > 0;
}

void FigureView::toggleNames() {
    Panel& panel = m_figure.panels.front();
    std::swap(panel.height, panel.heightWithNames);
    redraw();
}

void FigureView::redraw() {
    m_image = {};
    setFixedHeight(figureSize(m_figure, width()).height());
    update();
}

void FigureView::paintEvent(QPaintEvent* /*event*/) {
    if (m_image.isNull()) {
        m_image = figureImage(m_figure, width(), devicePixelRatioF());
    }
    QPainter(this).drawImage(rect(), m_image);
}

void FigureView::resizeEvent(QResizeEvent* event) {
    if (m_image.isNull()) {
        redraw();
    } else if (event->size().width() != event->oldSize().width()) {
        m_settling.start();
    }
}

} // namespace ramify
