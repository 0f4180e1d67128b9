# Times rpart on one table, to depth 8 with five surrogates: Rscript depth-8.R FILE. Prints JSON.
library(rpart)
table <- read.csv(commandArgs(TRUE)[1], na.strings = "", stringsAsFactors = TRUE)
control <- rpart.control(maxdepth = 8, cp = -1, xval = 0, minsplit = 2, minbucket = 1, maxsurrogate = 5, maxcompete = 0)
seconds <- system.time(rpart(y ~ ., table, control = control, na.action = na.pass))[["elapsed"]]
cat(sprintf('{"fitMs": %.1f}\n', 1000 * seconds))
