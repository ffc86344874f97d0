#include "widgets/document_view.h"

#include "widgets/controls.h"
#include "widgets/figure_view.h"
#include "widgets/table_view.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include <array>

namespace ramify {
namespace {

/// Adds the widgets of each kind of block to a column.
class BlockWidgets {
public:
    BlockWidgets(QVBoxLayout& column, Exporter& exporter) : m_column(column), m_exporter(exporter) {}

    void operator()(const Paragraph& paragraph) const {
        constexpr std::array roles{"lead", "plain", "note", "warning"};
        m_column.addWidget(plainLabel(withoutOptions(paragraph.text), roles[static_cast<int>(paragraph.tone)]));
    }

    void operator()(const Facts& facts) const {
        auto* grid = new QGridLayout;
        grid->setHorizontalSpacing(18);
        grid->setVerticalSpacing(4);
        grid->setColumnStretch(1, 1);
        for (int row = 0; row < std::ssize(facts.rows); ++row) {
            QLabel* topic = plainLabel(QString::fromStdString(facts.rows[row][0]), "topic");
            topic->setWordWrap(false);
            topic->setMinimumWidth(0);
            grid->addWidget(topic, row, 0, Qt::AlignTop);
            grid->addWidget(plainLabel(QString::fromStdString(facts.rows[row][1])), row, 1);
        }
        m_column.addLayout(grid);
    }

    void operator()(const ResultTable& table) const {
        addSaveButton(addTitle(table.title), table.name, "csv",
                      [&table, &exporter = m_exporter] { exporter.saveTable(table); });
        addWithCaption(new TableView(table), table.caption);
    }

    void operator()(const Figure& figure) const {
        auto* view = new FigureView(figure);
        QHBoxLayout& row = addTitle(figure.title);
        if (view->hasHiddenNames()) {
            auto* names = new QCheckBox("Tip names");
            names->setObjectName("tipNames");
            QObject::connect(names, &QCheckBox::toggled, view, &FigureView::toggleNames);
            row.addWidget(names);
            row.addSpacing(12);
        }
        for (const FigureFormat format : figureFormats) {
            addSaveButton(row, figure.name, extensionOf(format),
                          [view, format, &exporter = m_exporter] { exporter.saveFigure(view->figure(), format); });
        }
        addWithCaption(view, figure.caption);
    }

private:
    QHBoxLayout& addTitle(const std::string& title) const {
        auto* row = new QHBoxLayout;
        row->setSpacing(2);
        row->addWidget(plainLabel(QString::fromStdString(title), "strong"), 1);
        m_column.addSpacing(6);
        m_column.addLayout(row);
        return *row;
    }

    static void addSaveButton(QHBoxLayout& row, const std::string& stem, const std::string& extension,
                              std::function<void()> save) {
        const QString format = QString::fromStdString(extension).toUpper();
        QPushButton* button = actionButton(format, (stem + '.' + extension).c_str(), std::move(save));
        button->setProperty("role", "quiet");
        button->setToolTip("Save as " + format);
        row.addWidget(button);
    }

    void addWithCaption(QWidget* widget, const std::string& caption) const {
        m_column.addWidget(widget);
        if (!caption.empty()) {
            m_column.addWidget(plainLabel(QString::fromStdString(caption), "hint"));
        }
    }

    QVBoxLayout& m_column;
    Exporter& m_exporter;
};

} // namespace

DocumentView::DocumentView(Section::Topic topic, Exporter& exporter) : m_topic(topic), m_exporter(exporter) {
    setObjectName("document");
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void DocumentView::setDocument(const std::shared_ptr<const Document>& document) {
    if (document == m_document) {
        return;
    }
    // The old widgets refer to the old document.
    delete takeWidget();
    m_document = document;
    if (empty()) {
        return;
    }
    auto* sheet = new QWidget;
    sheet->setObjectName("sheet");
    auto* column = new QVBoxLayout(sheet);
    column->setSpacing(7);
    for (const Section& section : document->sections) {
        if (section.topic == m_topic) {
            column->addWidget(plainLabel(QString::fromStdString(section.title), "heading"));
            for (const Block& block : section.blocks) {
                std::visit(BlockWidgets(*column, m_exporter), block);
            }
            column->addSpacing(16);
        }
    }
    column->addStretch(1);
    setWidget(sheet);
    limitWidth();
}

bool DocumentView::empty() const {
    return !m_document || !m_document->covers(m_topic);
}

void DocumentView::resizeEvent(QResizeEvent* event) {
    limitWidth();
    QScrollArea::resizeEvent(event);
}

void DocumentView::limitWidth() {
    constexpr int widestReadable = 960;
    if (widget() != nullptr) {
        const int side = std::max(24, (width() - widestReadable) / 2);
        widget()->layout()->setContentsMargins(side, 14, side, 14);
    }
}

} // namespace ramify
