#include "base/files.h"
#include "io/curve_file.h"
#include "support/test.h"

using namespace ramify;

class CurveFileTest : public QObject {
    Q_OBJECT

    Curve read(const std::string& text, const std::string& column = {}) const {
        writeFile(m_scratch / "curve", text);
        return readCurve(m_scratch / "curve", column);
    }

    test::ScratchFolder m_scratch;

private slots:

    void filesAsUsersSaveThemGiveOneCurve() {
        for (const char* text :
             {"age,T\n0,1\n2.5,3\n10,-2\n", "0\t1\r\n2.5\t3\r\n10\t-2\r\n",
              "Deep sea, 2020\n\nAge (Ma);T\n10;-2\n2,5;3\n;\n0;1\n", "T Time\n1 0\nNA 1\n2 2.5\n4 2.5\n-2 10\n",
              "\"\",\"Age\",\"T\"\n\"1\",0,1\n\"2\",2.5,3\n\"3\",10,-2\n",
              "\"Age\" \"T\"\n\"1\" 0 1\n\"2\" 2.5 3\n\"3\" 10 -2\n", "site,age,T\nx,0,1\ny,2.5,3\nz,10,-2\n"}) {
            const Curve curve = read(text);
            QVERIFY2(curve.ages == (std::vector{0.0, 2.5, 10.0}) && curve.values == (std::vector{1.0, 3.0, -2.0}),
                     text);
            QCOMPARE(curve.at(1.25), 2.0);
        }
    }

    void oneOfSeveralColumnsIsChosen() {
        const std::string text = "age,d18O,Temperature\n0,4,1\n5,3,6\n";
        VERIFY_CONTAINS(test::refusalOf([&] { read(text); }), "d18O and Temperature");
        VERIFY_CONTAINS(test::refusalOf([&] { read(text, "sea"); }), "no column 'sea'");
        QCOMPARE(read(text, "temperature").values, (std::vector{1.0, 6.0}));
    }

    void faultsAreNamed() {
        for (const auto& [text, fault] :
             {std::pair("0,1\n5,2\n3,2\n9,1\n", "line 3: the age 3 is out of order"),
              std::pair("0,1\n-5,2\n", "negative"), std::pair("0,1\n5,warm\n", "'warm' is not a number"),
              std::pair("a,b\nc,d\n", "not a curve"), std::pair("0,1\n", "two or more ages")}) {
            VERIFY_CONTAINS(test::refusalOf([&, text = text] { read(text); }), fault);
        }
    }
};

RAMIFY_TEST(CurveFileTest)
#include "curve_file_test.moc"
