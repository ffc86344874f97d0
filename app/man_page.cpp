#include "man_page.h"

#include "base/installation.h"
#include "command.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

namespace ramify {
namespace {

/// Text that roff prints as it is, even at the start of a line.
std::string roffText(std::string text) {
    boost::replace_all(text, "\\", "\\e");
    boost::replace_all(text, "-", "\\-");
    boost::replace_all(text, "'", "\\(aq");
    return "\\&" + text;
}

std::string roffOptions(const po::options_description& options) {
    std::string text;
    for (const auto& option : options.options()) {
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roffText("--" + option->long_name()),
                            roffText(option->format_parameter()), roffText(option->description()));
    }
    return text;
}

} // namespace

std::string manPage() {
    std::string text = fmt::format(R"(.TH RAMIFY 1 "" "Ramify {}"
.SH NAME
ramify \- speciation and extinction rates from dated trees and traits
.SH SYNOPSIS
\fBramify\fR [\fIFILE\fR...]
.br
\fBramify\fR \fICOMMAND\fR [\fIOPERAND\fR] [\fIOPTION\fR...]
.br
\fBramify\fR \fB\-\-example\fR | \fB\-\-help\fR | \fB\-\-man\fR | \fB\-\-version\fR
.SH DESCRIPTION
Without a command, Ramify opens its window on the files, or on the bundled example.
Commands need no display.
They print their result on standard output, and progress, notes and errors on standard error.
Ctrl\-C stops a command and leaves no partial file; a second Ctrl\-C kills it.
.SH OPTIONS OF EVERY COMMAND
)",
                                   version());
    po::options_description common;
    addCommonOptions(common);
    text += roffOptions(common) + ".SH COMMANDS\n";
    for (const Command& command : commands()) {
        po::options_description options;
        command.addOptions(options);
        text += fmt::format(".SS ramify {} {}\n{}.\n.PP\nExample:\n\\fB{}\\fR\n{}", command.name, command.operand,
                            roffText(command.summary), roffText(command.example), roffOptions(options));
    }
    return text + R"(.SH ENVIRONMENT
.TP
.B RAMIFY_NETWORK_MODULE
The module that runs networks, in place of the bundled one for the CPU.
.SH EXIT STATUS
0 when done, 1 for bad input, 2 for bad usage, and 130 after Ctrl\-C.
.SH SEE ALSO
The manual, in \fIshare/doc/ramify\fR under the prefix of the installation.
)";
}

} // namespace ramify
