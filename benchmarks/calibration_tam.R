# Times TAM for calibration.py. Arguments: model, nodes, repeats, answers file, report file.
suppressMessages(library(TAM))
arguments <- commandArgs(trailingOnly = TRUE)
model <- arguments[1]
answers <- matrix(readBin(arguments[4], "integer", file.size(arguments[4]) / 4), ncol = 3)
table <- matrix(NA_integer_, max(answers[, 1]) + 1, max(answers[, 2]) + 1)
table[answers[, 1:2] + 1] <- answers[, 3]
colnames(table) <- paste0("i", seq_len(ncol(table)))
control <- list(nodes = seq(-5, 5, length.out = as.integer(arguments[2])), progress = FALSE)

fit <- function() {
  switch(model,
    rasch = tam.mml(table, control = control, verbose = FALSE),
    "2pl" = tam.mml.2pl(table, control = control, verbose = FALSE),
    "3pl" = tam.mml.3pl(table, est.guess = seq_len(ncol(table)), guess = rep(0.2, ncol(table)),
                        control = control, verbose = FALSE)
  )
}
numbers <- function(values) paste0("[", paste(sprintf("%.12g", values), collapse = ","), "]")

seconds <- c()
while (length(seconds) <= as.integer(arguments[3]) && sum(seconds) < 10) {
  seconds <- c(seconds, system.time(result <- fit())[["elapsed"]])
  slope <- result$B[, 2, 1]
  intercept <- -result$item$AXsi_.Cat1 + slope * result$beta[1]
  guess <- if (model == "3pl") result$guess else 0 * slope
  peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  writeLines(sprintf(
    '{"seconds": %f, "megabytes": %f, "a": %s, "d": %s, "c": %s}',
    min(seconds), as.numeric(gsub("\\D", "", peak)) / 1024,
    numbers(slope * sqrt(result$variance[1])), numbers(intercept), numbers(guess)
  ), arguments[5])
}
