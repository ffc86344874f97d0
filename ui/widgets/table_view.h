#pragma once

#include "report/document.h"

#include <QTableView>

namespace ramify {

/// A table that is as tall as its rows, and scrolls only when they are many. `table` must outlive it.
class TableView : public QTableView {
public:
    explicit TableView(const ResultTable& table);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fit();

    bool m_long;
};

} // namespace ramify
