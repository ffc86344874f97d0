# The models of a tree alone against castor, in CPU time on one core.
# Usage, from the project's root: Rscript tests/bench/likelihood/tree_alone.R FOLDER
# The folder has whales.nwk, primates.nwk and temperature.tsv.
suppressMessages(library(castor))
set.seed(1)
file <- function(name) file.path(commandArgs(trailingOnly = TRUE)[1], name)

ramify <- function(...) {
  rows <- read.table(text = system2("build/testbin/tree_alone_bench", shQuote(c(...)), stdout = TRUE))
  setNames(rows[[2]], rows[[1]])
}
seconds <- function(work) {
  spent <- system.time(for (run in 1:3) work())
  (spent[["user.self"]] + spent[["sys.self"]]) / 3
}

# The curve keeps its last value as far back as the primates go.
temperature <- read.delim(file("temperature.tsv"))
temperature <- rbind(temperature, c(100, tail(temperature$temperature, 1)))
curve <- tempfile()
write.csv(temperature, curve, row.names = FALSE)
samplings <- c(whales = 87 / 89, primates = 260 / 381)

# castor has one start, and a grid of 100 ages or of the curve's own.
for (name in names(samplings)) for (model in c("time", "curve")) for (fixed in list(c("mu0", "beta"), "beta")) {
  tree <- read_tree(file = file(paste0(name, ".nwk")))
  crown <- get_tree_span(tree)$max_distance
  covariate <- if (model == "time") identity else approxfun(temperature$age, temperature$temperature)
  grid <- if (model == "time") seq(0, crown, length.out = 100) else c(temperature$age[temperature$age < crown], crown)
  values <- c(lambda0 = NA, alpha = NA, mu0 = NA, beta = NA)
  values[fixed] <- 0
  fit <- NULL
  castor <- seconds(function() fit <<- fit_hbd_model_parametric(
    tree, param_values = values, param_guess = c(0.1, 0.01, 0.02, 0), param_min = c(0, -2, 0, -2), param_max = c(10, 2, 10, 2),
    param_scale = 0.1, lambda = function(age, p) p[[1]] * exp(p[[2]] * covariate(age)),
    mu = function(age, p) p[[3]] * exp(p[[4]] * covariate(age)), rho0 = samplings[[name]], age_grid = grid, condition = "crown"))
  ours <- ramify(file(paste0(name, ".nwk")), samplings[[name]], if (model == "time") "-" else curve, fixed)
  cat(sprintf("%-8s %-5s %d parameters: castor %.3f s, Ramify %.2f ms, %4.0f times as fast (target 20); ln L %.3f and %.3f\n",
              name, model, 4 - length(fixed), castor, 1000 * ours[["seconds"]], castor / ours[["seconds"]],
              fit$loglikelihood, ours[["loglik"]]))
}

castor <- median(sapply(1:5, function(index) {
  repeat {
    grown <- simulate_dsse(2, parameters = list(birth_rates = c(1, 0.6), death_rates = c(0.3, 0.2),
                                                transition_matrix_A = matrix(c(-0.05, 0.05, 0.05, -0.05), 2)), max_extant_tips = 300)
    if (grown$success && min(tabulate(grown$tip_states, 2)) >= 20) break
  }
  seconds(function() fit_musse(grown$tree, 2, tip_pstates = grown$tip_states, root_prior = "likelihoods",
                               root_conditioning = "madfitz", verbose = FALSE))
}))
ours <- ramify(file("whales.nwk"), samplings[["whales"]])[["seconds"]]
cat(sprintf("The default answer for the whales takes %.2f s, or %.2f of castor's six-rate fits to 300 tips (target 5)\n",
            ours, ours / castor))
