// The thread sanitizer cannot see how Debian's TBB and Qt hand work from thread to thread, and would take each handover
// for a race. The linker puts these in the place of the two calls through which Ramify does that.

#include "base/job.h"

#include <QCoreApplication>

#include <atomic>
#include <future>
#include <mutex>

#define INVOKE "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"

void loopOnPlainThreads(std::size_t count, const ramify::Job& job, const std::function<void(std::size_t)>& body) asm(
    "__wrap__ZN6ramify11parallelForEmRKNS_3JobERKSt8functionIFvmEE");
bool invokeVisibly(QObject* receiver, void* slot, Qt::ConnectionType type, void* result) asm("__wrap_" INVOKE);
bool invokeInQt(QObject* receiver, void* slot, Qt::ConnectionType type, void* result) asm("__real_" INVOKE);

void loopOnPlainThreads(std::size_t count, const ramify::Job& job, const std::function<void(std::size_t)>& body) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        // Relaxed, so that taking an index orders nothing that TBB would not.
        for (std::size_t index = 0; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
            job.report(static_cast<double>(index) / static_cast<double>(count));
            body(index);
        }
    };
    std::future<void> other = std::async(std::launch::async, work);
    work();
    other.get();
}

namespace {

std::recursive_mutex handover;

class HandoverFilter : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*receiver*/, QEvent* /*event*/) override {
        const std::scoped_lock lock(handover);
        return false;
    }
};

void watchHandovers() {
    QCoreApplication::instance()->installEventFilter(new HandoverFilter(QCoreApplication::instance()));
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(watchHandovers)

bool invokeVisibly(QObject* receiver, void* slot, Qt::ConnectionType type, void* result) {
    const std::scoped_lock lock(handover);
    return invokeInQt(receiver, slot, type, result);
}
