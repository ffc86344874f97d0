#include "present/figures/svg.h"

#include "present/figures/figure_files.h"

#include <QPaintEngine>
#include <QPainterPath>
#include <QXmlStreamWriter>
#include <fmt/format.h>

#include <optional>

namespace ramify {
namespace {

QString svgNumbers(std::initializer_list<double> values) {
    return QString::fromStdString(fmt::format("{:.6g}", fmt::join(values, " ")));
}

/// Qt's own generator ignores clipping, so lines would run out of their panels. Here consecutive shapes of one style
/// share a group, and consecutive groups share a clip.
class SvgEngine : public QPaintEngine {
public:
    explicit SvgEngine(QXmlStreamWriter& xml) : QPaintEngine(AllFeatures), m_xml(xml) {}

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return SVG; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/, const QRectF& /*from*/) override {
        throw std::logic_error("Figures hold no pixmaps.");
    }

    void drawPath(const QPainterPath& path) override { writeShape(path, painter()->brush()); }

    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QList(points, points + count));
        path.setFillRule(mode == OddEvenMode ? Qt::OddEvenFill : Qt::WindingFill);
        if (mode != PolylineMode) {
            path.closeSubpath();
        }
        writeShape(path, mode == PolylineMode ? QBrush() : painter()->brush());
    }

    void drawTextItem(const QPointF& start, const QTextItem& item) override {
        const QFont font = item.font();
        QXmlStreamAttributes style = paintOf("fill", painter()->pen().brush());
        // Where the font is missing, a narrower one keeps the labels apart.
        style.append("font-family", font.family() + ", Helvetica, Arial, sans-serif");
        style.append("font-size",
                     svgNumbers({font.pixelSize() > 0 ? font.pixelSize() : font.pointSizeF() * pixelsPerInch / 72}));
        style.append("font-weight", QString::number(font.weight()));
        style.append("font-style", font.italic() ? "italic" : "normal");
        enterGroup(std::move(style));
        m_xml.writeStartElement("text");
        m_xml.writeAttribute("x", svgNumbers({start.x()}));
        m_xml.writeAttribute("y", svgNumbers({start.y()}));
        m_xml.writeAttribute("xml:space", "preserve");
        m_xml.writeCharacters(item.text());
        m_xml.writeEndElement();
    }

private:
    static QXmlStreamAttributes paintOf(const QString& part, const QBrush& brush) {
        QXmlStreamAttributes style;
        style.append(part, brush.style() == Qt::NoBrush ? "none" : brush.color().name());
        if (brush.color().alpha() < 255) {
            style.append(part + "-opacity", svgNumbers({brush.color().alphaF()}));
        }
        return style;
    }

    static QXmlStreamAttributes strokeOf(const QPen& pen) {
        const double width = pen.widthF() > 0 ? pen.widthF() : 1;
        QXmlStreamAttributes style = paintOf("stroke", pen.brush());
        style.append("stroke-width", svgNumbers({width}));
        style.append("stroke-linecap", pen.capStyle() == Qt::FlatCap    ? "butt"
                                       : pen.capStyle() == Qt::RoundCap ? "round"
                                                                        : "square");
        style.append("stroke-linejoin", pen.joinStyle() == Qt::BevelJoin   ? "bevel"
                                        : pen.joinStyle() == Qt::RoundJoin ? "round"
                                                                           : "miter");
        if (pen.style() != Qt::SolidLine) {
            QStringList dashes;
            for (const double length : pen.dashPattern()) {
                dashes.push_back(svgNumbers({length * width}));
            }
            style.append("stroke-dasharray", dashes.join(' '));
        }
        if (pen.isCosmetic()) {
            style.append("vector-effect", "non-scaling-stroke");
        }
        return style;
    }

    void writeShape(const QPainterPath& path, const QBrush& fill) {
        QXmlStreamAttributes style = paintOf("fill", fill);
        if (fill.style() != Qt::NoBrush && path.fillRule() == Qt::OddEvenFill) {
            style.append("fill-rule", "evenodd");
        }
        if (painter()->pen().style() != Qt::NoPen) {
            style += strokeOf(painter()->pen());
        }
        enterGroup(std::move(style));
        std::string steps;
        QPointF first;
        for (int index = 0; index < path.elementCount(); ++index) {
            const QPainterPath::Element step = path.elementAt(index);
            // The letters are in the order of QPainterPath::ElementType.
            fmt::format_to(std::back_inserter(steps), "{}{:.6g} {:.6g}", "MLC "[step.type], step.x, step.y);
            if (step.isMoveTo()) {
                first = step;
            } else if (first == step && (index + 1 == path.elementCount() || path.elementAt(index + 1).isMoveTo())) {
                steps += 'Z';
            }
        }
        m_xml.writeEmptyElement("path");
        m_xml.writeAttribute("d", QString::fromStdString(steps));
    }

    void enterGroup(QXmlStreamAttributes style) {
        const QTransform place = painter()->combinedTransform();
        if (!place.isIdentity()) {
            style.append("transform",
                         "matrix(" +
                             svgNumbers({place.m11(), place.m12(), place.m21(), place.m22(), place.dx(), place.dy()}) +
                             ')');
        }
        if (painter()->opacity() < 1) {
            style.append("opacity", svgNumbers({painter()->opacity()}));
        }
        const auto clip =
            painter()->hasClipping() ? std::optional(place.mapRect(painter()->clipBoundingRect())) : std::nullopt;
        if (style == m_style && clip == m_clip) {
            return;
        }
        if (!m_style.empty()) {
            m_xml.writeEndElement();
        }
        if (clip != m_clip) {
            changeClip(clip);
        }
        m_xml.writeStartElement("g");
        m_xml.writeAttributes(style);
        m_style = std::move(style);
    }

    void changeClip(const std::optional<QRectF>& clip) {
        if (m_clip) {
            m_xml.writeEndElement();
        }
        m_clip = clip;
        if (!clip) {
            return;
        }
        const QString name = "clip" + QString::number(++m_clips);
        m_xml.writeStartElement("clipPath");
        m_xml.writeAttribute("id", name);
        m_xml.writeEmptyElement("path");
        m_xml.writeAttribute(
            "d", QString::fromStdString(fmt::format("M{:.6g} {:.6g}H{:.6g}V{:.6g}H{:.6g}Z", clip->left(), clip->top(),
                                                    clip->right(), clip->bottom(), clip->left())));
        m_xml.writeEndElement();
        m_xml.writeStartElement("g");
        m_xml.writeAttribute("clip-path", "url(#" + name + ')');
    }

    QXmlStreamWriter& m_xml;
    /// These are of the groups that are open.
    QXmlStreamAttributes m_style;
    std::optional<QRectF> m_clip;
    int m_clips = 0;
};

class SvgDevice : public QPaintDevice {
public:
    SvgDevice(SvgEngine& engine, QSize size) : m_engine(engine), m_size(size) {}

    QPaintEngine* paintEngine() const override { return &m_engine; }

private:
    int metric(PaintDeviceMetric metric) const override {
        switch (metric) {
        case PdmWidth:
            return m_size.width();
        case PdmHeight:
            return m_size.height();
        case PdmDpiX:
        case PdmDpiY:
        case PdmPhysicalDpiX:
        case PdmPhysicalDpiY:
            return pixelsPerInch;
        case PdmDepth:
            return 32;
        case PdmDevicePixelRatio:
        case PdmDevicePixelRatioScaled:
            return QPaintDevice::metric(metric);
        default:
            return 0;
        }
    }

    SvgEngine& m_engine;
    QSize m_size;
};

} // namespace

std::string svgOf(const QString& title, QSize pixels, QSizeF millimetres,
                  const std::function<void(QPaintDevice&)>& paint) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(0);
    xml.writeStartDocument();
    xml.writeStartElement("svg");
    xml.writeAttribute("width", QString::number(millimetres.width(), 'f', 2) + "mm");
    xml.writeAttribute("height", QString::number(millimetres.height(), 'f', 2) + "mm");
    xml.writeAttribute("viewBox", QString("0 0 %1 %2").arg(pixels.width()).arg(pixels.height()));
    xml.writeAttribute("xmlns", "http://www.w3.org/2000/svg");
    xml.writeTextElement("title", title);
    xml.writeTextElement("desc", "Drawn by Ramify");
    SvgEngine engine(xml);
    SvgDevice device(engine, pixels);
    paint(device);
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace ramify
