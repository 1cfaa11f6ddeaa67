def differs_in_facts(difference):
    edits = difference.numbers, difference.names, difference.negations, difference.marks
    return any(it.count for it in edits) or difference.columns
