"""Find duplicate and near-duplicate documents."""
