/** /rtp: its arguments, permissions, subcommands, tab completion and placeholders. */
package landfall.bridge.command;
