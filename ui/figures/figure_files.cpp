#include "figures/figure_files.h"

#include "figures/figure_painter.h"
#include "figures/marks.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <chrono>
#include <future>

namespace ramify {
namespace {

constexpr int pixelsPerInch = 96;

/// `paint` must own what it uses, since it may run after a cancelled caller has gone.
template <typename Paint>
auto onGuiThread(Paint paint, const Job& job) {
    const auto task = std::make_shared<std::packaged_task<decltype(paint())()>>(std::move(paint));
    auto result = task->get_future();
    QMetaObject::invokeMethod(QCoreApplication::instance(), [task] { (*task)(); });
    while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        job.throwIfCancelled();
    }
    return result.get();
}

std::string pdfBytes(const Figure& figure) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(QString::fromStdString(figure.title));
    writer.setCreator("Ramify");
    writer.setResolution(pixelsPerInch);
    const QSizeF inches = QSizeF(figureSize(figure, Figure::printWidth)) / pixelsPerInch;
    writer.setPageSize(QPageSize(inches, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintFigure(figure, Figure::printWidth, writer);
    return buffer.data().toStdString();
}

std::string svgBytes(const Figure& figure) {
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    const QSize size = figureSize(figure, Figure::printWidth);
    generator.setResolution(pixelsPerInch);
    generator.setSize(size);
    generator.setViewBox(QRect({}, size));
    // Qt 6.4 writes the title as it is.
    generator.setTitle(QString::fromStdString(figure.title).toHtmlEscaped());
    generator.setDescription("Drawn by Ramify");
    paintFigure(figure, Figure::printWidth, generator);
    // Where the font is missing, a narrower one of its kind keeps the labels apart.
    const QByteArray family = "font-family=\"" + figureFont().family().toUtf8();
    return buffer.buffer().replace(family, family + ", Helvetica, Arial, sans-serif").toStdString();
}

std::string pngBytes(const Figure& figure, const Job& job) {
    constexpr double dotsPerInch = 300;
    // QPainter's coordinates end at 32,767.
    const double scale =
        std::min(dotsPerInch / pixelsPerInch, 32000.0 / figureSize(figure, Figure::printWidth).height());
    QImage image = onGuiThread([figure, scale] { return figureImage(figure, Figure::printWidth, scale); }, job);
    const int dotsPerMetre = qRound(scale * pixelsPerInch / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data().toStdString();
}

} // namespace

std::string extensionOf(FigureFormat format) {
    if (format == FigureFormat::Png) {
        return "png";
    }
    return format == FigureFormat::Pdf ? "pdf" : "svg";
}

QImage figureImage(const Figure& figure, int width, double scale) {
    QImage image(figureSize(figure, width) * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    image.fill(Qt::white);
    paintFigure(figure, width, image);
    return image;
}

std::string figureBytes(const Figure& figure, FigureFormat format, const Job& job) {
    if (format == FigureFormat::Png) {
        return pngBytes(figure, job);
    }
    return onGuiThread([figure, format] { return format == FigureFormat::Pdf ? pdfBytes(figure) : svgBytes(figure); },
                       job);
}

} // namespace ramify
