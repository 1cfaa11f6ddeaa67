"""The steps that the pipeline calls, each joining the index to the pure logic below it."""
