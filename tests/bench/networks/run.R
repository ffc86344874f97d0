# Reading, encoding and estimating a batch of 350-tip trees against castor's fit_musse, in CPU time on one core, and
# the memory that training takes. Usage, from the project's root: Rscript tests/bench/networks/run.R
suppressMessages(library(castor))
set.seed(1)

ramify <- function(...) stopifnot(system2("build/bin/ramify", c(..., "--threads", 1), stdout = FALSE, stderr = FALSE) == 0)
set <- tempfile()
trees <- 10000
ramify("simulate", "--model", "bisse", "--tips", 350, "--count", trees, "--to", set)

# The whole command is timed, with its start and the intervals.
spent <- system.time(ramify("assess", set, "--model", "bisse", "--method", "network"))
ours <- (spent[["user.child"]] + spent[["sys.child"]]) / trees

sampling <- read.delim(paste0(set, ".tsv"), nrows = 100)$sampling
lines <- readLines(paste0(set, ".nwk.gz"), 100)
seconds <- c()
for (index in seq_along(lines)) {
  tree <- read_tree(gsub("(:[^,()[]*)?\\[&&NHX:state=(.)\\]", "_\\2\\1", lines[index]))
  states <- as.integer(sub(".*_", "", tree$tip.label))
  if (min(tabulate(states, 2)) < 20) next
  spent <- system.time(fit_musse(tree, 2, tip_pstates = states, sampling_fractions = sampling[index], verbose = FALSE))
  seconds <- c(seconds, spent[["user.self"]] + spent[["sys.self"]])
  if (length(seconds) == 8) break
}
cat(sprintf("castor %.2f s a tree, Ramify %.3f ms: %.0f times as fast (target 1000)\n",
            mean(seconds), 1000 * ours, mean(seconds) / ours))

clads <- as.numeric(system2("build/testbin/clads_bench", c(350, 3500), stdout = TRUE))
cat(sprintf("A clads answer takes %.2f ms: %.0f times as fast (target 50). Ten times the tips take %.1f times as long\n",
            1000 * clads[1], mean(seconds) / clads[1], clads[2] / clads[1]))

# Simulated trees are used once and dropped. Those of a set are kept, so their cost is found from two sets.
peak_megabytes <- function(...) {
  report <- tempfile()
  system2("/usr/bin/time", c("-f", "%M", "-o", report, "build/bin/ramify", "train", ..., "--count", 2000,
                             "--held-out", 50, "--to", tempfile()), stdout = FALSE, stderr = FALSE)
  as.numeric(readLines(report)) / 1000
}
small <- tempfile()
ramify("simulate", "--model", "bisse", "--tips", 350, "--count", 1000, "--to", small)
peaks <- c(peak_megabytes("--from", small), peak_megabytes("--from", set))
cat(sprintf("Training from a set: %.0f MB at 1,000 trees, %.0f MB at 10,000, so %.0f MB at a million (target 4000)\n",
            peaks[1], peaks[2], peaks[2] + diff(peaks) / (trees - 1000) * (1e6 - trees)))
