#include "window/widgets/file_dialogs.h"

#include <QFileDialog>

namespace ramify {
namespace {

QFileDialog* newFileDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode) {
    auto* dialog = new QFileDialog(parent->window(), title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    return dialog;
}

void openForOne(QFileDialog* dialog, const FileChosen& chosen) {
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                     [chosen](const QString& file) { chosen(pathOf(file)); });
    dialog->open();
}

} // namespace

std::filesystem::path pathOf(const QString& text) {
    return text.toStdString();
}

QString textOf(const std::filesystem::path& path) {
    return QString::fromStdString(path.string());
}

void askForFiles(QWidget* parent, const QString& title,
                 const std::function<void(const std::vector<std::filesystem::path>&)>& chosen) {
    QFileDialog* dialog = newFileDialog(parent, title, QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, dialog, [chosen](const QStringList& names) {
        std::vector<std::filesystem::path> files(names.size());
        std::transform(names.begin(), names.end(), files.begin(), pathOf);
        chosen(files);
    });
    dialog->open();
}

void askForFile(QWidget* parent, const QString& title, const FileChosen& chosen, const QString& filter) {
    QFileDialog* dialog = newFileDialog(parent, title, QFileDialog::ExistingFile);
    if (!filter.isEmpty()) {
        dialog->setNameFilter(filter);
    }
    openForOne(dialog, chosen);
}

void askForFolder(QWidget* parent, const QString& title, const FileChosen& chosen) {
    QFileDialog* dialog = newFileDialog(parent, title, QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    openForOne(dialog, chosen);
}

void askWhereToSave(QWidget* parent, const QString& stem, const QString& extension, const FileChosen& chosen) {
    QFileDialog* dialog = newFileDialog(parent, "Save as " + extension.toUpper(), QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter(QString("%1 files (*.%2)").arg(extension.toUpper(), extension));
    dialog->setDefaultSuffix(extension);
    dialog->selectFile(stem + '.' + extension);
    openForOne(dialog, chosen);
}

} // namespace ramify
