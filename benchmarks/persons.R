# Times TAM or mirt for persons.py. Arguments: the folder with the data, and the program.
# Writes one line for each job: its name, the seconds, and its estimates.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(arguments[2], character.only = TRUE))
read <- function(name) as.matrix(read.csv(file.path(arguments[1], name), header = FALSE))
report <- function(job, run) {
  seconds <- c()
  while (length(seconds) < 3 && sum(seconds) < 5) {
    seconds <- c(seconds, system.time(capture.output(values <- run()))[["elapsed"]])
  }
  cat(job, min(seconds), values, "\n")
}
scores <- read("scores.csv")
items <- read("items.csv")
a <- items[, 1]
d <- -a * items[, 2]

if (arguments[2] == "mirt") {
  values <- mirt(scores, 1, pars = "values")
  values$value[values$name == "a1"] <- a
  values$value[values$name == "d"] <- d
  model <- mirt(scores, 1, pars = values, TOL = NaN, verbose = FALSE)
  for (method in c("ML", "WLE", "MAP", "EAP")) {
    report(tolower(method), function() fscores(model, method, full.scores.SE = TRUE)[, 1])
  }
} else {
  model <- list(resp = scores, AXsi = cbind(0, d), B = array(cbind(0, a), c(length(a), 2, 1)))
  for (method in c("ml", "wle")) {
    report(method, function() tam.mml.wle2(model, WLE = method == "wle", progress = FALSE)$theta)
  }
  for (name in list.files(arguments[1], "^dimensions")) {
    scores <- read(name)
    dimensions <- as.integer(gsub("\\D", "", name))
    loadings <- diag(dimensions)[rep_len(seq_len(dimensions), ncol(scores)), ]
    # A product grid in four dimensions is far slower than these quasi-Monte Carlo nodes.
    control <- list(snodes = if (dimensions > 3) 2000 else 0, progress = FALSE)
    report(sub(".csv", "", name), function() {
      correlations <- cov2cor(tam.mml(scores, Q = loadings, control = control)$variance)
      correlations[lower.tri(correlations)]
    })
  }
}
