// The endings that LightGBM's and XGBoost's files usually have. They say only which files are worth a look.
export const modelEndings: string[] = ["txt", "json", "ubj", "model", "lgb", "lgbm", "xgb", "bst"];
