"""The machinery of grammars: their tables of states, and a cursor that follows one."""
