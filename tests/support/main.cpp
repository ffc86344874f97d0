#include "support/test.h"

#include <hwy/targets.h>

#include <cstdio>
#include <map>

namespace ramify::test {
namespace {

std::map<std::string, Runner>& runnersByFile() {
    static std::map<std::string, Runner> runners;
    return runners;
}

/// Keeps the kernels to the named instruction set, and tells whether the processor has it.
bool useInstructions(const QByteArray& name) {
    for (std::int64_t sets = hwy::SupportedTargets(); sets != 0; sets &= sets - 1) {
        // Highway gives the better sets the lower bits.
        if (const std::int64_t set = sets & -sets; name == hwy::TargetName(set)) {
            hwy::DisableTargets(set - 1);
            return true;
        }
    }
    return false;
}

} // namespace

bool registerTest(const char* file, Runner runner) {
    return runnersByFile().emplace(std::filesystem::path(file).filename().string(), runner).second;
}

} // namespace ramify::test

/// NAME_tests STEM [Qt Test's arguments] runs the class in STEM_test.cpp. NAME_tests --echo WORD shows what a shell
/// passed on.
int main(int argc, char** argv) {
    if (argc == 3 && argv[1] == std::string_view("--echo")) {
        std::printf("<%s>", argv[2]);
        return 0;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // On Windows, Qt would report to a debugger.
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
    if (const QByteArray name = qgetenv("RAMIFY_TEST_INSTRUCTIONS");
        !name.isEmpty() && !ramify::test::useInstructions(name)) {
        std::fputs("RAMIFY_TEST_INSTRUCTIONS names no instruction set of this processor.\n", stderr);
        return 2;
    }
    const auto& runners = ramify::test::runnersByFile();
    const auto runner = argc > 1 ? runners.find(std::string(argv[1]) + "_test.cpp") : runners.end();
    if (runner == runners.end()) {
        std::fputs("Name the test to run: its file without _test.cpp.\n", stderr);
        return 2;
    }
    argv[1] = argv[0];
    return runner->second(argc - 1, argv + 1);
}
