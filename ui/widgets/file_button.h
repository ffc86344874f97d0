#pragma once

#include <QPushButton>

#include <filesystem>

namespace ramify {

/// A button that shows the name of the file chosen with it.
class FileButton : public QPushButton {
public:
    explicit FileButton(const char* name);

    /// Empty for none.
    void setFile(const std::filesystem::path& file);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showName();

    QString m_name;
};

} // namespace ramify
