"""The parts of the event hook, which hook.ts joins into one file."""
