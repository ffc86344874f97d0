#pragma once

#include "base/error.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>
#include <filesystem>
#include <string>

namespace ramify::test {

/// A file of the reference data, which is not part of the project and may be absent: see REQUIRE_REFERENCE_DATA.
std::filesystem::path referenceData(const std::filesystem::path& file);

/// A file of the project, named from its root.
std::filesystem::path sourceFile(const std::filesystem::path& file);

/// A folder that is removed when the test ends.
class ScratchFolder {
public:
    std::filesystem::path operator/(const std::filesystem::path& file) const {
        return std::filesystem::path(m_folder.path().toStdString()) / file;
    }

private:
    QTemporaryDir m_folder;
};

/// The message of the InputError that `work` throws, or an empty string if it throws none.
template <typename Work>
std::string refusalOf(const Work& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

using Runner = int (*)(int argc, char** argv);
bool registerTest(const char* file, Runner runner);

template <typename Test, typename Application>
int runTest(int argc, char** argv) {
    const Application application(argc, argv);
    Test test;
    return QTest::qExec(&test, argc, argv);
}

} // namespace ramify::test

/// Registers the test class of this file. Tests of widgets use RAMIFY_TEST_WITH(Class, QApplication).
#define RAMIFY_TEST(Class) RAMIFY_TEST_WITH(Class, QCoreApplication)
#define RAMIFY_TEST_WITH(Class, Application)                                                                           \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        ramify::test::registerTest(__FILE__, ramify::test::runTest<Class, Application>);

#define REQUIRE_REFERENCE_DATA()                                                                                       \
    if (!std::filesystem::is_directory(ramify::test::referenceData("."))) {                                            \
        QSKIP("The reference data are absent; name their folder with the CMake option RAMIFY_TEST_DATA.");             \
    }

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const double actualValue = (actual);                                                                           \
        const double expectedValue = (expected);                                                                       \
        QVERIFY2(std::abs(actualValue - expectedValue) <= (tolerance),                                                 \
                 qPrintable(QString::asprintf("%s is %.12g, not %.12g", #actual, actualValue, expectedValue)));        \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const auto wholeText = std::string(text);                                                                      \
        QVERIFY2(wholeText.find(part) != std::string::npos,                                                            \
                 (std::string(part) + " is not in: " + wholeText.substr(0, 2000)).c_str());                            \
    } while (false)
