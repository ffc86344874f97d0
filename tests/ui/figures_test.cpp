#include "figures/axes.h"
#include "figures/figure_files.h"
#include "figures/tree_drawing.h"
#include "figures/tree_figures.h"
#include "figures/wording.h"
#include "made_trees.h"
#include "model/catalogue.h"
#include "support/newick_trees.h"
#include "support/test.h"

#include <QApplication>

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
                all += '|' + symbolOf(quantity, states);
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

    void branchesLieAtTheirAgesWithTheSmallerCladeAbove() {
        const Figure figure = treeFigure(datasetOf(test::datedTree("((a:1,b:1):2,c:3);")));
        const TreeDrawing& drawing = *figure.panels[0].tree;
        QCOMPARE(drawing.tips[0].name, std::string("c"));
        QCOMPARE(drawing.branches.size(), 4U);
        QCOMPARE(drawing.branches[0].parent, QPointF(3, 0.75));
        QCOMPARE(drawing.branches[0].child, QPointF(1, 1.5));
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

    void aHugeLadderIsThinnedAndSaysSo() {
        constexpr NodeId tips = 100'000;
        std::vector<DatedTree::Split> splits;
        for (NodeId tip = 1; tip < tips; ++tip) {
            splits.push_back({{tip, tip == 1 ? 0 : tips + tip - 2}, static_cast<double>(tip)});
        }
        const Figure figure = treeFigure(datasetOf(DatedTree(splits)));
        QCOMPARE(std::ssize(figure.panels[0].tree->tips), TreeDrawing::mostTips);
        VERIFY_CONTAINS(figure.caption, "Of its 100000 tips");
        QVERIFY(figureBytes(figure, FigureFormat::Svg).size() < 2'000'000);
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
