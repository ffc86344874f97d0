#include "window/pages/infer_page.h"

#include "base/wording.h"
#include "pipeline/description.h"
#include "window/pages/clock_dialogs.h"
#include "window/widgets/controls.h"
#include "window/widgets/exporter.h"
#include "window/widgets/file_button.h"
#include "window/widgets/file_dialogs.h"
#include "window/widgets/layouts.h"
#include "window/widgets/task_view.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace ramify {
namespace {

/// Its text cannot widen the page.
QPushButton* fieldButton(const char* name, std::function<void()> action) {
    QPushButton* button = actionButton({}, name, std::move(action));
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return button;
}

QString sizeText(const SequenceSurvey& survey, std::size_t files) {
    if (survey.phylogram) {
        return QString::fromStdString("A phylogram of " + counted(survey.taxa.size(), "tip"));
    }
    return QString::fromStdString(counted(survey.taxa.size(), "sequence") + ", " + counted(survey.sites, "site") +
                                  (files > 1 ? ", " + counted(files, "file") : "") +
                                  (survey.partitions > files ? ", " + counted(survey.partitions, "partition") : ""));
}

QStringList modelTitles(bool protein) {
    using enum SubstitutionModel::Matrix;
    QStringList titles{"Automatic"};
    for (const SubstitutionModel::Matrix matrix : protein ? std::array{Lg, Wag, Jtt} : std::array{Jc69, Hky, Gtr}) {
        for (const auto& [gamma, invariable] : {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
            titles << QString::fromStdString(substitutionTitle(SubstitutionModel{matrix, gamma, invariable}));
        }
    }
    return protein ? titles : titles << "Compare all";
}

} // namespace

InferPage::InferPage(InferenceRuns& runs, Exporter& exporter)
    : Page("Trees from sequences, dates for a phylogram, and their rates."), m_runs(runs),
      m_view(new TaskView(runs.task(), Section::Topic::Result, "Press the button below the settings.", exporter)) {
    form().setVerticalSpacing(4);
    addAlignmentSettings();
    const auto ofSequences = [](const InferenceChoices& choices) { return !choices.phylogram; };
    addRowsFor(
        [](const InferenceChoices& choices) { return choices.phylogram; },
        [this] {
            addSetting(
                "Sites", textField("phylogramSites", "Needed", &InferenceChoices::phylogramSites),
                "The length of the alignment that the tree came from, which tells how exact its branch lengths are.");
        });
    addRowsFor(ofSequences, [this] { addModelSettings(); });
    addClockSettings();
    addRowsFor([](const InferenceChoices& choices) { return !choices.dated; },
               [this] {
                   addSetting(
                       "Branch prior",
                       choiceField("branchPrior", {"Gamma-Dirichlet", "Exponential"}, &InferenceChoices::branchPrior),
                       "Gamma-Dirichlet lets the data decide the tree's length. Exponential lengths with mean 0.1 are "
                       "for comparing with older studies, and inflate shallow trees.");
               });
    addRowsFor([](const InferenceChoices& choices) { return choices.dated; },
               [this] {
                   addTimeSettings();
                   addRateSettings();
               });
    addRowsFor(ofSequences, [this] {
        addConstraintSettings();
        addStartSettings();
    });
    QSpinBox* seed = countBox("inferenceSeed", 0, 1);
    connect(seed, &QSpinBox::valueChanged, this,
            [this](int value) { m_runs.edit([&](InferenceChoices& choices) { choices.seed = value; }); });
    addSetting("Seed", seed, "The same seed gives the same result.");
    follow([seed](const InferenceChoices& choices) { setCount(*seed, choices.seed); });
    m_infer = addPrimaryButton({}, [&runs] { runs.run(); });
    setResults(inColumn({resultButtons(exporter), m_view}));
    connect(&runs.task(), &Task::changed, this, &InferPage::refresh);
    follow([this](const InferenceChoices&) { refresh(); });
}

void InferPage::follow(const std::function<void(const InferenceChoices&)>& show) {
    connect(&m_runs, &InferenceRuns::changed, this, [this, show] { show(m_runs.choices()); });
    show(m_runs.choices());
}

QWidget* InferPage::removable(QWidget* field, const char* name, const Change& remove) {
    QPushButton* button = removalButton(name, [this, remove] { m_runs.edit(remove); });
    QWidget* row = inRow({field, button});
    follow([button, remove](const InferenceChoices& choices) {
        InferenceChoices without = choices;
        remove(without);
        button->setVisible(without != choices);
    });
    return row;
}

QWidget* InferPage::textField(const char* name, const QString& placeholder, std::string InferenceChoices::*text) {
    QLineEdit* field = ramify::textField(name, placeholder, [this, text](const std::string& typed) {
        m_runs.edit([&](InferenceChoices& choices) { choices.*text = typed; });
    });
    follow([field, text](const InferenceChoices& choices) { setField(*field, choices.*text); });
    return field;
}

void InferPage::addRowsFor(bool (*wanted)(const InferenceChoices&), const std::function<void()>& add) {
    const int first = form().rowCount();
    add();
    follow([this, wanted, fields = rowFields(form(), first)](const InferenceChoices& choices) {
        for (QWidget* row : fields) {
            showRow(form(), row, wanted(choices));
        }
    });
}

template <typename Choice>
QWidget* InferPage::choiceField(const char* name, const QStringList& names, Choice InferenceChoices::*choice) {
    QComboBox* box = choiceBox(name);
    box->addItems(names);
    connect(box, &QComboBox::activated, this, [this, choice](int index) {
        m_runs.edit([&](InferenceChoices& choices) { choices.*choice = static_cast<Choice>(index); });
    });
    follow([box, choice](const InferenceChoices& choices) { box->setCurrentIndex(static_cast<int>(choices.*choice)); });
    return box;
}

QWidget* InferPage::treeField(const char* name, const char* removal, std::filesystem::path InferenceChoices::*file) {
    auto* button = new FileButton(name);
    connect(button, &QPushButton::clicked, this, [this, file] {
        askForFile(this, "Open a tree", [this, file](const auto& path) {
            m_runs.edit([&](InferenceChoices& choices) { choices.*file = path; });
        });
    });
    follow([button, file](const InferenceChoices& choices) { button->setFile(choices.*file); });
    return removable(button, removal, [file](InferenceChoices& choices) { (choices.*file).clear(); });
}

void InferPage::addAlignmentSettings() {
    auto* file = new FileButton("alignmentFile");
    connect(file, &QPushButton::clicked, this, [this] {
        askForFiles(this, "Open alignments or a phylogram", [this](const auto& paths) { m_runs.open(paths, {}); });
    });
    addSetting("Data", file,
               "Aligned DNA or protein in FASTA, PHYLIP or NEXUS, with one sequence for each species, in one file or "
               "one for each gene. Or a phylogram from IQ-TREE or RAxML, to be dated.");
    QLabel* size = plainLabel({}, "hint");
    size->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    form().addRow(inRow({size, quietButton("Simulated example", "openSequenceExample",
                                           "Loads 60 simulated species with a trait, and settings that suit them",
                                           [this] { m_runs.openExample(); })}));

    follow([=, this](const InferenceChoices& choices) {
        file->setFile(choices.alignment);
        size->setText(m_runs.survey() ? sizeText(*m_runs.survey(), choices.moreAlignments.size() + 1) : QString());
    });
}

void InferPage::addModelSettings() {
    QComboBox* model = choiceBox("substitution");
    connect(model, &QComboBox::activated, this, [this, model](int index) {
        const std::optional<SubstitutionModel> one = SubstitutionModel::named(model->itemText(index).toStdString());
        m_runs.edit([&](InferenceChoices& choices) {
            choices.models = one          ? std::vector{*one}
                             : index == 0 ? std::vector<SubstitutionModel>()
                                          : substitutionModels();
        });
    });
    addSetting("Model", model,
               "The model of substitution in each partition; +G lets rates vary among sites, and +I adds invariable "
               "ones. Automatic takes the models that the "
               "partitions name, or else GTR+G or LG+G. Compare all fits six, gives their Bayes factors and keeps the "
               "trees of the best.");

    QComboBox* partitions = choiceBox("partitions");
    partitions->addItems({"As in the alignment", "None", "Codon positions", "From a file…"});
    const int fromFile = partitions->count() - 1;
    connect(partitions, &QComboBox::activated, this, [this, fromFile](int index) {
        const auto choose = [this, fromFile, index](const std::filesystem::path& file) {
            m_runs.edit([&](InferenceChoices& choices) {
                choices.partitioning = static_cast<Partitioning>(index % fromFile);
                choices.partitionFile = file;
            });
        };
        if (index == fromFile) {
            // The box goes back to what holds, in case no file is chosen.
            emit m_runs.changed();
            askForFile(this, "Open NEXUS charsets or RAxML's partitions", choose);
        } else {
            choose({});
        }
    });
    addSetting("Partitions", partitions,
               "Each partition has its own parameters and rate. One model for all sites can make young nodes a fifth "
               "too old.");

    follow([=, this](const InferenceChoices& choices) {
        model->clear();
        model->addItems(modelTitles(m_runs.survey() && m_runs.survey()->protein));
        model->setCurrentIndex(choices.models.size() > 1 ? model->count() - 1
                               : choices.models.empty()  ? 0
                                                         : model->findText(QString::fromStdString(
                                                               substitutionTitle(choices.models.front()))));
        partitions->setItemText(fromFile, choices.partitionFile.empty() ? "From a file…"
                                                                        : textOf(choices.partitionFile.filename()));
        partitions->setCurrentIndex(choices.partitionFile.empty() ? static_cast<int>(choices.partitioning) : fromFile);
    });
}

void InferPage::addClockSettings() {
    addSetting("Effort", choiceField("effort", {"Quick", "Thorough"}, &InferenceChoices::effort),
               "Thorough searches longer, samples up to ten times as much and checks more strictly. Use it for a "
               "result that you will publish.");
    QComboBox* clock = choiceBox("clock");
    clock->addItems({"None: unrooted trees", "Strict: dated trees", "Relaxed: dated trees"});
    connect(clock, &QComboBox::activated, this, [this](int index) {
        m_runs.edit([&](InferenceChoices& choices) {
            choices.dated = index > 0 || choices.phylogram;
            choices.clock.relaxed = index == 2 || (index == 0 && choices.phylogram);
        });
        emit m_runs.changed();
    });
    addSetting("Clock", clock,
               "Rates of diversification need dated trees. A strict clock has one rate of substitution, and a relaxed "
               "one a lognormal rate for each branch.");

    QPushButton* outgroup = fieldButton("outgroup", [this] { askForOutgroup(this, m_runs); });
    addSetting("Outgroup",
               removable(outgroup, "removeOutgroup", [](InferenceChoices& choices) { choices.clock.outgroup.clear(); }),
               "Tips that root the trees. With a clock they are pruned before rates are estimated, and without any the "
               "clock places the root.");

    follow([=, this](const InferenceChoices& choices) {
        clock->setCurrentIndex(choices.dated ? 1 + static_cast<int>(choices.clock.relaxed) : 0);
        outgroup->setText(choices.clock.outgroup.empty()
                              ? "None…"
                              : QString::fromStdString(counted(choices.clock.outgroup.size(), "tip")));
        outgroup->setEnabled(m_runs.survey() != nullptr);
    });
}

void InferPage::addConstraintSettings() {
    QPushButton* clades = fieldButton("addClade", [this] { askForClade(this, m_runs); });
    addSetting("Clades", removable(clades, "removeClades", [](InferenceChoices& choices) { choices.clades.clear(); }),
               "Optional: groups of tips that every tree must have. The constraints in an alignment's MrBayes block "
               "hold too.");
    addSetting("Backbone", treeField("backbone", "removeBackbone", &InferenceChoices::backbone),
               "Optional: a tree of some of the tips, whose groups every tree must have. The other tips are free.");
    addSetting("Topology", treeField("topology", "removeTopology", &InferenceChoices::topology),
               "Optional: a tree of all the tips, which fixes the topology.");
    follow([=, this](const InferenceChoices& choices) {
        clades->setText(choices.clades.empty()
                            ? "Add…"
                            : QString::fromStdString(counted(choices.clades.size(), "clade") + "; add…"));
        clades->setEnabled(m_runs.survey() != nullptr);
    });
}

void InferPage::addTimeSettings() {
    QComboBox* kind = choiceBox("cladeSamplingKind");
    kind->addItems({"species in all", "share held"});
    kind->setMinimumWidth(112);
    connect(kind, &QComboBox::activated, this, [this](int index) {
        m_runs.edit([&](InferenceChoices& choices) {
            if (std::exchange(choices.samplingIsTotal, index == 0) != (index == 0)) {
                choices.sampling.clear();
            }
        });
    });
    addSetting("Sampling", inRow({textField("cladeSampling", "?", &InferenceChoices::sampling), kind}),
               "The clade's number of living species, or the share of them that the alignment holds, such as 0.7. An "
               "outgroup counts in neither. It is never assumed.");

    QPushButton* root = fieldButton("rootAge", [this] { askForRootAge(this, m_runs); });
    addSetting("Root age",
               removable(root, "removeRootAge", [](InferenceChoices& choices) { choices.clock.rootAge.reset(); }),
               "A prior on the age of the clade, shown by its 95% range. Without a root age, a calibration or a clock "
               "rate, all ages and rates are relative to the root age.");
    QPushButton* add = actionButton("Add…", "addCalibration", [this] {
        askForCalibration(this, m_runs, m_runs.choices().clock.calibrations.size());
    });
    QPushButton* table = actionButton("Table…", "calibrationTable", [this] { askForCalibrationTable(this, m_runs); });
    addSetting("Calibrations", inRow({add, table}),
               "What fossils or geology say of the ages of nodes: picked one by one, or from a table with the columns "
               "tips and prior.");
    addCalibrationRows();
    addSetting("Clock rate", textField("clockRate", "Inferred", &InferenceChoices::clockRate),
               "Substitutions per site per unit of time, if that is known: a number, which is then fixed, or a prior "
               "such as normal:0.01,0.002.");
    QComboBox* treePrior = choiceBox("treePrior");
    treePrior->addItems({"Birth-death", "Yule"});
    connect(treePrior, &QComboBox::activated, this,
            [this](int index) { m_runs.edit([&](InferenceChoices& choices) { choices.clock.yule = index == 1; }); });
    addSetting("Tree prior", treePrior,
               "Yule has no extinction, and pulls the ages towards those of a tree without any.");
    addSetting("Time unit", textField("ageUnit", "Not named", &InferenceChoices::timeUnit),
               "The unit of the ages and the clock rate above, such as Myr. It labels results, and changes no number.");

    follow([=, this](const InferenceChoices& choices) {
        const ClockSettings& clock = choices.clock;
        kind->setCurrentIndex(choices.samplingIsTotal ? 0 : 1);
        treePrior->setCurrentIndex(clock.yule ? 1 : 0);
        root->setText(clock.rootAge ? ageRangeText(*clock.rootAge) : "Not known…");
        table->setEnabled(m_runs.survey() != nullptr);
        add->setEnabled(m_runs.survey() != nullptr);
    });
}

void InferPage::addCalibrationRows() {
    auto* holder = new QWidget;
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins({});
    column->setSpacing(2);
    form().addRow(holder);
    follow([=, this](const InferenceChoices& choices) {
        for (QWidget* row : holder->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            // Its own button may be what called.
            row->hide();
            row->deleteLater();
        }
        for (std::size_t index = 0; index < choices.clock.calibrations.size(); ++index) {
            const Calibration& calibration = choices.clock.calibrations[index];
            QPushButton* edit = fieldButton("calibration", [this, index] { askForCalibration(this, m_runs, index); });
            const QString text =
                ageRangeText(calibration.age) + ": " +
                QString::fromStdString(calibration.label.empty() ? listed(calibration.tips) : calibration.label);
            edit->setText(fontMetrics().elidedText(text, Qt::ElideRight, 225).replace('&', "&&"));
            edit->setToolTip(plainTip(
                QString::fromStdString("The age of " + calibration.name() + " is " + calibration.age.description())));
            edit->setEnabled(m_runs.survey() != nullptr);
            column->addWidget(inRow({edit, removalButton("removeCalibration", [this, index] {
                                         m_runs.edit([&](InferenceChoices& now) {
                                             now.clock.calibrations.erase(now.clock.calibrations.begin() + index);
                                         });
                                     })}));
        }
    });
}

void InferPage::addRateSettings() {
    auto* table = new FileButton("sequenceTraits");
    connect(table, &QPushButton::clicked, this,
            [this] { askForFile(this, "Open a trait table", [this](const auto& path) { m_runs.open({}, path); }); });
    addSetting("Trait table",
               removable(table, "removeTraits", [](InferenceChoices& choices) { choices.traitFile.clear(); }),
               "Optional: CSV, TSV, an Excel workbook or a NEXUS matrix, with a row for each species. With it, rates "
               "are estimated for each state and the models are compared.");
    QComboBox* column = choiceBox("sequenceTrait");
    column->setPlaceholderText("Choose a column");
    connect(column, &QComboBox::textActivated, this, [this](const QString& name) {
        m_runs.edit([&](InferenceChoices& choices) { choices.traitColumn = name.toStdString(); });
    });
    addSetting("Trait", column, "The table's column with the states.");
    QSpinBox* trees = countBox("rateTrees", 1, 1);
    connect(trees, &QSpinBox::valueChanged, this,
            [this](int count) { m_runs.edit([&](InferenceChoices& choices) { choices.trees = count; }); });
    addSetting("Rate trees", trees, "How many trees of the sample the rates are pooled over.");

    follow([=, this](const InferenceChoices& choices) {
        table->setFile(choices.traitFile);
        const auto columns = m_runs.survey() ? m_runs.survey()->traitColumns : std::vector<std::string>();
        setChoices(*column, choicesOf(columns),
                   QString::fromStdString(columns.size() == 1 ? columns.front() : choices.traitColumn));
        column->setEnabled(columns.size() > 1);
        setCount(*trees, choices.trees);
    });
}

void InferPage::addStartSettings() {
    auto* start = new FileButton("startFit");
    connect(start, &QPushButton::clicked, this, [this] {
        askForFiles(this, "Open a saved fit, or several to merge", [this](const auto& paths) {
            m_runs.edit([&](InferenceChoices& choices) {
                choices.start = paths.front();
                choices.moreStarts.assign(paths.begin() + 1, paths.end());
            });
        });
    });
    addSetting("Start from",
               removable(start, "removeStart",
                         [](InferenceChoices& choices) {
                             choices.start.clear();
                             choices.moreStarts.clear();
                         }),
               "Optional: a saved fit, which makes the run several times as fast. The alignment may have other sites "
               "and further sequences, and the model may differ. Several fits that share some taxa are merged.");
    QPushButton* support = fieldButton("supportTrees", [this] {
        askForFiles(this, "Open bootstrap or MCMC trees", [this](const auto& paths) {
            m_runs.edit([&](InferenceChoices& choices) { choices.support = paths; });
        });
    });
    addSetting("Support trees",
               removable(support, "removeSupport", [](InferenceChoices& choices) { choices.support.clear(); }),
               "Optional: bootstrap or MCMC trees of the same taxa, whose clades the fit will hold beside those that "
               "Ramify finds itself.");
    addSetting("Variational fit", choiceField("fitUse", {"Where it pays", "Always", "Never"}, &InferenceChoices::fit),
               "The fit gives the marginal likelihood, and helps the chains between peaks. On large trees it does "
               "neither, and a short pilot finds that out.");

    follow([=](const InferenceChoices& choices) {
        start->setFile(choices.start);
        support->setText(choices.support.empty() ? "Choose…"
                                                 : QString::fromStdString(counted(choices.support.size(), "file")));
    });
}

QWidget* InferPage::resultButtons(Exporter& exporter) {
    Task& task = m_runs.task();
    QPushButton* more =
        quietButton("Sample more", "sampleMore", "Lets the same chains go on", [this] { m_runs.sampleMore(); });
    QWidget* row = inRow({more,
                          quietButton("Save the trace…", "saveTrace", "A log for Tracer",
                                      [&] { exporter.saveCompanion(task, traceFileName); }),
                          quietButton("Save the trees…", "saveTrees", "The whole sample, as NEXUS",
                                      [&] { exporter.saveCompanion(task, sampleFileName); }),
                          quietButton("Save the fit…", "saveFit", "For a later run to start from",
                                      [&] { exporter.saveCompanion(task, fitFileName); })});
    row->layout()->setContentsMargins(24, 3, 24, 3);
    static_cast<QBoxLayout*>(row->layout())->insertStretch(0, 1);
    row->hide();
    connect(&task, &Task::changed, this, [this, &task, row, more] {
        more->setEnabled(m_runs.canSampleMore());
        row->setVisible(task.shown().files->contains(sampleFileName));
        row->setEnabled(!task.outOfDate());
    });
    return row;
}

void InferPage::refresh() {
    const std::string need = m_runs.need();
    m_view->setNeed(need);
    setCost(need.empty() && !m_runs.task().running() ? m_runs.cost() : Cost(), m_runs.cores());
    m_infer->setText(m_runs.choices().phylogram ? "Date the tree and estimate rates"
                     : m_runs.choices().dated   ? "Infer trees and rates"
                                                : "Infer trees");
    m_infer->setEnabled(need.empty() && !m_runs.task().running());
}

} // namespace ramify
