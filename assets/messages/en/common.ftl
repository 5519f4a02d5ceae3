## Quantities

thousands-separator = ,
decimal-separator = .
size-bytes = { $bytes ->
    [one] 1 byte
   *[other] { $bytes } bytes
}
day-today = today
day-yesterday = yesterday

## How good a copy is

fidelity-exact = exact
fidelity-text = text
fidelity-rebuilt = rebuilt
fidelity-partial = partial
fidelity-exact-explained = exact copy
fidelity-text-explained = the whole text; line endings or encoding may differ
fidelity-rebuilt-explained = rebuilt from recorded edits; check it
fidelity-partial-explained = only part of the file
