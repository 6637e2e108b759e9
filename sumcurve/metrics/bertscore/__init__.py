"""BERTScore (Zhang et al. 2020). `layers.json` has the layers of bert-score 0.3.13, by model."""
