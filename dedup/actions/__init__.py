"""Everything that changes files: archiving, undoing it, and merge drafts."""
