"""What changes files: archiving, undoing it, and merge drafts."""
