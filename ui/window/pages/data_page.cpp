#include "window/pages/data_page.h"

#include "base/wording.h"
#include "data/ranges.h"
#include "window/pages/data_desk.h"
#include "window/pages/data_dialogs.h"
#include "window/pages/ranges_dialog.h"
#include "window/pages/sampling_panel.h"
#include "window/pages/trait_kind_rows.h"
#include "window/widgets/banner.h"
#include "window/widgets/controls.h"
#include "window/widgets/document_view.h"
#include "window/widgets/file_button.h"
#include "window/widgets/file_dialogs.h"
#include "window/widgets/layouts.h"
#include "window/widgets/message_box.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QStackedWidget>

namespace ramify {
namespace {

constexpr const char* everyTree = "all";
constexpr const char* wholeSample = "sample";

QString withCount(const QString& text, std::size_t count) {
    return count == 0 ? text + "…" : QString("%1 (%2)…").arg(text).arg(count);
}

bool needsRun(const Task& task) {
    return !task.running() && (!task.document() || task.outOfDate());
}

} // namespace

DataPage::DataPage(Project& project, Exporter& exporter, QWidget* welcome)
    : Page("A dated tree, and for a trait a table with a row for each species."), m_project(project),
      m_study(project.data()), m_banner(new Banner), m_suspects(new Banner),
      m_view(new DocumentView(Section::Topic::Data, exporter)), m_body(new QStackedWidget) {
    addFileSettings();
    addGroupTitle("Sampling");
    form().addRow(m_sampling = new SamplingPanel(m_study));
    addTreeSettings();
    addTraitSettings();
    m_next = addPrimaryButton("Find the answer", [this] {
        if (needsRun(m_project.rates())) {
            m_project.runRates();
        }
        emit pageWanted("Rates");
    });
    auto* desk = new QSplitter(Qt::Vertical);
    desk->addWidget(new DataDesk(project, exporter));
    desk->addWidget(m_view);
    desk->setSizes({720, 280});
    m_suspects->setObjectName("suspects");
    m_body->addWidget(welcome);
    m_body->addWidget(desk);
    setResults(inColumn({m_banner, m_suspects, m_body}));
    connect(&m_study, &StudyData::changed, this, &DataPage::refresh);
    connect(&project, &Project::settingsChanged, this, &DataPage::refresh);
    refresh();
}

void DataPage::addFileSettings() {
    addGroupTitle("Files");
    m_treeFile = new FileButton("treeFile");
    connect(m_treeFile, &QPushButton::clicked, this,
            [this] { askForFile(this, "Open a tree file", [this](const auto& file) { m_study.open({file}); }); });
    addSetting("Tree", m_treeFile, "Newick, NEXUS, NeXML or PhyloXML, plain or gzipped.");

    m_treeChoice = choiceBox("treeChoice");
    m_treeChoice->setPlaceholderText("Choose a tree");
    connect(m_treeChoice, &QComboBox::activated, this, [this] {
        const QString value = m_treeChoice->currentData().toString();
        if (value == wholeSample) {
            m_study.chooseSample();
        } else {
            m_study.chooseTree(value == everyTree ? std::nullopt : std::optional<std::size_t>(value.toULongLong()));
        }
    });
    addSetting("Which", m_treeChoice,
               "Pool the results across a sample, or analyse one tree of the file, or each in turn.");

    m_traitFile = new FileButton("traitFile");
    connect(m_traitFile, &QPushButton::clicked, this, [this] {
        askForFile(this, "Open a trait table", [this](const auto& file) { m_study.openFiles({}, file); });
    });
    m_closeTraits = removalButton("closeTraits", [this] { m_study.closeTraits(); });
    m_closeTraits->setToolTip("Analyse the tree without this table");
    addSetting("Table", inRow({m_traitFile, m_closeTraits}),
               "CSV, TSV, an Excel or LibreOffice workbook or a NEXUS matrix.");
}

void DataPage::addTraitSettings() {
    addGroupTitle("Trait");
    m_nameColumn = choiceBox("nameColumn");
    connect(m_nameColumn, &QComboBox::textActivated, this, [this](const QString& column) {
        m_study.edit([&](DataSettings& settings) {
            settings.nameColumn = column.toStdString();
            settings.renames.clear();
        });
    });
    addSetting("Names", m_nameColumn, "The column with the species' names. Rows are matched to tips by name only.");

    m_traitColumn = choiceBox("traitColumn");
    m_traitColumn->setPlaceholderText("Choose a column");
    connect(m_traitColumn, &QComboBox::textActivated, this,
            [this](const QString& column) { m_study.chooseTrait(column.toStdString()); });
    addSetting("Column", m_traitColumn, "The column with the trait.");
    new TraitKindRows(m_study, form());

    m_secondTrait = choiceBox("secondTrait");
    connect(m_secondTrait, &QComboBox::activated, this, [this] {
        m_study.edit([&](DataSettings& settings) { settings.secondTraitColumn = chosenValue(*m_secondTrait); });
    });
    addSetting("Together with", m_secondTrait,
               "Optional: a second trait. Each combination of the two is then a state.");

    m_names = actionButton("Names and colours…", "traitNames",
                           [this] { askForTraitNames(this, m_study, m_project.manuscript()); });
    addSetting({}, m_names, "Say what results and figures call the trait and its states, and choose their colours.");
    m_merge = actionButton("Merge states…", "merge", [this] { askForMergedStates(this, m_study); });
    m_merge->setToolTip("Count one state as another");
    m_renames = actionButton({}, "renames", [this] { askForRenames(this, m_study); });
    m_renames->setToolTip(
        plainTip("Names in the table that nearly match a tip. They count only once you accept them."));
    form().addRow(inRow({m_merge, m_renames}));

    m_dropUncertain = new QCheckBox("Drop tips of uncertain state");
    m_dropUncertain->setObjectName("dropUncertain");
    connect(m_dropUncertain, &QCheckBox::clicked, this,
            [this](bool on) { m_study.edit([&](DataSettings& settings) { settings.dropUncertain = on; }); });
    addSetting({}, m_dropUncertain,
               "Otherwise they stay in the tree with every state that they may have. Dropping them lowers the sampling "
               "fraction to match.");
}

void DataPage::addTreeSettings() {
    addGroupTitle("Tree");
    m_timeUnit = choiceBox("timeUnit");
    m_timeUnit->setEditable(true);
    m_timeUnit->setInsertPolicy(QComboBox::NoInsert);
    m_timeUnit->setCompleter(nullptr);
    m_timeUnit->addItems({"Myr", "kyr", "year"});
    m_timeUnit->setCurrentIndex(-1);
    m_timeUnit->lineEdit()->setPlaceholderText("Not named");
    const auto nameUnit = [this] {
        m_study.edit(
            [&](DataSettings& settings) { settings.timeUnit = m_timeUnit->currentText().trimmed().toStdString(); });
    };
    connect(m_timeUnit, &QComboBox::activated, this, nameUnit);
    connect(m_timeUnit->lineEdit(), &QLineEdit::editingFinished, this, nameUnit);
    connect(&m_study, &StudyData::settingsReset, this,
            [this] { m_timeUnit->setEditText(QString::fromStdString(m_study.settings().timeUnit)); });
    addSetting("Time unit", m_timeUnit,
               "What one unit of branch length is. It labels axes and rates, and changes no number.");

    m_timeScale = new QLineEdit;
    m_timeScale->setObjectName("timeScale");
    m_timeScale->setPlaceholderText("As in the file");
    const auto showScale = [this] {
        const std::optional<double>& scale = m_study.settings().timeScale;
        m_timeScale->setText(scale ? QString::number(*scale, 'g', QLocale::FloatingPointShortest) : "");
    };
    connect(m_timeScale, &QLineEdit::editingFinished, this, [this, showScale] {
        const std::optional<double> scale = typedNumber(m_timeScale->text());
        if (scale > 0 || m_timeScale->text().trimmed().isEmpty()) {
            m_study.edit([&](DataSettings& settings) { settings.timeScale = scale; });
        } else {
            showScale();
            tellFault(this, "Time scale", "Give a number above 0, with a point for decimals.");
        }
    });
    connect(&m_study, &StudyData::settingsReset, this, showScale);
    addSetting("Time scale", m_timeScale,
               "Multiplies every branch length: 100 for a tree in units of 100 Myr, or 1 over the clock rate for one "
               "in substitutions. Give 1 to confirm the unit of a very young clade.");

    m_dropTips = actionButton({}, "dropTips", [this] { askForDroppedTips(this, m_study); });
    m_clade = actionButton({}, "clade", [this] { askForClade(this, m_study); });
    m_dropTips->setToolTip("Leave out tips, such as an outgroup");
    m_clade->setToolTip("Analyse one clade of the tree; a right click on the tree does that too");
    m_wholeTree = removalButton("removeClade", [this] { m_study.keepClade({}); });
    m_wholeTree->setToolTip("Analyse the whole tree again");
    form().addRow(inRow({m_dropTips, m_clade, m_wholeTree}));
    m_onePerSpecies = tickBox("One tip for each species", "onePerSpecies", [this](bool on) {
        m_study.edit([&](DataSettings& settings) { settings.onePerSpecies = on; });
    });
    addSetting({}, m_onePerSpecies,
               "Of tips with the same genus and epithet, subspecies too, keeps one: with a row in the table if any has "
               "one, and with the shortest name.");

    m_repair = new QCheckBox;
    m_repair->setObjectName("repair");
    connect(m_repair, &QCheckBox::clicked, this,
            [this](bool on) { m_study.edit([&](DataSettings& settings) { settings.repair = on; }); });
    addSetting({}, m_repair,
               "Of several trees, each is checked when it is analysed. Without this, one with a fault that has a fix "
               "is left out. The notes and the report say what was changed.");
}

void DataPage::refresh() {
    const DataSettings& settings = m_study.settings();
    const auto& reading = m_study.reading();
    m_treeFile->setFile(settings.treeFile);
    m_traitFile->setFile(settings.traitFile);
    m_closeTraits->setVisible(!settings.traitFile.empty());
    m_sampling->setEnabled(reading != nullptr);
    m_timeUnit->setEnabled(reading && !reading->inspection.relativeAges);
    m_timeScale->setEnabled(reading != nullptr);

    // Tips can be picked once it is settled which taxa there are.
    const bool tipsKnown = reading && (reading->inspection.sameTaxa || settings.treeIndex);
    m_dropTips->setEnabled(tipsKnown);
    m_dropTips->setText(withCount("Drop tips", settings.droppedTips.size()));
    m_clade->setEnabled(tipsKnown);
    m_clade->setText(settings.clade.empty() ? "Keep a clade…" : "Other clade…");
    m_wholeTree->setVisible(!settings.clade.empty());
    m_onePerSpecies->setChecked(settings.onePerSpecies);
    showRow(form(), m_onePerSpecies, settings.onePerSpecies || (reading && !reading->sheet.secondAccessions.empty()));
    m_repair->setChecked(settings.repair);
    const bool severalTrees = m_study.allTrees() || m_study.acrossSample();
    m_repair->setText(severalTrees ? "Repair any tree that needs it" : "Apply the repair");
    showRow(form(), m_repair, settings.repair || severalTrees);
    m_next->setEnabled(m_study.need().empty());
    setCost(m_next->isEnabled() && needsRun(m_project.rates()) ? m_project.costOf(m_project.rates()) : Cost(),
            m_project.jobs().cores());

    m_view->setDocument(reading ? std::shared_ptr<const Document>(reading, &reading->document) : nullptr);
    m_body->setCurrentIndex(reading || m_study.busy() ? 1 : 0);
    refreshTreeChoice();
    refreshTrait();
    refreshBanner();
    refreshSuspects();
}

void DataPage::refreshSuspects() {
    static const SheetRows none;
    const SheetRows& sheet = m_study.reading() ? m_study.reading()->sheet : none;
    if (const std::vector<std::string>& tips = sheet.outgroups; !tips.empty()) {
        m_suspects->say(
            Banner::Tone::Warning,
            QString::fromStdString(counted(tips.size(), "tip looks", "tips look") +
                                   " like an outgroup, which would distort the rates: " + listed(tips, 2) + '.'),
            "Leave out",
            [this, tips] { m_study.edit([&](DataSettings& settings) { append(settings.droppedTips, tips); }); });
    } else if (!sheet.secondAccessions.empty()) {
        m_suspects->say(Banner::Tone::Warning,
                        QString::fromStdString(counted(sheet.secondAccessions.size(), "tip seems", "tips seem") +
                                               " to repeat a species, which would inflate the rates."),
                        "Keep one of each",
                        [this] { m_study.edit([](DataSettings& settings) { settings.onePerSpecies = true; }); });
    } else {
        m_suspects->hide();
    }
    m_suspects->setEnabled(m_study.current());
}

void DataPage::refreshTreeChoice() {
    const auto& reading = m_study.reading();
    const bool several = reading && reading->inspection.trees.size() > 1;
    showRow(form(), m_treeChoice, several);
    if (several && reading != m_listed) {
        const std::vector<TreeEntry>& trees = reading->inspection.trees;
        Choices choices{{QString("All %1 trees, one by one").arg(trees.size()), everyTree}};
        for (std::size_t i = 0; i < trees.size(); ++i) {
            const std::string size = trees[i].error.empty() ? counted(trees[i].tips, "tip") : "unreadable";
            choices.emplace_back(
                QString::fromStdString(std::to_string(i + 1) + ". " + excerpt(trees[i].name) + " (" + size + ')'),
                QString::number(i));
        }
        if (m_study.isSample()) {
            choices.prepend({"Across the sample", wholeSample});
        }
        setChoices(*m_treeChoice, choices, {});
    }
    const std::optional<std::size_t>& index = m_study.settings().treeIndex;
    m_treeChoice->setCurrentIndex(m_treeChoice->findData(index                ? QString::number(*index)
                                                         : m_study.allTrees() ? everyTree
                                                                              : wholeSample));
    m_listed = reading;
}

void DataPage::refreshTrait() {
    static const JoinPreview none;
    const DataSettings& settings = m_study.settings();
    const JoinPreview& join = m_study.join() != nullptr ? *m_study.join() : none;
    std::vector<std::string> traits = join.traitColumns;
    // The likely columns come first, but the user may know better.
    std::copy_if(join.columns.begin(), join.columns.end(), std::back_inserter(traits), [&](const std::string& column) {
        return column != join.nameColumn && std::ranges::count(join.traitColumns, column) == 0;
    });
    setChoices(*m_nameColumn, choicesOf(join.columns), QString::fromStdString(join.nameColumn));
    setChoices(*m_traitColumn, choicesOf(traits), QString::fromStdString(join.traitColumn));
    std::vector<std::string> others = join.traitColumns;
    if (!settings.secondTraitColumn.empty() && std::ranges::count(others, settings.secondTraitColumn) == 0) {
        others.push_back(settings.secondTraitColumn);
    }
    std::erase(others, join.traitColumn);
    setChoices(*m_secondTrait, Choices{{"No other trait", ""}} + choicesOf(others),
               QString::fromStdString(settings.secondTraitColumn));
    showRow(form(), m_secondTrait,
            !settings.secondTraitColumn.empty() || (!join.traitColumn.empty() && !others.empty() &&
                                                    !settings.readsRanges() && !settings.readsMeasurements()));
    m_nameColumn->setEnabled(!join.columns.empty());
    m_traitColumn->setEnabled(!traits.empty());
    m_names->setEnabled(m_study.join() != nullptr && !join.traitColumn.empty());
    m_merge->setEnabled(join.unmergedStates.size() > 2 ||
                        (!settings.mergedStates.empty() && m_study.join() != nullptr));
    m_renames->setText(withCount("Similar names", join.suggestions.size()));
    m_renames->setEnabled(m_study.join() != nullptr &&
                          (settings.confirmNames || join.suggestions.size() + settings.renames.size() > 0));
    m_dropUncertain->setChecked(settings.dropUncertain);
    m_dropUncertain->setEnabled(settings.dropUncertain || join.unknown + join.ambiguous > 0);
}

void DataPage::refreshBanner() {
    using Tone = Banner::Tone;
    const DataSettings& settings = m_study.settings();
    const Obstacle* obstacle = m_study.obstacle();
    if (m_study.busy()) {
        if (!m_study.reading()) {
            m_banner->say(Tone::Advice, "Reading the files…");
        }
    } else if (!m_study.error().empty()) {
        m_banner->say(Tone::Fault, errorSentence(m_study.error()));
    } else if (settings.treeFile.empty() && !settings.traitFile.empty()) {
        m_banner->say(Tone::Advice, "The table is open. Now open its tree.");
    } else if (!settings.treeFile.empty() && !m_study.current()) {
        m_banner->say(Tone::Warning, errorSentence(m_study.need()), "Read again", [this] { m_study.read(); });
    } else if (obstacle != nullptr && !obstacle->repair.empty()) {
        m_banner->say(Tone::Fault,
                      errorSentence(obstacle->message.window) + '\n' + errorSentence(obstacle->repair.window), "Repair",
                      [this] { m_study.edit([](DataSettings& edited) { edited.repair = true; }); });
    } else if (const JoinPreview* join = m_study.join();
               obstacle != nullptr && join != nullptr && !settings.readsMeasurements() &&
               !join->measuredColumns.empty() &&
               (join->traitColumns.empty() || std::ranges::count(join->measuredColumns, join->traitColumn) > 0)) {
        m_banner->say(Tone::Advice, "The table has measurements rather than states.", "Read as a measurement",
                      [this] { readAsMeasurement(m_study); });
    } else if (obstacle != nullptr && join != nullptr && join->matched > 0 && join->traitColumn.empty() &&
               join->traitColumns.size() > 1) {
        m_banner->say(Tone::Advice, errorSentence(m_study.need()), "Or test all traits",
                      [this] { emit pageWanted("All traits"); });
    } else if (obstacle != nullptr && obstacle->kind == Obstacle::Undated && !m_study.acrossSample()) {
        m_banner->say(Tone::Fault, errorSentence(m_study.need()), "Date this tree…",
                      [this] { m_study.offerForDating(); });
    } else if (obstacle != nullptr) {
        m_banner->say(obstacle->kind == Obstacle::SeveralTrees ? Tone::Advice : Tone::Fault,
                      errorSentence(m_study.need()));
    } else if (const std::string doubt = m_study.unitDoubt(); !doubt.empty()) {
        m_banner->say(Tone::Fault, errorSentence(doubt));
    } else if (m_study.current() && join != nullptr &&
               looksLikeRanges(join->traitColumn, m_study.reading()->inspection.shownStates)) {
        m_banner->say(
            Tone::Warning,
            "The trait looks like geographic ranges. Until you confirm that, it is analysed as unordered states.",
            "Confirm ranges…", [this] { askForRanges(this, m_study); });
    } else if (m_study.current() && m_study.sampling() == SamplingSettings()) {
        m_banner->say(Tone::Advice, errorSentence(m_study.need()));
    } else {
        m_banner->hide();
    }
}

} // namespace ramify
