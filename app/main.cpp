#include "base/error.h"
#include "base/installation.h"
#include "base/platform.h"
#include "command.h"
#include "rates/neural/module.h"
#include "terminal.h"
#include "window/shell/application.h"

#include <fmt/format.h>

#include <cstdio>

namespace ramify {
namespace {

void printOverview() {
    printLine("Ramify estimates speciation and extinction rates from a dated tree and a trait table.\n");
    printLine("Usage: ramify [FILE...]          opens the window");
    printLine("       ramify --example          opens it on the bundled example");
    printLine("       ramify COMMAND --help     explains a command");
    printLine("       ramify --man              prints the man page, in roff\n");
    for (const auto& [name, entry] : commands()) {
        printLine(fmt::format("  {:<10}{}", name, entry.summary));
    }
}

int openWindow(int argc, char** argv) {
    const bool example = argc == 2 && argv[1] == std::string_view("--example");
    const std::vector<std::filesystem::path> files(argv + 1, argv + (example ? 1 : argc));
    for (const auto& file : files) {
        if (std::error_code unreadable; !std::filesystem::exists(file, unreadable)) {
            throw UsageError(fmt::format("'{}' is neither a command nor a file", file.string()));
        }
    }
    if (!hasDisplay()) {
        throw UsageError("there is no display for the window, so give a command");
    }
    return runWindow(argc, argv, files, example);
}

int dispatch(int argc, char** argv) {
    const std::string first = argc > 1 ? argv[1] : "";
    if (first == "--help" || first == "-h" || first == "help") {
        printOverview();
        return 0;
    }
    if (first == "--version") {
        printLine(fmt::format("Ramify {}", version()));
        return 0;
    }
    if (first == "--man") {
        fmt::print("{}", manPage());
        return 0;
    }
    if (const char* module = std::getenv("RAMIFY_NETWORK_MODULE")) {
        selectModule(module);
    }
    if (const auto command = commands().find(first); command != commands().end()) {
        runCommand(command->second, {argv + 2, argv + argc});
        return 0;
    }
    return openWindow(argc, argv);
}

} // namespace
} // namespace ramify

int main(int argc, char** argv) {
    ramify::prepareProcess();
    try {
        const int status = ramify::dispatch(argc, argv);
        // An earlier flush may have failed, and have left nothing for this one to write.
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw ramify::InputError("the result could not be written to standard output");
        }
        return status;
    } catch (const ramify::UsageError& error) {
        ramify::printAside("Error", fmt::format("{}. See ramify --help.", error.what()));
        return 2;
    } catch (const ramify::Cancelled&) {
        ramify::printAside("Stopped", "by Ctrl-C.");
        return ramify::interruptedStatus;
    } catch (const std::exception& error) {
        ramify::printAside("Error", error.what());
        return 1;
    }
}
