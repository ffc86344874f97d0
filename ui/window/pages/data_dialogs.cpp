#include "window/pages/data_dialogs.h"

#include "base/error.h"
#include "window/widgets/check_list.h"
#include "window/widgets/controls.h"
#include "window/widgets/form_dialog.h"
#include "window/widgets/layouts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace ramify {
namespace {

CheckList* tipList(const StudyData& study, const std::vector<std::string>& ticked) {
    std::vector<std::string> tips = study.reading()->inspection.shown.labels;
    std::sort(tips.begin(), tips.end());
    return new CheckList(std::move(tips), ticked);
}

} // namespace

void askForDroppedTips(QWidget* parent, StudyData& study) {
    CheckList* tips = tipList(study, study.settings().droppedTips);
    openFormDialog(
        parent, "Drop tips",
        "Tick the tips to leave out, such as an outgroup. A tip from within the clade then counts as a species that "
        "was not sampled, so if it is a second sample of a species, give the sampling as the clade's number of "
        "species.",
        tips, [&study, tips] { study.edit([&](DataSettings& settings) { settings.droppedTips = tips->ticked(); }); });
}

void askForClade(QWidget* parent, StudyData& study) {
    CheckList* tips = tipList(study, study.settings().clade);
    openFormDialog(parent, "Keep a clade",
                   "Tick two or more tips. The smallest clade that holds them is kept, and you then give the sampling "
                   "of that clade. Tick none to keep the whole tree.",
                   tips, [&study, tips] {
                       if (tips->ticked().size() == 1) {
                           throw InputError("A clade is marked by at least two tips.");
                       }
                       study.keepClade(tips->ticked());
                   });
}

void askForCladeSampling(QWidget* parent, StudyData& study) {
    CheckList* tips = tipList(study, {});
    auto* fraction = new QLineEdit;
    fraction->setObjectName("cladeFraction");
    fraction->setPlaceholderText("The share of its species that are in the tree, such as 0.5");
    openFormDialog(
        parent, "Sampling of a clade",
        "Tick tips that span the clade, and give its own sampling. A share that you gave before then holds for the "
        "rest of the tree, while a number of species stays that of the whole.",
        inColumn({fraction, tips}), [&study, tips, fraction] {
            if (tips->ticked().empty()) {
                throw InputError("Tick at least one tip.");
            }
            SamplingChoice choice = study.samplingChoice();
            choice.typed.clades.push_back({tips->ticked(), requireNumber(fraction->text(), "The clade's sampling")});
            if (const auto dataset = study.dataset()) {
                samplingOf(*dataset, {{1}, {}, choice.typed.clades, choice.typed.cladeFile});
            }
            study.setSamplingChoice(choice);
        });
}

void askForMergedStates(QWidget* parent, StudyData& study) {
    auto* rows = new QWidget;
    auto* form = new QFormLayout(rows);
    const std::map<std::string, std::string>& merged = study.settings().mergedStates;
    const Choices states = choicesOf(study.join()->unmergedStates);
    std::map<std::string, QComboBox*> boxes;
    for (const std::string& state : study.join()->unmergedStates) {
        QComboBox* box = boxes[state] = choiceBox("countAs");
        setChoices(*box, states, QString::fromStdString(merged.contains(state) ? merged.at(state) : state));
        QLabel* label = plainLabel(QString::fromStdString("State " + state + " counts as"));
        label->setFixedWidth(240);
        box->setToolTip("States that count as the same one are analysed as one");
        form->addRow(label, box);
    }
    openFormDialog(parent, "Merge states", "Fewer states mean fewer rates to estimate, and more tips for each.",
                   scrolling(rows), [&study, boxes] {
                       std::map<std::string, std::string> merges;
                       for (const auto& [state, box] : boxes) {
                           if (const std::string target = box->currentText().toStdString(); target != state) {
                               merges[state] = target;
                           }
                       }
                       study.edit([&](DataSettings& settings) { settings.mergedStates = merges; });
                   });
}

void askForRenames(QWidget* parent, StudyData& study) {
    std::map<std::string, NameSuggestion> offers;
    const auto offer = [&](const NameSuggestion& pair) {
        return offers.emplace(pair.tableName + "  →  " + pair.tip, pair).first->first;
    };
    std::vector<std::string> accepted;
    for (const auto& [row, tip] : study.settings().renames) {
        accepted.push_back(offer({row, tip}));
    }
    std::vector<std::string> lines = accepted;
    for (const NameSuggestion& suggestion : study.join()->suggestions) {
        lines.push_back(offer(suggestion));
    }
    auto* list = new CheckList(lines, accepted);
    auto* all = new QCheckBox("Confirm all unambiguous pairs");
    all->setObjectName("confirmNames");
    all->setToolTip("The notes list the pairs. Names that could mean another species still have to be ticked.");
    all->setChecked(study.settings().confirmNames);
    openFormDialog(parent, "Similar names",
                   "Each name in the table, on the left, is close to a tip of the tree. Tick only those that mean the "
                   "same species.",
                   inColumn({all, list}), [&study, all, list, offers] {
                       study.edit([&](DataSettings& settings) {
                           settings.confirmNames = all->isChecked();
                           settings.renames.clear();
                           for (const std::string& line : list->ticked()) {
                               settings.renames[offers.at(line).tableName] = offers.at(line).tip;
                           }
                       });
                   });
}

} // namespace ramify
