# Six-rate BiSSE fits against castor's fit_musse on the same trees, in CPU time on one core.
# Usage, from the project's root: Rscript tests/bench/likelihood/run.R [FOLDER WITH THE PRIMATES [FOLDER WITH LIOLAEMUS]]
suppressMessages(library(castor))
set.seed(1)

ramify <- function(...) {
  rows <- read.table(text = system2("build/testbin/fitting_bench", shQuote(c(...)), stdout = TRUE))
  setNames(rows[[2]], rows[[1]])
}

# Both programs maximise the same function: the root weighted by its likelihood, and both crown lineages surviving.
# castor keeps its default of one start.
race <- function(name, tree, states, sampling) {
  spent <- system.time(fit <- fit_musse(tree, 2, tip_pstates = states, sampling_fractions = sampling,
                                        root_prior = "likelihoods", root_conditioning = "madfitz", verbose = FALSE))
  castor <- spent[["user.self"]] + spent[["sys.self"]]
  files <- tempfile(fileext = c(".tre", ".csv"))
  write_tree(tree, files[1], digits = 17)
  write.csv(data.frame(tip = tree$tip.label, state = states), files[2], row.names = FALSE)
  found <- fit$parameters
  ours <- ramify(files, sampling, "bisse", found$birth_rates, found$death_rates,
                 found$transition_matrix[1, 2], found$transition_matrix[2, 1])
  cat(sprintf("%-9s %3d tips: castor %.2f s, Ramify %.1f ms, %4.0f times as fast; ln L higher by %.4f\n", name,
              length(states), castor, 1000 * ours[["seconds"]], castor / ours[["seconds"]], ours[["lead"]]))
  list(castor = castor, ramify = ours[["seconds"]], lead = ours[["lead"]], files = files)
}

races <- lapply(1:8, function(index) {
  repeat {
    sampling <- round(runif(1, 0.3, 1), 2)
    lambda <- c(1, runif(1, 0.3, 1))
    q <- runif(2, 0.01, 0.1)
    grown <- simulate_dsse(2, parameters = list(birth_rates = lambda, death_rates = lambda * runif(2, 0, 0.8),
                                                transition_matrix_A = matrix(c(-q[1], q[2], q[1], -q[2]), 2)),
                           sampling_fractions = sampling, max_extant_tips = round(sample(200:500, 1) / sampling))
    if (grown$success && min(tabulate(grown$tip_states, 2)) >= 20) break
  }
  race(paste("tree", index), grown$tree, grown$tip_states, sampling)
})
column <- function(name) sapply(races, `[[`, name)
cat(sprintf("In all, %.0f times as fast (target 200); least lead in ln L %.4f (target 0)\n",
            sum(column("castor")) / sum(column("ramify")), min(column("lead"))))

folders <- commandArgs(trailingOnly = TRUE)
for (folder in head(folders, 1)) {
  tree <- read_tree(file = file.path(folder, "primates_tree.tre"))
  table <- read.csv(file.path(folder, "primates_traits.csv"))
  primates <- race("primates", tree, table$states[match(tree$tip.label, table$Species)] + 1, 260 / 381)
  seconds <- ramify(primates$files, 260 / 381, "compare")[["seconds"]]
  cat(sprintf("The default comparison takes %.2f s, or %.2f castor fits (target 10 at most)\n",
              seconds, seconds / primates$castor))
}

for (folder in folders[-1]) {
  cost <- function(tree, table, model, target) {
    seconds <- ramify(file.path(folder, c(tree, table)), 1, model)[["seconds"]]
    cat(sprintf("A fit of %s to %s takes %.3f s, or %.3f castor fits (target %g at most)\n",
                model, tree, seconds, seconds / primates$castor, target))
  }
  cost("liolaemus.nwk", "liolaemus_range.tsv", "geosse", 0.05)
  for (model in c("quasse-linear", "quasse-sigmoid", "quasse-hump", "quasse"))
    cost("primates_vos.nwk", "primates_vos_mass.tsv", model, 10)
}
