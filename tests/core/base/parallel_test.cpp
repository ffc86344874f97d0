#include "base/parallel.h"
#include "support/test.h"

#include <atomic>

using namespace ramify;

class ParallelTest : public QObject {
    Q_OBJECT

private slots:
    void visitsEachIndexOnce() {
        std::vector<int> visits(1000);
        parallelFor(visits.size(), {}, [&](std::size_t index) { ++visits[index]; });
        QCOMPARE(visits, std::vector<int>(1000, 1));
    }

    void stopsSoonAfterCancel() {
        std::stop_source stop;
        std::atomic<int> calls = 0;
        const auto body = [&](std::size_t) {
            stop.request_stop();
            ++calls;
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 withThreads(2, [&] { parallelFor(100000, Job(stop.get_token(), {}), body); }));
        QVERIFY(calls <= 2);
    }

    void passesOnAnInputError() {
        const auto work = [] { parallelFor(10, {}, [](std::size_t) { throw InputError("bad tree"); }); };
        QCOMPARE(test::refusalOf([&] { withThreads(1, work); }), "bad tree");
    }

    void nestedPartsShareTheProgress() {
        double done = 0;
        const Job job({}, [&](double value, const std::string&) { done = value; });
        job.part(0.5, 1, "outer").part(0, 0.5, "inner").report(0.5);
        QCOMPARE(done, 0.625);
    }
};

RAMIFY_TEST(ParallelTest)
#include "parallel_test.moc"
