#pragma once

#include "report/document.h"
#include "widgets/exporter.h"

#include <QScrollArea>

namespace ramify {

/// The sections of a document on one topic, with a button to save each figure and table.
class DocumentView : public QScrollArea {
public:
    DocumentView(Section::Topic topic, Exporter& exporter);

    /// Null for nothing.
    void setDocument(const std::shared_ptr<const Document>& document);
    bool empty() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void limitWidth();

    Section::Topic m_topic;
    Exporter& m_exporter;
    std::shared_ptr<const Document> m_document;
};

} // namespace ramify
