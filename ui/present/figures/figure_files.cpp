#include "present/figures/figure_files.h"

#include "base/error.h"
#include "present/figures/gui_thread.h"
#include "present/figures/png.h"
#include "present/figures/svg.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>
#include <QPdfWriter>
#include <fmt/core.h>

#include <cmath>

namespace ramify {
namespace {

std::string pdfBytes(const Figure& figure, const PrintSettings& settings) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(QString::fromStdString(figure.title));
    writer.setCreator("Ramify");
    writer.setResolution(pixelsPerInch);
    writer.setPageSize(QPageSize(printedSize(figure, settings), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    {
        FigurePainter painter(writer);
        const double scale = settings.pixelSize() * pixelsPerMillimetre;
        painter.painter().scale(scale, scale);
        painter.paint(figure, settings.sheet());
    }
    return buffer.data().toStdString();
}

std::string svgBytes(const Figure& figure, const PrintSettings& settings) {
    return svgOf(QString::fromStdString(figure.title), figureSize(figure, settings.sheet()),
                 printedSize(figure, settings),
                 [&](QPaintDevice& device) { FigurePainter(device).paint(figure, settings.sheet()); });
}

std::string imageBytes(const Figure& figure, FigureFormat format, const PrintSettings& settings, const Job& job) {
    // QPainter's coordinates end at 32,767, and the image takes four bytes for each dot.
    constexpr double longestSide = 32'000;
    constexpr double mostDots = 2e8;
    const double dotsPerMillimetre = settings.dotsPerInch / 25.4;
    const auto paint = [=] {
        const QSizeF dots = printedSize(figure, settings) * dotsPerMillimetre;
        if (std::max(dots.width(), dots.height()) > longestSide || dots.width() * dots.height() > mostDots) {
            throw InputError(fmt::format("An image of {:.0f} by {:.0f} dots is too large. Lower the resolution, or "
                                         "save the figure as PDF or SVG.",
                                         dots.width(), dots.height()));
        }
        return figureImage(figure, settings.sheet(), settings.pixelSize() * dotsPerMillimetre);
    };
    QImage image = onGuiThread(paint, job);
    image.setDotsPerMeterX(qRound(1000 * dotsPerMillimetre));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    if (format == FigureFormat::Png) {
        return pngBytes(image);
    }
    QBuffer buffer;
    QImageWriter writer(&buffer, extensionOf(format).c_str());
    // This is LZW, which loses nothing.
    writer.setCompression(1);
    if (!writer.write(image)) {
        throw InputError(say("The image could not be made: {}.", writer.errorString().toStdString()));
    }
    return buffer.data().toStdString();
}

} // namespace

std::string extensionOf(FigureFormat format) {
    return std::array{"pdf", "svg", "png", "tiff"}[static_cast<std::size_t>(format)];
}

double PrintSettings::pixelSize() const {
    // A whole number of pixels makes the width exactly.
    return width / std::round(width / (points / 72 * 25.4 / figureTextSize));
}

Sheet PrintSettings::sheet() const {
    return {qRound(width / pixelSize()), qRound(height / pixelSize()), {.family = family}};
}

QSizeF printedSize(const Figure& figure, const PrintSettings& settings) {
    return QSizeF(figureSize(figure, settings.sheet())) * settings.pixelSize();
}

QImage figureImage(const Figure& figure, const Sheet& sheet, double scale) {
    QImage image(figureSize(figure, sheet) * scale, QImage::Format_RGB32);
    image.fill(sheet.look.shade(Qt::white));
    FigurePainter painter(image);
    painter.painter().scale(scale, scale);
    painter.paint(figure, sheet);
    return image;
}

std::string figureBytes(const Figure& figure, FigureFormat format, const Job& job, const PrintSettings& settings) {
    if (format >= FigureFormat::Png) {
        return imageBytes(figure, format, settings, job);
    }
    return onGuiThread(
        [=] { return format == FigureFormat::Pdf ? pdfBytes(figure, settings) : svgBytes(figure, settings); }, job);
}

} // namespace ramify
