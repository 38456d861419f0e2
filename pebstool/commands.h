/* pebstool's subcommands. Each gets its own name as argv[0], and returns the exit status. */
#pragma once

int command_baseline(int argc, char **argv);
int command_check(int argc, char **argv);
int command_decode(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_disputes(int argc, char **argv);
int command_identify(int argc, char **argv);
int command_records(int argc, char **argv);
int command_report(int argc, char **argv);
