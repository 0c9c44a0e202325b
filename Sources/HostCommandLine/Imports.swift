// The command table, the parser, help and completions that are built from it, and terminal prompts.
// Every file of this module sees these imports.
@_exported import HostSystem
