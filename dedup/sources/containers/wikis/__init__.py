"""Wiki exports: one module for each kind of export, and one for each kind of markup."""
