#pragma once

#include "figures/figure.h"

#include <QImage>
#include <QTimer>
#include <QWidget>

namespace ramify {

/// A figure at the widget's width, drawn when it first comes into view.
class FigureView : public QWidget {
public:
    explicit FigureView(Figure figure);

    /// As it is shown.
    const Figure& figure() const { return m_figure; }
    /// Whether it has a tree that is too dense for its tips' names, but not too large to be made taller for them.
    bool hasHiddenNames() const;
    void toggleNames();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void redraw();

    Figure m_figure;
    QImage m_image;
    /// While the window is being resized, the last image is stretched.
    QTimer m_settling;
};

} // namespace ramify
