#include "interruption.h"

#include <semaphore.h>

#include <csignal>
#include <thread>

namespace ramify {
namespace {

sem_t interruptPosted;

void postInterrupt(int /*signal*/) {
    sem_post(&interruptPosted);
}

} // namespace

std::stop_token stopOnInterrupt() {
    struct sigaction action {};
    sigaction(SIGINT, nullptr, &action);
    // A shell starts its background jobs so, and they are meant to outlast a Ctrl-C.
    if (action.sa_handler == SIG_IGN) {
        return {};
    }
    // A signal handler may post to a semaphore, but not touch a stop source.
    sem_init(&interruptPosted, 0, 0);
    const std::stop_source source;
    std::thread([source] {
        while (sem_wait(&interruptPosted) != 0) {
        }
        source.request_stop();
    }).detach();
    action.sa_handler = postInterrupt;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    return source.get_token();
}

} // namespace ramify
