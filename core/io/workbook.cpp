#include "io/workbook.h"

#include "base/wording.h"
#include "io/input_limits.h"
#include "io/words.h"
#include "io/xml.h"
#include "io/zip_archive.h"

#include <pugixml.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <utility>

namespace ramify {
namespace {

/// Fills the tables of one workbook, sheet after sheet. Shared strings, repeats and cells far to the right let a few
/// bytes stand for many, so what all the sheets hold counts against the limit on an archive's expansion.
class SheetBuilder {
public:
    SheetBuilder(const std::string& file, std::size_t packedBytes)
        : m_file(file), m_packed(packedBytes), m_table(file) {}

    /// Rows are numbered from 1, as the sheet shows them.
    void beginRow(std::size_t number) {
        m_row = number;
        m_rowWidth = 0;
        std::erase_if(m_mergedByColumn, [&](const auto& entry) { return entry.second.lastRow < number; });
        for (const auto& [column, merged] : m_mergedByColumn) {
            setCell(column, merged.text);
        }
    }

    /// A cell that is merged downwards counts in each row up to `lastRow`.
    void setCell(std::size_t column, const std::string& text, std::size_t lastRow = 0) {
        if (text.empty()) {
            return;
        }
        const std::size_t width = std::max(m_rowWidth, column + 1);
        m_heldBytes += text.size() + (width - m_rowWidth) * sizeof(std::string);
        m_rowWidth = width;
        checkExpansion(m_file, m_packed, m_heldBytes);
        m_table.setCell(column, text);
        if (lastRow > m_row) {
            m_mergedByColumn[column] = {lastRow, text};
        }
    }

    void endRow() { m_table.endRow(m_row, m_rowWidth); }

    Table finishSheet(const std::string& name) {
        Table table = std::exchange(m_table, TableBuilder(m_file)).finish();
        m_mergedByColumn.clear();
        table.sheet = name;
        std::size_t width = 0;
        for (const TableRow& row : table.rows) {
            width = std::max(width, row.width);
        }
        for (TableRow& row : table.rows) {
            row.width = width;
        }
        return table;
    }

    [[noreturn]] void refuseUnsavedFormula(const std::string& sheet, std::size_t row) const {
        throw InputError({m_file, row},
                         "a formula in the sheet \"{}\" has no saved value. Open the workbook in a spreadsheet program "
                         "and save it again.",
                         excerpt(sheet));
    }

private:
    struct MergedCell {
        std::size_t lastRow = 0;
        std::string text;
    };

    std::string m_file;
    std::size_t m_packed;
    std::size_t m_heldBytes = 0;
    TableBuilder m_table;
    std::map<std::size_t, MergedCell> m_mergedByColumn;
    std::size_t m_row = 0;
    std::size_t m_rowWidth = 0;
};

/// A workbook writes a control character as _x000D_, and an underscore that would look like one as _x005F_.
std::string withoutEscapes(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        unsigned char code = 0;
        const bool escape = text.size() >= 7 && text.starts_with("_x00") && text[6] == '_' &&
                            std::from_chars(&text[4], &text[6], code, 16).ptr == &text[6] && code < 0x80U;
        plain += escape ? static_cast<char>(code) : text.front();
        text.remove_prefix(escape ? 7 : 1);
    }
    return plain;
}

/// The text is plain, or comes in runs of different fonts.
std::string richText(pugi::xml_node item) {
    std::string text = childCalled(item, "t").child_value();
    for (const pugi::xml_node run : childrenCalled(item, "r")) {
        text += childCalled(run, "t").child_value();
    }
    return withoutEscapes(text);
}

/// Rows count from 1, as the sheet shows them, and columns from 0.
struct CellPlace {
    std::size_t row = 0;
    std::size_t column = 0;

    bool operator<(const CellPlace& other) const { return std::pair(row, column) < std::pair(other.row, other.column); }
};

class WorkbookReader {
public:
    WorkbookReader(const std::string& name, std::string_view bytes, const Job& job)
        : m_name(name), m_builder(name, bytes.size()), m_archive(name, bytes), m_job(job) {}

    std::vector<Table> run() {
        const auto workbook = targetOfType(relationsOf(""), "/officeDocument");
        const XmlPart book = workbook.ends_with(".xml") ? load(workbook) : XmlPart();
        if (localName(book.root().name()) != "workbook") {
            throw InputError({m_name}, "is a zip archive, but not an xlsx workbook or an ods one. Unpack it, or save "
                                       "the table as xlsx or CSV.");
        }
        const Relations relations = relationsOf(workbook);
        if (const auto strings = targetOfType(relations, "/sharedStrings"); !strings.empty()) {
            const XmlPart part = load(strings);
            for (const pugi::xml_node item : childrenCalled(part.root(), "si")) {
                m_strings.push_back(richText(item));
            }
        }
        std::vector<Table> tables;
        for (const pugi::xml_node sheet : childrenCalled(childCalled(book.root(), "sheets"), "sheet")) {
            const auto id = sheet.find_attribute([](auto attribute) { return localName(attribute.name()) == "id"; });
            const auto relation = relations.find(id.value());
            if (relation == relations.end()) {
                refuse("a sheet is missing");
            }
            if (relation->second.type.ends_with("/worksheet") &&
                std::string_view(sheet.attribute("state").as_string("visible")) == "visible") {
                m_sheet = sheet.attribute("name").value();
                tables.push_back(readSheet(load(relation->second.target).root()));
            }
        }
        return tables;
    }

private:
    /// The document is parsed in place, so it points into the text.
    struct XmlPart {
        std::unique_ptr<std::string> text;
        pugi::xml_document document;

        pugi::xml_node root() const { return document.document_element(); }
    };
    struct Relation {
        std::string type;
        std::string target;
    };
    using Relations = std::map<std::string, Relation>;

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError({m_name}, "this workbook is damaged: {}. Open it and save it again.", cause);
    }

    XmlPart parse(std::string text, const std::string& member) const {
        XmlPart part{std::make_unique<std::string>(std::move(text)), {}};
        if (!part.document.load_buffer_inplace(part.text->data(), part.text->size(),
                                               pugi::parse_default | pugi::parse_ws_pcdata_single)) {
            refuse(excerpt(member) + " is not XML");
        }
        return part;
    }

    XmlPart load(const std::string& member) {
        auto text = m_archive.read(member, m_job);
        if (!text) {
            refuse(excerpt(member) + " is missing");
        }
        return parse(std::move(*text), member);
    }

    /// The parts that one part points to, by their ids. The empty name stands for the archive itself.
    Relations relationsOf(const std::filesystem::path& member) {
        const std::string list = (member.parent_path() / "_rels" / member.filename()).generic_string() + ".rels";
        const XmlPart part = parse(m_archive.read(list, m_job).value_or("<none/>"), list);
        Relations relations;
        for (const pugi::xml_node relation : childrenCalled(part.root(), "Relationship")) {
            const auto target = member.parent_path() / relation.attribute("Target").value();
            relations[relation.attribute("Id").value()] = {relation.attribute("Type").value(),
                                                           target.lexically_normal().relative_path().generic_string()};
        }
        return relations;
    }

    static std::string targetOfType(const Relations& relations, std::string_view type) {
        const auto found =
            std::ranges::find_if(relations, [&](const auto& relation) { return relation.second.type.ends_with(type); });
        return found == relations.end() ? "" : found->second.target;
    }

    CellPlace placeOf(std::string_view reference) const {
        const auto letters = reference.substr(0, reference.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
        const auto row = toCount(reference.substr(letters.size()));
        if (letters.empty() || letters.size() > 3 || !row) {
            refuse(fmt::format("\"{}\" is not a cell", excerpt(reference)));
        }
        std::size_t column = 0;
        for (const char letter : letters) {
            column = 26 * column + (letter - 'A' + 1);
        }
        return {*row, column - 1};
    }

    std::string textOf(pugi::xml_node cell, std::size_t row) const {
        const std::string_view type = cell.attribute("t").value();
        const std::string_view value = childCalled(cell, "v").child_value();
        if (type == "inlineStr") {
            return richText(childCalled(cell, "is"));
        }
        if (value.empty() && type != "str" && !childCalled(cell, "f").empty()) {
            m_builder.refuseUnsavedFormula(m_sheet, row);
        }
        if (value.empty()) {
            return {};
        }
        if (type == "s") {
            const std::size_t index = toCount(trimmed(value)).value_or(m_strings.size());
            if (index >= m_strings.size()) {
                refuse("a cell's text is missing");
            }
            return m_strings[index];
        }
        if (type == "b") {
            return value == "0" || value == "false" ? "FALSE" : "TRUE";
        }
        // Numbers are saved with 17 digits, so that 0.1 may be 0.10000000000000001.
        const auto number = type.empty() || type == "n" ? toNumber(value) : std::nullopt;
        return number ? fmt::to_string(*number) : withoutEscapes(value);
    }

    Table readSheet(pugi::xml_node sheet) {
        std::map<CellPlace, std::size_t> lastRowOfMerge;
        for (const pugi::xml_node merge : childrenCalled(childCalled(sheet, "mergeCells"), "mergeCell")) {
            if (const auto corners = splitAt(merge.attribute("ref").value(), ":"); corners.size() == 2) {
                lastRowOfMerge[placeOf(corners[0])] = placeOf(corners[1]).row;
            }
        }
        std::size_t number = 0;
        for (const pugi::xml_node row : childrenCalled(childCalled(sheet, "sheetData"), "row")) {
            m_job.throwIfCancelled();
            number = toCount(row.attribute("r").value()).value_or(number + 1);
            m_builder.beginRow(number);
            std::size_t column = 0;
            for (const pugi::xml_node cell : childrenCalled(row, "c")) {
                column = cell.attribute("r").empty() ? column : placeOf(cell.attribute("r").value()).column;
                const auto merge = lastRowOfMerge.find({number, column});
                m_builder.setCell(column++, textOf(cell, number), merge == lastRowOfMerge.end() ? 0 : merge->second);
            }
            m_builder.endRow();
        }
        return m_builder.finishSheet(m_sheet);
    }

    const std::string& m_name;
    SheetBuilder m_builder;
    ZipArchive m_archive;
    const Job& m_job;
    std::vector<std::string> m_strings;
    std::string m_sheet;
};

/// Visits the descendants of `root` in order, and goes into those for which `visit` returns true.
template <typename Visit>
void walkOpenDocument(pugi::xml_node root, const Visit& visit) {
    for (pugi::xml_node node = root.first_child(); !node.empty();) {
        if (visit(node, std::string_view(node.name())) && !node.first_child().empty()) {
            node = node.first_child();
            continue;
        }
        while (node != root && node.next_sibling().empty()) {
            node = node.parent();
        }
        node = node == root ? pugi::xml_node() : node.next_sibling();
    }
}

/// The count is capped just past the limits of a table, so that sums of counts cannot overflow.
std::size_t repeatCount(pugi::xml_node node, const char* attribute) {
    return std::clamp<std::size_t>(node.attribute(attribute).as_ullong(1), 1, maxTableRows + 1);
}

/// A comment on the cell is not among its paragraphs.
std::string paragraphsOf(pugi::xml_node cell) {
    std::string text;
    for (const pugi::xml_node paragraph : cell.children("text:p")) {
        walkOpenDocument(paragraph, [&](pugi::xml_node node, std::string_view name) {
            text += name == "text:s" || name == "text:tab" || name == "text:line-break" ? " " : node.value();
            return true;
        });
        text += '\n';
    }
    return std::string(trimmed(text));
}

/// A number is taken as stored, since its display may be rounded. An error may be stored as the number 0.
std::string openDocumentCell(pugi::xml_node cell) {
    std::string shown = paragraphsOf(cell);
    if (shown.starts_with('#') || shown.starts_with("Err:")) {
        return shown;
    }
    if (const pugi::xml_attribute truth = cell.attribute("office:boolean-value")) {
        return truth.as_bool() ? "TRUE" : "FALSE";
    }
    if (const auto number = toNumber(cell.attribute("office:value").value())) {
        return fmt::to_string(*number);
    }
    return shown.empty() ? cell.attribute("office:string-value").value() : shown;
}

Table openDocumentSheet(pugi::xml_node sheet, SheetBuilder& builder, const Job& job) {
    struct FilledCells {
        std::size_t column;
        std::size_t columns;
        std::size_t rowsSpanned;
        std::string text;
    };
    const std::string sheetName = sheet.attribute("table:name").value();
    std::size_t number = 1;
    walkOpenDocument(sheet, [&](pugi::xml_node row, std::string_view name) {
        if (name != "table:table-row") {
            return name == "table:table-row-group" || name == "table:table-header-rows" || name == "table:table-rows";
        }
        std::vector<FilledCells> filled;
        std::size_t column = 0;
        for (const pugi::xml_node cell : row.children()) {
            const std::string_view kind = cell.name();
            const std::size_t columns = repeatCount(cell, "table:number-columns-repeated");
            if (kind != "table:table-cell") {
                // What a merged cell covers is hidden from the user, so it is not read.
                column += kind == "table:covered-table-cell" ? columns : 0;
                continue;
            }
            if (std::string text = openDocumentCell(cell); !text.empty()) {
                filled.push_back({column, columns, repeatCount(cell, "table:number-rows-spanned"), std::move(text)});
            } else if (!cell.attribute("table:formula").empty() && cell.child("text:p").empty() &&
                       cell.attribute("office:value-type").empty()) {
                builder.refuseUnsavedFormula(sheetName, number);
            }
            column += columns;
        }
        // LibreOffice pads a sheet with a million empty rows, which must cost nothing.
        const std::size_t end = number + repeatCount(row, "table:number-rows-repeated");
        for (; number < end && !filled.empty(); ++number) {
            job.throwIfCancelled();
            builder.beginRow(number);
            for (const FilledCells& cells : filled) {
                for (std::size_t offset = 0; offset < cells.columns; ++offset) {
                    builder.setCell(cells.column + offset, cells.text, number + cells.rowsSpanned - 1);
                }
            }
            builder.endRow();
        }
        number = end;
        return false;
    });
    return builder.finishSheet(sheetName);
}

/// The result is empty for a zip archive of any other kind than an OpenDocument spreadsheet.
std::optional<std::vector<Table>> readOpenDocument(const std::string& name, std::string_view bytes, const Job& job) {
    ZipArchive archive(name, bytes);
    if (!archive.read("mimetype", job).value_or("").starts_with("application/vnd.oasis.opendocument.spreadsheet")) {
        return std::nullopt;
    }
    std::string content = archive.read("content.xml", job).value_or("");
    pugi::xml_document document;
    if (!document.load_buffer_inplace(content.data(), content.size(), pugi::parse_default | pugi::parse_ws_pcdata)) {
        throw InputError({name}, "this workbook is damaged or has a password. Open it and save it again without one.");
    }
    const pugi::xml_node root = document.document_element();
    std::set<std::string_view> hiddenStyles;
    for (const pugi::xml_node style : root.child("office:automatic-styles").children("style:style")) {
        if (!style.child("style:table-properties").attribute("table:display").as_bool(true)) {
            hiddenStyles.insert(style.attribute("style:name").value());
        }
    }
    SheetBuilder builder(name, bytes.size());
    std::vector<Table> tables;
    for (const pugi::xml_node sheet : root.child("office:body").child("office:spreadsheet").children("table:table")) {
        if (!hiddenStyles.contains(sheet.attribute("table:style-name").value())) {
            tables.push_back(openDocumentSheet(sheet, builder, job));
        }
    }
    return tables;
}

} // namespace

std::vector<Table> readWorkbook(const std::string& name, std::string_view bytes, const Job& job) {
    auto sheets = readOpenDocument(name, bytes, job);
    return sheets ? std::move(*sheets) : WorkbookReader(name, bytes, job).run();
}

} // namespace ramify
