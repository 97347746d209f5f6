# Fits a data set with TAM, mirt or plain R and saves the figures that comparisons.py checks.
# Usage: Rscript fit.R DATA.csv RESULT.json ANALYSIS...
suppressMessages({
  library(TAM)
  library(mirt)
})

arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
scores <- table[grepl("^[A-Z]", names(table))]
maxima <- sapply(scores, max, na.rm = TRUE)
shown <- seq_len(100) # the persons whose estimates are saved

tam_control <- function(nodes = seq(-8, 8, length.out = 61), tolerance = 1e-6) {
  list(nodes = nodes, conv = tolerance, convD = tolerance, convM = tolerance, maxiter = 5000,
       progress = FALSE)
}

# From TAM's cumulated intercepts to steps, item after item.
tam_steps <- function(fit, slopes = 1) {
  steps <- (fit$AXsi_[, -1, drop = FALSE] - fit$AXsi_[, -ncol(fit$AXsi_), drop = FALSE]) / slopes
  unlist(lapply(seq_along(maxima), function(item) steps[item, seq_len(maxima[item])]))
}

fit_mirt <- function(model, type, ..., fitter = mirt) {
  fitter(scores, model, itemtype = ifelse(maxima > 1 & type != "Rasch", "gpcm", type), ...,
         SE = TRUE, SE.type = "Oakes", TOL = 1e-7, quadpts = 81, verbose = FALSE,
         technical = list(NCYCLES = 20000, theta_lim = c(-8, 8)))
}

# Slopes, steps and c, with errors by the delta method from mirt's covariance matrix. The errors
# that coef(IRTpars = TRUE) prints for the later steps of a gpcm item do not follow from it.
mirt_items <- function(fit) {
  values <- mod2values(fit)
  values <- values[values$group == values$group[1], ]
  covariance <- vcov(fit)
  numbers <- as.integer(sapply(strsplit(colnames(covariance), ".", fixed = TRUE), "[", 2))
  figures <- list()
  add <- function(name, value, rows, gradient) {
    at <- match(rows$parnum, numbers)[rows$est]
    error <- if (length(at)) sqrt(gradient[rows$est] %*% covariance[at, at] %*% gradient[rows$est])
    figures[[name]] <<- c(figures[[name]], value)
    figures[[paste0("se_", name)]] <<- c(figures[[paste0("se_", name)]], error)
  }
  for (item in split(values, values$item)[names(scores)]) {
    a <- item[item$name == "a1", ]
    d <- item[grepl("^d[1-9]?$", item$name), ]
    add("a", a$value, a, 1)
    for (k in seq_len(nrow(d))) {
      weights <- ((seq_len(nrow(d)) == k - 1) - (seq_len(nrow(d)) == k)) / a$value
      step <- sum(weights * d$value)
      add("steps", step, rbind(a, d), c(-step / a$value, weights))
    }
    guess <- item[item$name == "c", ]
    if (nrow(guess)) add("c", guess$value, guess, 1)
  }
  figures
}
mirt_deviance <- function(fit) -2 * extract.mirt(fit, "logLik")

tam_rasch <- function() {
  fit <- tam.mml(scores, control = tam_control())
  squares <- msq.itemfit(fit)$itemfit
  wle <- tam.wle(fit, progress = FALSE, convM = 1e-7, Msteps = 100)
  list(steps = tam_steps(fit), variance = fit$variance, deviance = fit$deviance,
       reliability = fit$EAP.rel, infit = squares$Infit, outfit = squares$Outfit,
       infit_t = squares$Infit_t, wle = wle$theta[shown], se_wle = wle$error[shown],
       eap = fit$person$EAP[shown], se_eap = fit$person$SD.EAP[shown])
}

tam_2pl <- function() {
  fit <- tam.mml.2pl(scores, irtmodel = "GPCM", control = tam_control())
  list(a = fit$B[, 2, 1], intercepts = tam_steps(fit), deviance = fit$deviance,
       reliability = fit$EAP.rel, infit = msq.itemfit(fit)$itemfit$Infit)
}

mirt_rasch <- function() {
  fit <- fit_mirt(1, "Rasch")
  c(mirt_items(fit)[c("steps", "se_steps")], deviance = mirt_deviance(fit))
}

mirt_2pl <- function() {
  fit <- fit_mirt(1, "2PL")
  q3 <- residuals(fit, type = "Q3", Theta = fscores(fit, method = "EAP"), verbose = FALSE)
  q3[crossprod(!is.na(scores)) < 30] <- NA
  patterns <- as.matrix(scores[shown, ])
  c(mirt_items(fit),
    list(deviance = mirt_deviance(fit), q3 = q3[lower.tri(q3)],
         wle = fscores(fit, method = "WLE", response.pattern = patterns)[, "F1"],
         se_map = fscores(fit, method = "MAP", response.pattern = patterns)[, "SE_F1"]))
}

# The priors are those of calibration/priors.py. mirt's own 3PL estimates logit(c) and leaves the
# chain rule out of an expbeta prior's gradient, so the item is declared with c as its parameter.
mirt_3pl <- function() {
  curve <- function(par, Theta, ncat) {
    right <- par[3] + (1 - par[3]) * plogis(par[1] * Theta + par[2])
    cbind(1 - right, right)
  }
  guessing <- createItem("guessing", c(a1 = 1, d = 0, c = 0.2), rep(TRUE, 3), curve,
                         lbound = c(-Inf, -Inf, 0.001), ubound = c(Inf, Inf, 0.9))
  guessers <- paste(which(maxima == 1), collapse = ",")
  fit <- fit_mirt(mirt.model(sprintf(
    "F = 1-%d\nPRIOR = (1-%1$d, a1, norm, 1.3, 2), (%2$s, d, norm, 0, 20), (%2$s, c, beta, 5, 17)",
    length(maxima), guessers)), "guessing", customItems = list(guessing = guessing))
  c(mirt_items(fit), deviance = mirt_deviance(fit))
}

# With c fixed at 0.2. WLE is left to mirt_2pl:
# for 3PL items mirt's maximises likelihood x sqrt(information), which is not Warm's estimator.
mirt_persons <- function() {
  fit <- fit_mirt(1, "2PL", guess = 0.2)
  figures <- mirt_items(fit)[c("a", "steps")]
  for (method in c("ML", "MAP", "EAP")) {
    estimates <- fscores(fit, method = method, response.pattern = as.matrix(scores[shown, ]))
    figures[[tolower(method)]] <- ifelse(abs(estimates[, "F1"]) < 8, estimates[, "F1"], NA)
  }
  person <- personfit(fit, Theta = fscores(fit, method = "EAP"))[shown, ]
  c(figures, list(se_eap = estimates[, "SE_F1"], lz = person$Zh, person_infit = person$infit,
                  person_outfit = person$outfit, information = testinfo(fit, matrix(-3:3)),
                  expected_score = expected.test(fit, matrix(-3:3))))
}

mirt_groups <- function() {
  fit <- fit_mirt(1, "2PL", group = factor(table$group), fitter = multipleGroup,
                  invariance = c("free_means", "free_var", names(scores)))
  groups <- coef(fit, printSE = TRUE)
  populations <- sapply(groups[-1], function(group) group$GroupPars)
  c(mirt_items(fit),
    list(mean = populations[1, ], se_mean = populations[2, ], variance = populations[3, ],
         se_variance = populations[4, ], deviance = mirt_deviance(fit)))
}

# The first four items are fixed at a = 1.2 and b = -0.5, 0, 0.5 and 1.
mirt_anchors <- function() {
  values <- mirt(scores, 1, itemtype = ifelse(maxima > 1, "gpcm", "2PL"), pars = "values")
  anchor <- values$item %in% names(scores)[1:4]
  values$value[anchor & values$name == "a1"] <- 1.2
  values$value[anchor & values$name == "d"] <- -1.2 * c(-0.5, 0, 0.5, 1)
  values$est <- values$est & !anchor | values$item == "GROUP"
  fit <- fit_mirt(1, "2PL", pars = values)
  population <- coef(fit, printSE = TRUE)$GroupPars
  c(mirt_items(fit),
    list(mean = population[1, 1], se_mean = population[2, 1], variance = population[1, 2],
         se_variance = population[2, 2], deviance = mirt_deviance(fit)))
}

# A facets model as TAM fits it: each item at each level is a column, and `effects` (columns x
# parameters) says which effects shift its steps. Gives the fit and the effects' estimates.
tam_facets <- function(level, effects, ...) {
  levels <- max(level)
  wide <- do.call(cbind, lapply(seq_len(levels), function(at) replace(scores, level != at, NA)))
  names(wide) <- seq_along(wide)
  design <- array(0, c(ncol(wide), max(maxima) + 1, sum(maxima) + ncol(effects)))
  for (column in seq_along(wide)) {
    item <- (column - 1) %% length(maxima) + 1
    for (score in seq_len(maxima[item])) {
      design[column, score + 1, sum(maxima[seq_len(item - 1)]) + seq_len(score)] <- -1
      design[column, score + 1, sum(maxima) + seq_len(ncol(effects))] <- -score * effects[column, ]
    }
    design[column, -seq_len(maxima[item] + 1), ] <- NA
  }
  fit <- tam.mml(wide, A = design, xsi.inits = cbind(seq_len(dim(design)[3]), 0), ...,
                 control = tam_control())
  list(fit = fit, effects = fit$xsi$xsi[-seq_len(sum(maxima))])
}

# item + item:step + group + item:group, the last summing to 0, and school as a main effect.
tam_dif <- function() {
  contrasts <- contr.sum(length(maxima))
  covariates <- as.matrix(table[intersect(c("group", "school"), names(table))]) - 1
  level <- matrix(table$group, nrow(scores), ncol(scores))
  model <- tam_facets(level, rbind(0 * contrasts, contrasts), Y = covariates,
                      beta.fixed = cbind(1, 1, 0))
  list(dif = contrasts %*% model$effects, main_effects = model$fit$beta[-1],
       deviance = model$fit$deviance)
}

tam_positions <- function() {
  items <- length(maxima)
  band <- outer(table$rotation, ((seq_len(items) - 1) * 4) %/% items, "+") %% 4 + 1
  common <- tam_facets(band, contr.sum(4) %x% rep(1, items))
  by_item <- tam_facets(band, contr.sum(4) %x% diag(items))
  list(steps = common$fit$xsi$xsi[seq_len(items)], positions = contr.sum(4) %*% common$effects,
       item_positions = contr.sum(4) %*% t(matrix(by_item$effects, items)),
       deviance = c(tam.mml(scores, control = tam_control())$deviance, common$fit$deviance,
                    by_item$fit$deviance))
}

tam_dimensions <- function() {
  loadings <- model.matrix(~ 0 + substr(names(scores), 1, 1))
  nodes <- if (ncol(loadings) == 2) seq(-7, 7, length.out = 41) else seq(-6, 6, length.out = 19)
  fit <- tam.mml(scores, Q = loadings, control = tam_control(nodes, 1e-5))
  list(steps = tam_steps(fit), variance = diag(fit$variance), reliability = fit$EAP.rel,
       correlation = cov2cor(fit$variance)[lower.tri(fit$variance)], deviance = fit$deviance)
}

# For the items worth one point, matched on booklet and total score.
r_mantel_haenszel <- function() {
  stratum <- paste(apply(is.na(scores), 1, paste, collapse = ""), rowSums(scores, na.rm = TRUE))
  tests <- sapply(scores[maxima == 1], function(score) {
    counts <- base::table(table$group, 1 - score, stratum)
    test <- mantelhaen.test(counts[, , apply(counts, 3, sum) > 1] + 0)
    c(test$p.value, test$estimate, diff(log(test$conf.int)) / (2 * qnorm(0.975)))
  })
  list(p = tests[1, ], delta = -2.35 * log(tests[2, ]), se_delta = 2.35 * tests[3, ])
}

as_json <- function(entries, indent) {
  lines <- sprintf("%s \"%s\": %s", indent, names(entries), entries)
  sprintf("{\n%s\n%s}", paste(lines, collapse = ",\n"), indent)
}
as_array <- function(values) {
  sprintf("[%s]", paste(ifelse(is.finite(values), round(values, 5), "null"), collapse = ", "))
}
results <- sapply(arguments[-(1:2)], function(name) as_json(sapply(get(name)(), as_array), " "))
versions <- sprintf("\"R %s, TAM %s, mirt %s\"", getRversion(), packageVersion("TAM"),
                    packageVersion("mirt"))
writeLines(as_json(c(software = versions, results), ""), arguments[2])
