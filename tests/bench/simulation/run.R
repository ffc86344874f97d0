# Simulating and writing a set against castor's simulate_dsse under the same priors, in CPU time on one core.
# Usage, from the project's root: Rscript tests/bench/simulation/run.R
suppressMessages(library(castor))
set.seed(1)

simulate_one <- function() {
  tips <- sample(200:500, 1)
  f <- runif(1, 0.01, 1)
  repeat {
    lambda <- runif(1, 0.01, 1) * c(1, runif(1, 0.1, 1))
    q <- lambda[1] * runif(1, 0.01, 0.1)
    parameters <- list(birth_rates = lambda, death_rates = lambda * runif(1),
                       transition_matrix_A = matrix(c(-q, q, q, -q), 2))
    for (attempt in 1:100) {
      result <- simulate_dsse(2, parameters = parameters, sampling_fractions = f, max_extant_tips = round(tips / f),
                              start_state = sample(2, 1), no_full_extinction = FALSE)
      if (result$success && length(result$tree$tip.label) >= tips / 2) return(result)
    }
  }
}

trees <- 1500
spent <- system.time(for (i in seq_len(trees)) simulate_one())
castor <- (spent[["user.self"]] + spent[["sys.self"]]) / trees
set <- c("simulate", "--model", "bisse-simple", "--count", 10000, "--threads", 1, "--to", tempfile())
spent <- system.time(system2("build/bin/ramify", set, stdout = FALSE))
ramify <- (spent[["user.child"]] + spent[["sys.child"]]) / 10000
cat(sprintf("castor %.2f ms a tree, Ramify %.3f ms: %.1f times as fast (target 25)\n",
            1000 * castor, 1000 * ramify, castor / ramify))
