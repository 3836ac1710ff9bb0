/** Runs a worker as the server's child process, for a server that has no other. */
package landfall.bridge.child;
