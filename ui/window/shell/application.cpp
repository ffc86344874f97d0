#include "window/shell/application.h"

#include "base/installation.h"
#include "base/platform.h"
#include "rates/neural/module.h"
#include "window/shell/main_window.h"
#include "window/widgets/file_dialogs.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QScreen>

#include <QDir>
#include <QFontDatabase>
#include <array>
#include <clocale>

namespace ramify {
namespace {

void prepareQt() {
    // Qt adopts the user's locale, in which C libraries would read and write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
    for (const QFileInfo& font : QDir(textOf(dataFolder() / "fonts")).entryInfoList(QDir::Files)) {
        QFontDatabase::addApplicationFont(font.filePath());
    }
}

} // namespace

int runWindow(int& argc, char** argv, const std::vector<std::filesystem::path>& files, bool analyseExample) {
    const QApplication application(argc, argv);
    prepareQt();
    QApplication::setApplicationName("ramify");
    QGuiApplication::setDesktopFileName("ramify");
    if (!qEnvironmentVariableIsSet("RAMIFY_NETWORK_MODULE")) {
        selectModule(pathOf(Preferences().networkModule()));
    }
    Project project;
    MainWindow window(project);
    // A laptop whose display is scaled up may have less room than the window wants, with its frame.
    window.resize(window.size().boundedTo(window.screen()->availableSize() - QSize(16, 48)));
    window.show();
    if (!files.empty()) {
        window.open(files);
    } else if (analyseExample) {
        project.openExample(examples().front(), true);
        window.showPage("Rates");
    }
    window.dialogs().offerRecovery();
    return QApplication::exec();
}

Offscreen::Offscreen() {
    // Qt keeps referring to the arguments.
    static std::array<std::string, 3> words{"ramify", "-platform", windowlessQtPlatform()};
    static std::array<char*, 4> arguments{};
    static int count = 0;
    arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
    count = words.size();
    // Qt warns of what a desktop session would provide, which means nothing on a cluster.
    QLoggingCategory::setFilterRules("default.warning=false");
    m_application = std::make_unique<QApplication>(count, arguments.data());
    prepareQt();
}

Offscreen::~Offscreen() = default;

} // namespace ramify
