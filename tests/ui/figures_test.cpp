#include "made_trees.h"
#include "present/figures/axes.h"
#include "present/figures/branch_colouring.h"
#include "present/figures/figure_choices.h"
#include "present/figures/figure_files.h"
#include "present/figures/geological_time.h"
#include "present/figures/png.h"
#include "present/figures/svg.h"
#include "present/figures/tree_figures.h"
#include "present/figures/wording.h"
#include "rates/families/registry.h"
#include "support/newick_trees.h"
#include "support/test.h"

#include <QApplication>
#include <QPainter>
#include <QRegularExpression>

using namespace ramify;

class FiguresTest : public QObject {
    Q_OBJECT

    static Dataset datasetOf(DatedTree tree) { return {{}, std::move(tree), {}, {}, {}}; }

private slots:
    void numbersKeepThreeDigits() {
        QCOMPARE(shownNumber(0.0126), std::string("0.0126"));
        QCOMPARE(shownNumber(-846.93), std::string("-847"));
        QCOMPARE(shownNumber(3e-9), std::string("3.0e-09"));
        QCOMPARE(shownInterval(0.21, 0, HUGE_VAL), std::string("0.210 (0 to ∞)"));
        QCOMPARE(shownPercent(0.9996), std::string("99.9%"));
    }

    void symbolsKeepTheStatesNames() {
        const auto symbols = [](const char* model, const std::vector<std::string>& states) {
            const Model made = makeModel(model, states);
            std::string all;
            for (const Quantity& quantity : made.quantities()) {
                all += '|' + quantity.symbol;
            }
            return all + '|';
        };
        for (const char* symbol : {"|λ a_b h2|", "|q c → a_b|", "|h|", "|net c − a_b h1|"}) {
            VERIFY_CONTAINS(symbols("hisse", {"a_b", "c"}), symbol);
        }
        VERIFY_CONTAINS(symbols("musse-symmetric", {"a", "b", "c"}), "|q b ↔ c|");
        VERIFY_CONTAINS(symbols("musse", {"a", "b", "c"}), "|net b − a|net c − a|net c − b|");
        QCOMPARE(symbols("bd", {}), std::string("|λ|μ|ε|net|"));
    }

    void lineagesStepAtEachSplit() {
        const Figure figure = lineagesFigure(datasetOf(test::datedTree("((a:1,b:1):2,(c:2,d:2):1);")));
        const std::vector<QPointF> steps{{3, 2}, {2, 2}, {2, 3}, {1, 3}, {1, 4}, {0, 4}};
        QCOMPARE(figure.panels[0].series[0].points, steps);
    }

    void anUnboundedIntervalEndsInAnArrowAtTheEdge() {
        Panel panel{.x = {.low = 0, .high = 2}};
        addInterval(panel, 1, 0.5, HUGE_VAL, 0, {});
        QVERIFY(!panel.series[0].arrow);
        QVERIFY(panel.series[1].arrow);
        QCOMPARE(panel.series[1].points.back().x(), 2.0);
    }

    void aNarrowerRangeCutsLinesBandsAndIntervals() {
        Figure figure{.panels = {{.x = {.low = 0, .high = 4},
                                  .y = {.low = 0, .high = 4},
                                  .series = {{{{0, 0}, {2, 4}, {4, 0}}}, box(0, 4, 0, 4, Qt::red)}}}};
        addInterval(figure.panels[0], 1, 0.5, 3.5, 1, markerStyle(Qt::black, Marker::Circle));
        const FigureEdit edit{.panels = {{"Panel 1", {.x = {.high = 3.25}, .y = {.high = 2}}}}};
        const std::vector<Series> cut =
            styledFigure(figure, {.edits = {{editKey(figure, 1), edit}}}, 1).panels[0].series;
        QCOMPARE(cut[0].points, (std::vector<QPointF>{{0, 0}, {1, 2}}));
        QCOMPARE(cut[1].points, (std::vector<QPointF>{{3, 2}, {3.25, 1.5}}));
        QCOMPARE(QPolygonF(QList<QPointF>(cut[2].points.begin(), cut[2].points.end())).boundingRect(),
                 QRectF(0, 0, 3.25, 2));
        QVERIFY(!cut[3].arrow && cut[4].arrow && cut[4].points.back() == QPointF(3.25, 1));
    }

    void theGeologicalScaleNestsAndFollowsTheUnit() {
        for (const Division& period : geologicalPeriods().first(12)) {
            QCOMPARE(std::ranges::count(geologicalEpochs(), period.age, &Division::age), 1);
        }
        const auto drawn = [](const char* unit) {
            return figureBytes(treeFigure({}, drawingOf(test::datedTree("((a:900,b:900):1100,c:2000);"), unit)),
                               FigureFormat::Svg);
        };
        QVERIFY(drawn("kyr").find("Pleistocene") != std::string::npos &&
                drawn("kyr").find("Neogene") == std::string::npos);
        VERIFY_CONTAINS(drawn("Ma"), "Tonian");
        QCOMPARE(drawn("").find("Tonian"), std::string::npos);
    }

    void coloursFollowTheScaleAlongABranch() {
        TreeDrawing drawing = drawingOf(test::datedTree("(a:1,b:1);"), "");
        drawing.layers = {{.name = "rate", .values = {100, 10, 1}, .range = {1, 100}}};
        const Figure figure = treeFigure({.treeStyle = {.colourBy = "rate", .logarithmic = true}}, drawing);
        const BranchColouring colouring(figure);
        QCOMPARE(colouring.along(2, 0, 0), rampColour(0, Palette::Spectral).rgb());
        QCOMPARE(colouring.along(2, 0, 0.5), rampColour(0.5, Palette::Spectral).rgb());
        QCOMPARE(colouring.along(2, 1, 1), colouring.along(2, 0, 0.5));
    }

    void longNamesKeepTheDirectionOfATransition() {
        const std::string from = "herbaceous perennial with rhizomes";
        const std::string to = "herbaceous perennial without rhizomes";
        const Figure figure{.columns = 2, .panels = {{.y = rowAxis({"q " + from + " → " + to}), .height = 24}}};
        const QString svg = QString::fromStdString(figureBytes(figure, FigureFormat::Svg));
        QStringList lines;
        for (const QRegularExpressionMatch& match : QRegularExpression(">([^<]+)</text>").globalMatch(svg)) {
            lines << match.captured(1);
        }
        VERIFY_CONTAINS(lines.join(' ').toStdString(), "q " + from + " → " + to);
        QVERIFY(figureSize(figure, {}).height() >
                figureSize({.panels = {{.y = rowAxis({"q"}), .height = 24}}}, {}).height());
    }

    void filesHaveTheSizeAndFontAskedFor() {
        const Figure figure = lineagesFigure(datasetOf(test::yuleTree(20)));
        const PrintSettings settings{
            .width = 85, .height = 60, .family = "DejaVu Serif", .points = 7, .dotsPerInch = 600};
        VERIFY_NEAR(figureTextSize * settings.pixelSize() / 25.4 * 72, 7, 0.02);
        const QImage png =
            QImage::fromData(QByteArray::fromStdString(figureBytes(figure, FigureFormat::Png, {}, settings)));
        VERIFY_NEAR(png.width(), 85 / 25.4 * 600, 1);
        VERIFY_NEAR(png.height(), 60 / 25.4 * 600, 4);
        VERIFY_CONTAINS(figureBytes(figure, FigureFormat::Svg, {}, settings), "<svg width=\"85.00mm\" height=\"60.");
        const std::string pdf = figureBytes(figure, FigureFormat::Pdf, {}, settings);
        VERIFY_CONTAINS(pdf, "/MediaBox [0 0 241");
        VERIFY_CONTAINS(pdf, "DejaVuSerif");
        VERIFY_CONTAINS(test::refusalOf([&] { figureBytes(figure, FigureFormat::Png, {}, {.height = 5000}); }),
                        "too large");
    }

    void aPngHoldsEveryPixelOfItsImage() {
        const QImage image = figureImage(treeFigure(datasetOf(test::yuleTree(20))), {}, 1.3);
        const QImage read = QImage::fromData(QByteArray::fromStdString(pngBytes(image)));
        QCOMPARE(read.convertToFormat(image.format()), image);
    }

    void anSvgKeepsShapesStylesAndClips() {
        const std::string svg = svgOf("a < b", {40, 20}, {10, 5}, [](QPaintDevice& device) {
            QPainter painter(&device);
            painter.fillRect(QRectF(1, 2, 3, 4), QColor(255, 0, 0, 51));
            painter.scale(2, 2);
            painter.setClipRect(QRect(1, 1, 5, 5));
            painter.setPen(QPen(Qt::blue, 1.5, Qt::DashLine));
            painter.drawLine(QLineF(0, 0, 9, 9.25));
            painter.drawText(QPointF(2, 3), "<&>");
        });
        for (const char* part : {"<title>a &lt; b<", R"(fill="#ff0000" fill-opacity="0.2")", "M1 2L4 2L4 6L1 6L1 2Z",
                                 "M2 2H12V12H2Z", "clip-path=\"url(#clip1)\"", R"(stroke-dasharray="6 3")",
                                 "matrix(2 0 0 2 0 0)", "M0 0L9 9.25\"", ">&lt;&amp;&gt;</text>"}) {
            VERIFY_CONTAINS(svg, part);
        }
    }

    void filesAreVectorsOrPrintResolution() {
        const Figure figure = treeFigure(datasetOf(test::yuleTree(20)));
        const std::string pdf = figureBytes(figure, FigureFormat::Pdf);
        QVERIFY(pdf.starts_with("%PDF"));
        QCOMPARE(pdf.find("/Subtype /Image"), std::string::npos);
        const std::string svg = figureBytes(figure, FigureFormat::Svg);
        VERIFY_CONTAINS(svg.c_str(), ">t20</text>");
        QCOMPARE(svg.find("<image"), std::string::npos);
        const QImage png = QImage::fromData(QByteArray::fromStdString(figureBytes(figure, FigureFormat::Png)));
        VERIFY_NEAR(png.dotsPerMeterX() * 0.0254, 300, 0.1);
        VERIFY_NEAR(1000.0 * png.width() / png.dotsPerMeterX(), 180, 0.5);
    }
};

RAMIFY_TEST_WITH(FiguresTest, QApplication)
#include "figures_test.moc"
