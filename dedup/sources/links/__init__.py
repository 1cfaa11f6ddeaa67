"""From links as documents write them to the scanned documents that they lead to. No I/O."""
