# Loads an itembank export into mirtCAT. Sets `mo`, `design` and `method`, and defines `web_test()`.
library(mirtCAT)

parameters <- read.csv("parameters.csv")
pool <- jsonlite::read_json("pool.json")

# Picks the most informative item that is no enemy of one already given. mirtCAT's own
# "independent" constraint overlooks the first item, and all but one enemy of the others.
avoiding <- function(pairs) {
  function(person, design, test) {
    given <- person$items_answered
    barred <- unlist(Filter(function(pair) any(pair %in% given), pairs))
    open <- setdiff(which(person$valid_item), c(given, barred))
    if (!length(open)) return(NA)
    findNextItem(person = person, design = design, test = test, criteria = "MI", subset = open)
  }
}

# The model and the design for some rows of the pool.
part_of_pool <- function(rows) {
  values <- parameters[rows, , drop = FALSE]
  one_point <- if ("d" %in% names(values)) !is.na(values[["d"]]) else logical(length(rows))
  mo <- generate.mirt_object(values, ifelse(one_point, "4PL", "gpcm"),
                             latent_means = pool$mean, latent_covariance = matrix(pool$variance))
  design <- c(list(thetas.start = pool$start), pool$stopping)
  design$max_items <- min(design$max_items, length(rows))
  design$min_items <- if (pool$adaptive) min(design$min_items, length(rows)) else length(rows)
  content <- vapply(pool$items[rows], function(item) item$subdomain, "")
  if (length(pool$shares) && length(unique(content)) > 1) {
    shares <- unlist(pool$shares)[unique(content)]
    design <- c(design, list(content = content, content_prop = shares / sum(shares)))
  }
  if (length(pool$admission)) design$exposure <- unlist(pool$admission)[rows]
  pairs <- Filter(Negate(anyNA), lapply(pool$enemies, function(pair) match(unlist(pair), rows)))
  if (pool$adaptive && length(pairs)) design$customNextItem <- avoiding(pairs)
  list(mo = mo, design = design)
}

# What a typed number can mean: "1,250" is both 1.25 and 1250.
numbers_in <- function(text) {
  text <- gsub("\u2212", "-", gsub("(*UCP)\\s", "", text, perl = TRUE))
  decimal <- grepl("^[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,3})?$", text)
  grouped <- grepl("^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+)?$", text)
  as.numeric(c(if (decimal) sub(",", ".", text), if (grouped) gsub(",", "", text)))
}

# Scores an answer as the bank does.
scorer <- function(question) {
  key <- unlist(question$key)
  function(answer) {
    if (question$type != "text") {
      if (!question$partial_credit) return(setequal(answer, key))
      return(max(sum(answer %in% key) - sum(!answer %in% key), 0))
    }
    if (!is.null(question$tolerance)) {
      return(any(round(abs(outer(numbers_in(answer), key, "-")), 12) <= question$tolerance))
    }
    text <- trimws(gsub("(*UCP)\\s+", " ", answer, perl = TRUE))
    if (question$case_sensitive) text %in% key else tolower(text) %in% key
  }
}

# The rows of the pool that the web test holds, in its order.
web_rows <- which(!vapply(pool$items, function(item) is.null(item$question), TRUE))

# The arguments of mirtCAT() for a test in the browser. Those given here join the design.
web_test <- function(...) {
  if (!length(web_rows)) stop("No item of this pool can be shown. See README.txt.")
  questions <- lapply(pool$items[web_rows], function(item) item$question)
  each <- function(field) lapply(questions, function(question) question[[field]])
  part <- part_of_pool(web_rows)
  list(
    df = data.frame(Type = unlist(each("type")), Question = unlist(each("html"))),
    mo = part$mo,
    method = method,
    criteria = if (pool$adaptive) "MI" else "seq",
    start_item = if (pool$adaptive) "MI" else 1,
    design = modifyList(part$design, list(...)),
    AnswerFuns = lapply(questions, scorer),
    shinyGUI = list(choiceNames = lapply(each("labels"), lapply, shiny::HTML),
                    choiceValues = each("values"))
  )
}

whole_pool <- part_of_pool(seq_len(nrow(parameters)))
mo <- whole_pool$mo
design <- whole_pool$design
method <- pool$method
